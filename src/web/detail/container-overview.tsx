// What an operator looks for first in a container's details.
import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DetailQuery } from '../api/generated.js';
import type { Container } from '../api/replica.js';
import { useIsAdmin } from '../api/session.js';
import { LastLines } from '../logs/last-lines.js';
import { sourceOfProject, useOpenLog } from '../logs/log-source.js';
import { useMayReadLogs } from '../logs/use-may-read-logs.js';
import { inactivePortsNote } from '../parts/ports.js';
import { ResourceLink } from '../parts/resource-link.js';
import { Time } from '../parts/time.js';
import { formatBytes, wordsOf } from '../parts/words.js';
import { ProblemNote } from '../problems/problem-note.js';
import { UsageFigures } from '../usage/usage-figures.js';
import { ExecForm } from './exec-form.js';
import { Lifecycle } from './lifecycle.js';
import { Mounts } from './mounts.js';
import { RecentActions } from './recent-actions.js';
import { Section } from './section.js';

type Details = Extract<DetailQuery['node'], { __typename: 'ContainerInstance' }>;

interface Props {
  /** From the page's copy of the graph, which is ahead of `details`. */
  readonly container: Container;
  readonly details: Details;
  /** More buttons. */
  readonly children: ReactNode;
}

export function ContainerOverview({ container, details, children }: Props): ReactNode {
  const { id, state, presence, group } = container;
  const [isAdmin, mayReadLogs, openLog] = [useIsAdmin(), useMayReadLogs(), useOpenLog()];
  const isPresent = presence === 'PRESENT';
  return (
    <>
      <ProblemNote container={container} />
      <Lifecycle container={container}>
        {mayReadLogs && isPresent && (
          <button type="button" onClick={() => openLog(id)}>
            <ScrollText aria-hidden /> Logs
          </button>
        )}
        {children}
      </Lifecycle>
      <Summary container={container} details={details} />
      {isPresent && (state === 'RUNNING' || state === 'PAUSED') && (
        <Section title="Usage" open>
          <UsageFigures container={container} />
        </Section>
      )}
      <Section title="Addresses and ports" open>
        <Addresses container={container} details={details} />
      </Section>
      <Section title="Mounts" open={details.mounts.length > 0}>
        <Mounts containerId={id} mounts={details.mounts} />
      </Section>
      {isPresent && (
        <Section title="Last log lines" open>
          <LastLines id={id} />
          {mayReadLogs && group && (
            <button type="button" className="link" onClick={() => openLog(sourceOfProject(group))}>
              <span>Follow all of {group}</span>
            </button>
          )}
        </Section>
      )}
      {isAdmin && isPresent && (
        <Section title="Run a command">
          <ExecForm id={id} isRunning={state === 'RUNNING'} />
        </Section>
      )}
      <Section title="Recent actions" open>
        <RecentActions id={id} />
      </Section>
    </>
  );
}

/** A row for each value that is known. */
function Facts({ label, facts }: { label: string; facts: Readonly<Record<string, ReactNode>> }): ReactNode {
  return (
    <dl aria-label={label}>
      {Object.entries(facts).map(
        ([name, value]) =>
          (value || value === 0) && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Summary({ container, details }: Omit<Props, 'children'>): ReactNode {
  const { state, health, startedAt, finishedAt, exitCode, restartCount, oomKilled, memoryLimitBytes } =
    container;
  const { imageRef, group } = container;
  const { engineCreatedAt, restartPolicy, service } = details;
  const isUp = state === 'RUNNING' || state === 'PAUSED';
  const time = (at: string | null): ReactNode => at && <Time at={at} />;
  return (
    <Facts
      label="Summary"
      facts={{
        Health: isUp && health && wordsOf(health),
        'Exit code': exitCode,
        'Out of memory': isUp && oomKilled && 'The kernel has killed one of its processes',
        Restarts: restartCount || undefined,
        'Restart policy': restartPolicy !== 'no' && restartPolicy,
        'Memory limit': !isUp && memoryLimitBytes !== null && formatBytes(memoryLimitBytes),
        Created: time(engineCreatedAt),
        Started: time(startedAt),
        [isUp ? 'Last exit' : 'Finished']: time(finishedAt),
        Image: imageRef,
        Project: group && (service ? `${group}, service ${service}` : group),
      }}
    />
  );
}

function Addresses({ container, details: { networkAttachments } }: Omit<Props, 'children'>): ReactNode {
  const { ports } = container;
  const note = inactivePortsNote(container);
  if (networkAttachments.length + ports.length === 0) return <p className="muted">None.</p>;
  return (
    <ul className="rows">
      {networkAttachments.map(({ network, addresses }) => (
        <li key={network.id}>
          <ResourceLink {...network} />{' '}
          {addresses.map((address) => (
            <code key={address}>{address}</code>
          ))}
        </li>
      ))}
      {ports.map(({ hostIp, hostPort, containerPort, protocol }) => {
        const address = hostIp?.includes(':') ? `[${hostIp}]:` : hostIp ? `${hostIp}:` : '';
        const text = `${hostPort === null ? '' : `${address}${hostPort} → `}${containerPort}/${wordsOf(protocol)}`;
        return (
          <li key={`${hostIp} ${text}`} className={note && 'muted'}>
            <code>{text}</code> {note && <span className="tag">{note}</span>}
          </li>
        );
      })}
    </ul>
  );
}
