// The diff dialog, and a confirmation dialog for each action that replaces or deletes data.
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { execute } from '../api/client.js';
import {
  CommitDocument,
  DeleteSnapshotDocument,
  RestoreDocument,
  RollBackDocument,
  type SandboxFragment,
  type SnapshotFragment,
} from '../api/generated.js';
import { refetchAll } from '../api/hooks.js';
import { Check } from '../parts/check.js';
import { Dialog } from '../parts/dialog.js';
import { Failure, Warnings } from '../parts/notes.js';
import { formatDateTime } from '../parts/time.js';
import { Action } from './action.js';
import { Diff, useDiff } from './diff.js';
import { coveredBy, titleOf } from './names.js';
import { OutcomeUnknown, useStartOperation } from './operations.js';

export interface DialogRequest {
  readonly kind: keyof typeof DIALOGS;
  readonly snapshot: SnapshotFragment;
  /** Set if the snapshot is a sandbox's base or checkpoint. */
  readonly sandbox?: SandboxFragment;
}

export type Confirm = (dialog: DialogRequest) => void;
type Props = DialogRequest & { readonly onClose: () => void };

const DIALOGS = { diff: Changes, restore: Restore, commit: Commit, delete: Delete };

export function SnapshotDialog(props: Props): ReactNode {
  const Shown = DIALOGS[props.kind];
  return <Shown {...props} />;
}

function Changes({ snapshot, onClose }: Props): ReactNode {
  return (
    <Dialog title="What has changed" onClose={onClose}>
      <p>
        In {coveredBy(snapshot)}, against {formatDateTime(snapshot.createdAt)}.
      </p>
      <Warnings warnings={snapshot.warnings} />
      <Diff snapshot={snapshot} pages={useDiff(snapshot)} />
    </Dialog>
  );
}

function Restore({ snapshot, sandbox, onClose }: Props): ReactNode {
  const [force, setForce] = useState(false);
  const diff = useDiff(snapshot);
  const verb = sandbox ? 'Roll back' : 'Restore';
  const title = `${verb} ${coveredBy(snapshot)}`;
  const [restore, rollBack] = [
    useStartOperation(RestoreDocument, title, onClose),
    useStartOperation(RollBackDocument, title, onClose),
  ];
  const closes = sandbox?.base?.id === snapshot.id;
  const start = (): void =>
    sandbox
      ? rollBack.mutate({ id: sandbox.id, checkpoint: closes ? null : snapshot.id, force })
      : restore.mutate({ id: snapshot.id, force });
  const isComparing = !diff.items && !diff.error;
  const error = restore.error ?? rollBack.error;
  // A second restore would save the restored state as its undo.
  const mayHaveStarted = restore.isPending || rollBack.isPending || error instanceof OutcomeUnknown;
  return (
    <Dialog
      title={`${verb} to ${formatDateTime(snapshot.createdAt)}?`}
      onClose={onClose}
      action={
        <Action variant="danger" disabled={isComparing || mayHaveStarted} onClick={start}>
          {verb}
        </Action>
      }
    >
      <p>
        This undoes all changes to <strong>{coveredBy(snapshot)}</strong>
        {closes && ', and closes the sandbox'}. Containers start afresh. The present state is saved first, so
        that you can get it back.
      </p>
      <Warnings warnings={snapshot.warnings} />
      <Diff snapshot={snapshot} pages={diff} />
      <Check checked={force} onChange={setForce}>
        Stop, and start again, other containers that use the same storage
      </Check>
      <Failure error={error} />
    </Dialog>
  );
}

function Commit({ snapshot, sandbox, onClose }: Props): ReactNode {
  const commit = useStartOperation(CommitDocument, `Keep the changes to ${coveredBy(snapshot)}`, onClose);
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
        This closes the sandbox of {coveredBy(snapshot)} and deletes its snapshots. It cannot be rolled back
        afterwards.
      </p>
      <Failure error={commit.error} />
    </Dialog>
  );
}

function Delete({ snapshot, onClose }: Props): ReactNode {
  const deletion = useMutation({
    mutationFn: () => execute(DeleteSnapshotDocument, { id: snapshot.id }),
    onSuccess: () => refetchAll('timer').then(onClose),
  });
  return (
    <Dialog
      title={`Delete “${titleOf(snapshot)}”?`}
      onClose={onClose}
      action={
        <Action variant="danger" disabled={deletion.isPending} onClick={() => deletion.mutate()}>
          Delete
        </Action>
      }
    >
      <p>
        The copies of {coveredBy(snapshot)} from {formatDateTime(snapshot.createdAt)} are deleted for good.
      </p>
      <Failure error={deletion.error} />
    </Dialog>
  );
}
