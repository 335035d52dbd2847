// Whatever replaces or deletes data is asked first.
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { ask } from '../api/client.js';
import {
  CommitDocument,
  DeleteSnapshotDocument,
  RestoreDocument,
  RollBackDocument,
  type SandboxFragment,
  type SnapshotFragment,
} from '../api/generated.js';
import { renew } from '../api/hooks.js';
import { Check } from '../parts/check.js';
import { Dialog } from '../parts/dialog.js';
import { Failure, Warnings } from '../parts/notes.js';
import { momentOf } from '../parts/time.js';
import { Action } from './action.js';
import { Diff, useDiff } from './diff.js';
import { coveredBy, titleOf } from './names.js';
import { Unanswered, useStart } from './operations.js';

export interface Question {
  readonly kind: keyof typeof DIALOGS;
  readonly snapshot: SnapshotFragment;
  /** Where the snapshot is its base or one of its checkpoints. */
  readonly sandbox?: SandboxFragment;
}

export type Confirm = (question: Question) => void;
type Props = Question & { readonly onClose: () => void };

const DIALOGS = { diff: Changes, restore: Restore, commit: Commit, delete: Delete };

export function Asking(props: Props): ReactNode {
  const Shown = DIALOGS[props.kind];
  return <Shown {...props} />;
}

function Changes({ snapshot, onClose }: Props): ReactNode {
  return (
    <Dialog title="What has changed" onClose={onClose}>
      <p>
        In {coveredBy(snapshot)}, against {momentOf(snapshot.createdAt)}.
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
    useStart(RestoreDocument, title, onClose),
    useStart(RollBackDocument, title, onClose),
  ];
  const closes = sandbox?.base?.id === snapshot.id;
  const start = (): void =>
    sandbox
      ? rollBack.mutate({ id: sandbox.id, checkpoint: closes ? null : snapshot.id, force })
      : restore.mutate({ id: snapshot.id, force });
  const isComparing = !diff.items && !diff.error;
  const error = restore.error ?? rollBack.error;
  // A second restore would save the restored state as its undo.
  const mayHaveStarted = restore.isPending || rollBack.isPending || error instanceof Unanswered;
  return (
    <Dialog
      title={`${verb} to ${momentOf(snapshot.createdAt)}?`}
      onClose={onClose}
      action={
        <Action look="danger" disabled={isComparing || mayHaveStarted} onClick={start}>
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
  const commit = useStart(CommitDocument, `Keep the changes to ${coveredBy(snapshot)}`, onClose);
  return (
    <Dialog
      title="Keep the changes?"
      onClose={onClose}
      action={
        <Action
          look="primary"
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
    mutationFn: () => ask(DeleteSnapshotDocument, { id: snapshot.id }),
    onSuccess: () => renew('timer').then(onClose),
  });
  return (
    <Dialog
      title={`Delete “${titleOf(snapshot)}”?`}
      onClose={onClose}
      action={
        <Action look="danger" disabled={deletion.isPending} onClick={() => deletion.mutate()}>
          Delete
        </Action>
      }
    >
      <p>
        The copies of {coveredBy(snapshot)} from {momentOf(snapshot.createdAt)} are deleted for good.
      </p>
      <Failure error={deletion.error} />
    </Dialog>
  );
}
