import { memo, type ReactNode } from 'react';
import type { ContainerAction, EventFragment } from '../api/generated.js';
import { ResourceLink } from '../parts/resource-link.js';
import { Badge, type BadgeStatus, type Tone } from '../parts/status.js';
import { Time } from '../parts/time.js';
import { wordsOf } from '../parts/words.js';

const TONES: Readonly<Record<ContainerAction, Tone>> = {
  CREATED: 'idle',
  STARTED: 'good',
  PAUSED: 'paused',
  UNPAUSED: 'good',
  HEALTH_CHANGED: 'idle',
  OUT_OF_MEMORY: 'bad',
  EXITED: 'idle',
  RENAMED: 'idle',
  REMOVED: 'unknown',
};

export const ACTIONS = Object.keys(TONES) as ContainerAction[];

/** The ends by SIGINT, SIGKILL and SIGTERM, which `ContainerProblem` does not count as a crash either. */
const STOP_CODES = [130, 137, 143];

function statusOf({ action, exitCode, health }: EventFragment): BadgeStatus {
  if (action === 'EXITED' && exitCode)
    return { tone: STOP_CODES.includes(exitCode) ? 'idle' : 'bad', word: `exited (${exitCode})` };
  if (action === 'HEALTH_CHANGED' && health && health !== 'STARTING')
    return { tone: health === 'HEALTHY' ? 'good' : 'warning', word: wordsOf(health) };
  return { tone: TONES[action], word: wordsOf(action) };
}

export const EventRow = memo(function EventRow({
  event,
  runtime,
}: {
  event: EventFragment;
  runtime: string;
}): ReactNode {
  const { at, inferred, previousName, resourceId, containerName, isHelper } = event;
  return (
    <tr>
      <td className="muted">
        <Time at={at} brief />
      </td>
      <td>
        <Badge {...statusOf(event)} /> {previousName && <span className="muted">from {previousName} </span>}
        {inferred && (
          <span className="tag" title="Worked out from a difference. The engine did not report it.">
            inferred
          </span>
        )}
      </td>
      <td>
        {/* A removed container's details have its history, and lead to its successor. */}
        {resourceId ? (
          <ResourceLink id={resourceId} type="CONTAINER_INSTANCE" displayName={containerName} />
        ) : (
          containerName
        )}{' '}
        {isHelper && <span className="tag">helper</span>}
      </td>
      <td className="wide-only muted">{runtime}</td>
    </tr>
  );
});
