import bytes from 'bytes';
import { useState, type ReactNode } from 'react';
import {
  CheckpointDocument,
  OpenSandboxesDocument,
  SnapshotsDocument,
  type SandboxFragment,
  type SnapshotFragment,
} from '../api/generated.js';
import { useWholeList } from '../api/hooks.js';
import { Failure, Waiting } from '../parts/notes.js';
import { Badge } from '../parts/status.js';
import { Time } from '../parts/time.js';
import { counted } from '../parts/words.js';
import { Action } from './action.js';
import { coveredBy, titleOf } from './names.js';
import { useStartOperation } from './operations.js';
import { Planner } from './planner.js';
import { Operations } from './progress.js';
import { SnapshotDialog, type Confirm, type DialogRequest } from './dialogs.js';
import './snapshots.css';

const snapshotsOf = ({ base, checkpoints }: SandboxFragment): SnapshotFragment[] => [
  ...checkpoints.toReversed(),
  ...(base ? [base] : []),
];

export function Snapshots(): ReactNode {
  const [dialog, setDialog] = useState<DialogRequest>();
  const sandboxes = useWholeList(OpenSandboxesDocument, (data) => data.sandboxes);
  const snapshots = useWholeList(SnapshotsDocument, (data) => data.snapshots);
  const claimed = new Set(sandboxes.data?.flatMap(snapshotsOf).map(({ id }) => id));
  const standalone = sandboxes.data && snapshots.data?.filter(({ id }) => !claimed.has(id)).toReversed();
  const error = sandboxes.error ?? snapshots.error;

  return (
    <div className="page">
      <header>
        <h2>Snapshots and sandboxes</h2>
        <p className="muted">
          A snapshot keeps containers with their data. A sandbox also claims that storage.
        </p>
      </header>
      <Planner />
      <Operations confirm={setDialog} />
      <Failure error={error} />
      {!!sandboxes.data?.length && <h3>Open sandboxes</h3>}
      {sandboxes.data?.toReversed().map((sandbox) => (
        <Sandbox key={sandbox.id} sandbox={sandbox} confirm={setDialog} />
      ))}
      <h3>Snapshots</h3>
      {!standalone && !error && <Waiting />}
      {standalone?.length === 0 && <p className="muted">None yet.</p>}
      {!!standalone?.length && (
        <ul className="card kept" aria-label="Snapshots">
          {standalone.map((snapshot) => (
            <SnapshotItem key={snapshot.id} title={titleOf(snapshot)} snapshot={snapshot} confirm={setDialog}>
              <Action onClick={() => setDialog({ kind: 'restore', snapshot })}>Restore…</Action>
              <Action onClick={() => setDialog({ kind: 'delete', snapshot })}>Delete…</Action>
            </SnapshotItem>
          ))}
        </ul>
      )}
      {dialog && <SnapshotDialog {...dialog} onClose={() => setDialog(undefined)} />}
    </div>
  );
}

function Sandbox({ sandbox, confirm }: { sandbox: SandboxFragment; confirm: Confirm }): ReactNode {
  const { id, label, base } = sandbox;
  const title = label ?? `Sandbox of ${base ? coveredBy(base) : id}`;
  const checkpoint = useStartOperation(CheckpointDocument, `Take a checkpoint of “${title}”`);
  return (
    <ul className="card kept" aria-label={title}>
      <li className="heading">
        <strong>{title}</strong>
        <div className="bar">
          <Action disabled={checkpoint.isPending} onClick={() => checkpoint.mutate({ id })}>
            Take a checkpoint
          </Action>
          {base && (
            <Action onClick={() => confirm({ kind: 'commit', snapshot: base, sandbox })}>Commit…</Action>
          )}
        </div>
        <Failure error={checkpoint.error} />
      </li>
      {snapshotsOf(sandbox).map((snapshot) => (
        <SnapshotItem
          key={snapshot.id}
          title={snapshot === base ? 'Start' : (snapshot.label ?? 'Checkpoint')}
          snapshot={snapshot}
          confirm={confirm}
        >
          <Action onClick={() => confirm({ kind: 'restore', snapshot, sandbox })}>Roll back…</Action>
        </SnapshotItem>
      ))}
    </ul>
  );
}

interface SnapshotItemProps {
  readonly title: string;
  readonly snapshot: SnapshotFragment;
  readonly confirm: Confirm;
  readonly children: ReactNode;
}

function SnapshotItem({ title, snapshot, confirm, children }: SnapshotItemProps): ReactNode {
  const { createdAt, sizeBytes, isUndo, warnings } = snapshot;
  return (
    <li>
      <div>
        <div className="bar">
          <span>{title}</span>
          {isUndo && <span className="tag">undo</span>}
          {warnings.length > 0 && <Badge tone="warning" word={counted(warnings.length, 'warning')} />}
        </div>
        <div className="muted">
          <Time at={createdAt} /> · {coveredBy(snapshot)}
          {sizeBytes !== null && ` · ${bytes(sizeBytes, { unitSeparator: ' ', decimalPlaces: 1 })}`}
        </div>
      </div>
      <div className="bar">
        <button type="button" onClick={() => confirm({ kind: 'diff', snapshot })}>
          Changes
        </button>
        {children}
      </div>
    </li>
  );
}
