// The dialogs of the snapshots view. Each action that replaces or deletes data has one to confirm it.
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { execute } from '../api/client.js';
import {
  CommitDocument,
  DeleteSnapshotDocument,
  OwnBytesDocument,
  type SandboxFragment,
  type SnapshotFragment,
} from '../api/generated.js';
import { refetchAll, useGraphQLQuery } from '../api/hooks.js';
import { Dialog } from '../parts/dialog.js';
import { Failure, Waiting } from '../parts/notes.js';
import { formatDateTime } from '../parts/time.js';
import { formatBytes } from '../parts/words.js';
import { Action } from '../parts/action.js';
import type { Catalog } from './catalog.js';
import { ChangesDialog } from './changes-dialog.js';
import { ApplyDialog, ForkDialog } from './fork-dialogs.js';
import { useCoveredNames } from './names.js';
import { useStartOperation } from './operations.js';
import { RestoreDialog } from './restore-dialog.js';
import type { Part } from './selection.js';

export interface DialogRequest {
  readonly kind: 'diff' | 'restore' | 'commit' | 'delete' | 'fork' | 'apply';
  readonly snapshot: SnapshotFragment;
  /** Set if the snapshot is an open sandbox's base or checkpoint. */
  readonly sandbox?: SandboxFragment;
  /** What a restore starts with as ticked. */
  readonly parts?: readonly Part[];
}

export type Confirm = (dialog: DialogRequest) => void;

export interface DialogProps extends DialogRequest {
  readonly catalog: Catalog;
  readonly confirm: Confirm;
  readonly onClose: () => void;
}

const DIALOGS = {
  diff: ChangesDialog,
  restore: RestoreDialog,
  commit: CommitDialog,
  delete: DeleteDialog,
  fork: ForkDialog,
  apply: ApplyDialog,
};

export function SnapshotDialog(props: DialogProps): ReactNode {
  const Shown = DIALOGS[props.kind];
  return <Shown {...props} />;
}

function CommitDialog({ snapshot, sandbox, onClose }: DialogProps): ReactNode {
  const names = useCoveredNames(snapshot.domains);
  const commit = useStartOperation(CommitDocument, `Keep the changes to ${names}`, onClose);
  return (
    <Dialog
      title="Keep the changes?"
      onClose={onClose}
      action={
        <Action
          variant="primary"
          disabled={commit.isPending}
          onClick={() => commit.mutate({ id: sandbox?.id ?? '' })}
        >
          Commit
        </Action>
      }
    >
      <p>
        This closes the sandbox of {names}. Its snapshots stay until they expire, and can be restored until
        then.
      </p>
      <Failure error={commit.error} />
    </Dialog>
  );
}

function DeleteDialog({ snapshot, catalog, onClose }: DialogProps): ReactNode {
  const names = useCoveredNames(snapshot.domains);
  const { data, error, isPending } = useGraphQLQuery(OwnBytesDocument, { id: snapshot.id }, 'snapshots');
  const ownBytes = data?.node?.__typename === 'Snapshot' ? data.node.ownBytes : null;
  const deletion = useMutation({
    mutationFn: () => execute(DeleteSnapshotDocument, { id: snapshot.id }),
    onSuccess: () => refetchAll('snapshots').then(onClose),
  });
  return (
    <Dialog
      title="Delete this snapshot?"
      onClose={onClose}
      action={
        <Action variant="danger" disabled={deletion.isPending} onClick={() => deletion.mutate()}>
          Delete
        </Action>
      }
    >
      <p>
        <strong>{catalog.titleOf(snapshot)}</strong> holds {names} as of {formatDateTime(snapshot.createdAt)}.
        It is deleted for good.
      </p>
      {isPending && <Waiting>Measuring…</Waiting>}
      {ownBytes !== null && (
        <p>This frees {formatBytes(ownBytes)}. What other snapshots share with it stays.</p>
      )}
      {error && <p className="muted">What this frees is not known. {error.message}</p>}
      <Failure error={deletion.error} />
    </Dialog>
  );
}
