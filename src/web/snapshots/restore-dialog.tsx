// Confirms a restore or a rollback. It waits for the plan, but never for the diff.
import { useState, type ReactNode } from 'react';
import { RestoreDocument, RestorePlanDocument, RollBackDocument } from '../api/generated.js';
import { useGraphQLQuery } from '../api/hooks.js';
import { useSession } from '../api/session.js';
import { Check } from '../parts/check.js';
import { Dialog } from '../parts/dialog.js';
import { Failure, Waiting, Warnings } from '../parts/notes.js';
import { formatDateTime } from '../parts/time.js';
import { Action } from '../parts/action.js';
import type { DialogProps } from './dialogs.js';
import { Diff } from './diff.js';
import { useCoveredNames } from './names.js';
import { OutcomeUnknown, useStartOperation } from './operations.js';
import { RestorePlan } from './restore-plan.js';
import { toRestoreSelections } from './selection.js';

export function RestoreDialog({
  snapshot,
  sandbox,
  parts: firstParts = [],
  onClose,
}: DialogProps): ReactNode {
  const [parts, setParts] = useState(firstParts);
  const only = toRestoreSelections(parts);
  const query = useGraphQLQuery(RestorePlanDocument, { id: snapshot.id, only }, 'graph');
  const node = query.data?.node;
  const planError = query.error ?? (node === null ? new Error('The snapshot no longer exists.') : null);
  const isFromLostConnection = useSession(
    ({ lostAt }) => !!lostAt && query.dataUpdatedAt <= lostAt.getTime(),
  );
  const plan =
    node?.__typename === 'Snapshot' && !planError && !isFromLostConnection ? node.restorePlan : undefined;

  // Consent covers only the containers that were shown.
  const [forced, setForced] = useState<string>();
  const restartsKey = JSON.stringify(plan?.restarts.map(({ id }) => id).toSorted() ?? []);
  const force = !!plan?.needsForce && forced === restartsKey;

  const verb = sandbox ? 'Roll back' : 'Restore';
  const names = useCoveredNames(
    snapshot.domains.filter((domain) => only?.some((each) => each.boundaryId === domain.boundaryId) ?? true),
  );
  const title = `${verb} ${parts.some(({ path }) => path) ? 'part of ' : ''}${names}`;
  const [restore, rollBack] = [
    useStartOperation(RestoreDocument, title, onClose),
    useStartOperation(RollBackDocument, title, onClose),
  ];
  const isBase = sandbox?.base?.id === snapshot.id;
  const start = (): void =>
    sandbox
      ? rollBack.mutate({ id: sandbox.id, checkpoint: isBase ? null : snapshot.id, only, force })
      : restore.mutate({ id: snapshot.id, only, force });
  const error = restore.error ?? rollBack.error;
  // A second restore would save the restored state as its undo.
  const mayHaveStarted = restore.isPending || rollBack.isPending || error instanceof OutcomeUnknown;

  return (
    <Dialog
      title={`${verb} to ${formatDateTime(snapshot.createdAt)}?`}
      onClose={onClose}
      isWide
      action={
        <Action
          variant="danger"
          disabled={!plan || plan.needsForce !== force || mayHaveStarted}
          onClick={start}
        >
          {only ? `${verb} ${parts.length} selected` : verb}
        </Action>
      }
    >
      <p>
        This undoes the changes below, or only those that you tick.
        {sandbox && (isBase && !only ? ' It closes the sandbox.' : ' The sandbox stays open.')}
      </p>
      <Diff snapshot={snapshot} selection={{ parts, onChange: setParts }} />
      <Failure error={planError} onRetry={() => void query.refetch()} />
      {!plan && !planError && <Waiting>Planning…</Waiting>}
      {plan && (
        <>
          <RestorePlan snapshot={snapshot} parts={parts} plan={plan} />
          <Warnings warnings={[...plan.warnings, ...snapshot.warnings]} />
        </>
      )}
      {plan?.needsForce && (
        <Check checked={force} onChange={(checked) => setForced(checked ? restartsKey : undefined)}>
          Stop, and start again, other containers that use the same storage
        </Check>
      )}
      <Failure error={error} />
    </Dialog>
  );
}
