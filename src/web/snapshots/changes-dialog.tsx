import { useState, type ReactNode } from 'react';
import { Dialog } from '../parts/dialog.js';
import { Warnings } from '../parts/notes.js';
import { formatDateTime } from '../parts/time.js';
import { Action } from '../parts/action.js';
import type { DialogProps } from './dialogs.js';
import { Diff, sharedDomains } from './diff.js';
import type { Part } from './selection.js';

export function ChangesDialog({ snapshot, sandbox, catalog, confirm, onClose }: DialogProps): ReactNode {
  const [otherId, setOtherId] = useState('');
  const [parts, setParts] = useState<readonly Part[]>([]);
  const comparable = catalog.snapshots.filter(
    (each) => each.id !== snapshot.id && sharedDomains(snapshot, each).length > 0,
  );
  const other = comparable.find(({ id }) => id === otherId);
  return (
    <Dialog
      title={`Changes since ${formatDateTime(snapshot.createdAt)}`}
      onClose={onClose}
      isWide
      action={
        parts.length > 0 &&
        !other && (
          <Action variant="primary" onClick={() => confirm({ kind: 'restore', snapshot, sandbox, parts })}>
            {sandbox ? 'Roll back' : 'Restore'} {parts.length} selected…
          </Action>
        )
      }
    >
      <label className="bar">
        Compare with
        <select value={other?.id ?? ''} onChange={({ target }) => setOtherId(target.value)}>
          <option value="">The present state</option>
          {comparable.map((each) => (
            <option key={each.id} value={each.id}>
              {formatDateTime(each.createdAt)} · {catalog.titleOf(each)}
            </option>
          ))}
        </select>
      </label>
      <Warnings warnings={snapshot.warnings} />
      <Diff snapshot={snapshot} other={other} selection={{ parts, onChange: setParts }} />
    </Dialog>
  );
}
