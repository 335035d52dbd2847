// Confirms making, applying and discarding a fork.
import { useState, type ReactNode } from 'react';
import { ApplyDocument, ApplyPlanDocument, DiscardDocument, ForkDocument } from '../api/generated.js';
import { useGraphQLQuery } from '../api/hooks.js';
import { Action } from '../parts/action.js';
import { Check } from '../parts/check.js';
import { Dialog } from '../parts/dialog.js';
import { Failure, Waiting } from '../parts/notes.js';
import { formatDateTime } from '../parts/time.js';
import { useDebounced } from '../parts/use-debounced.js';
import { ApplyChanges } from './apply-changes.js';
import type { DialogProps } from './dialogs.js';
import { useCoveredNames } from './names.js';
import { OutcomeUnknown, useStartOperation } from './operations.js';
import { PatternInput, patternsOf } from './pattern-input.js';
import { Entry } from './restore-plan.js';

const COUNTS = [1, 2, 3, 4, 6, 8];

export function ForkDialog({ snapshot, onClose }: DialogProps): ReactNode {
  const names = useCoveredNames(snapshot.domains);
  const [count, setCount] = useState(1);
  const [label, setLabel] = useState('');
  const fork = useStartOperation(ForkDocument, `Fork ${names}`, onClose);
  return (
    <Dialog
      title="Fork this snapshot?"
      onClose={onClose}
      action={
        <Action
          variant="primary"
          disabled={fork.isPending || fork.error instanceof OutcomeUnknown}
          onClick={() => fork.mutate({ id: snapshot.id, count, label: label.trim() || null })}
        >
          Fork
        </Action>
      }
    >
      <p>
        This runs copies of {names} as of {formatDateTime(snapshot.createdAt)}, on networks and ports of their
        own. The originals are not touched.
      </p>
      <div className="bar">
        <select aria-label="How many" value={count} onChange={({ target }) => setCount(Number(target.value))}>
          {COUNTS.map((each) => (
            <option key={each} value={each}>
              {each === 1 ? 'One fork' : `${each} forks`}
            </option>
          ))}
        </select>
        <input
          aria-label="Label of the fork"
          placeholder="A label (optional)"
          value={label}
          onChange={({ target }) => setLabel(target.value)}
        />
      </div>
      <Failure error={fork.error} />
    </Dialog>
  );
}

export function ApplyDialog({ sandbox, onClose }: DialogProps): ReactNode {
  const id = sandbox?.id ?? '';
  const [patterns, setPatterns] = useState('');
  const planned = useDebounced(patterns);
  const exclude = patternsOf(planned);
  const query = useGraphQLQuery(ApplyPlanDocument, { id, exclude }, 'never');
  const node = query.data?.node?.__typename === 'Sandbox' ? query.data.node : undefined;
  const plan = query.error || query.isFetching || planned !== patterns ? undefined : node?.applyPlan;
  const [force, setForce] = useState(false);
  const apply = useStartOperation(ApplyDocument, `Apply ${sandbox?.label ?? 'the fork'}`, onClose);
  const isBlocked = !plan || plan.conflicts.length > 0 || (plan.needsForce && !force);
  return (
    <Dialog
      title="Apply this fork?"
      onClose={onClose}
      isWide
      action={
        <Action
          variant="danger"
          disabled={isBlocked || apply.isPending || apply.error instanceof OutcomeUnknown}
          onClick={() => apply.mutate({ id, exclude, force })}
        >
          Apply
        </Action>
      }
    >
      <p>
        This writes what the fork changed in its directories into{' '}
        {node?.parent?.isFork ? 'those of the fork that it came from' : 'the originals'}. Its volumes and
        containers' files stay in the fork.
      </p>
      <PatternInput purpose="Leave as it is" text={patterns} onChange={setPatterns} />
      <Failure error={query.error} onRetry={() => void query.refetch()} />
      {!plan && !query.error && <Waiting>Comparing…</Waiting>}
      {plan && <ApplyChanges plan={plan} domains={node?.forkOf?.domains ?? []} />}
      {plan?.conflicts.length === 0 && (
        <dl className="restore-plan" aria-label="Apply plan">
          <Entry term="New branch" items={plan.branches} />
          <Entry
            term="Restarts"
            items={plan.restarts.map(({ displayName }) => displayName)}
            none="No container"
          />
          <Entry term="Undo" items={['The present state is saved first']} />
        </dl>
      )}
      {plan?.needsForce && (
        <Check checked={force} onChange={setForce}>
          Stop, and start again, other containers that use the same directories
        </Check>
      )}
      <Failure error={apply.error} />
    </Dialog>
  );
}

export function DiscardDialog({
  sandboxId,
  title,
  onClose,
}: {
  sandboxId: string;
  title: string;
  onClose: () => void;
}): ReactNode {
  const discard = useStartOperation(DiscardDocument, `Discard ${title}`, onClose);
  return (
    <Dialog
      title="Discard this fork?"
      onClose={onClose}
      action={
        <Action
          variant="danger"
          disabled={discard.isPending}
          onClick={() => discard.mutate({ id: sandboxId })}
        >
          Discard
        </Action>
      }
    >
      <p>
        This removes the containers, volumes, directories and snapshots of <strong>{title}</strong>. What has
        not been applied is gone for good.
      </p>
      <Failure error={discard.error} />
    </Dialog>
  );
}
