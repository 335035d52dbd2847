import { Activity } from 'lucide-react';
import type { ReactNode } from 'react';
import { execute, subscribe } from '../api/client.js';
import {
  EventsDocument,
  RecentEventsDocument,
  type ContainerAction,
  type EventFragment,
} from '../api/generated.js';
import { runtimeOf } from '../api/replica.js';
import { useGraph } from '../api/session.js';
import { useStream } from '../api/streams.js';
import { ResourceLink } from '../parts/resource-link.js';
import { EmptyState, Failure, Waiting } from '../parts/notes.js';
import { Badge, type BadgeStatus, type Tone } from '../parts/status.js';
import { Time } from '../parts/time.js';
import { runtimeName, wordsOf } from '../parts/words.js';

const SHOWN = 100;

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

/** Newest first. Subscribing after the query's revision leaves no gap between the two. */
async function* streamLatestEvents(signal: AbortSignal): AsyncGenerator<EventFragment[], void> {
  const { revision, containerEvents: past } = await execute(RecentEventsDocument, {}, signal);
  let events = past.nodes;
  yield events;
  for await (const { containerEvents: event } of subscribe(EventsDocument, { after: revision }, signal)) {
    if (!events.some((each) => each.revision === event.revision))
      yield (events = [event, ...events].slice(0, SHOWN));
  }
}

function statusOf({ action, exitCode, health }: EventFragment): BadgeStatus {
  if (action === 'EXITED' && exitCode) return { tone: 'bad', word: `exited (${exitCode})` };
  if (action === 'HEALTH_CHANGED' && health && health !== 'STARTING')
    return { tone: health === 'HEALTHY' ? 'good' : 'warning', word: wordsOf(health) };
  return { tone: TONES[action], word: wordsOf(action) };
}

export function EventFeed(): ReactNode {
  const graph = useGraph();
  const { data: events, error, reopen } = useStream('events', streamLatestEvents);
  if (events?.length === 0) {
    return (
      <EmptyState icon={Activity} title="Nothing has happened yet">
        <p>Each step in a container's life appears here as it happens.</p>
      </EmptyState>
    );
  }
  return (
    <div className="page">
      <header>
        <h2>Events</h2>
        <p className="muted">The latest steps in containers' lives, as they happen.</p>
      </header>
      <Failure error={error} onRetry={reopen} />
      {!events && !error && <Waiting />}
      {events && (
        <table aria-label="Events" className="card">
          <thead>
            <tr>
              <th>Time</th>
              <th>Event</th>
              <th>Container</th>
              <th className="wide-only">Runtime</th>
            </tr>
          </thead>
          <tbody>
            {events.map((event) => {
              const container = graph.get(event.resourceId ?? '');
              return (
                <tr key={event.revision}>
                  <td className="muted">
                    <Time at={event.at} brief />
                  </td>
                  <td>
                    <Badge {...statusOf(event)} />{' '}
                    {event.inferred && (
                      <span
                        className="tag"
                        title="Worked out from a difference. The engine did not report it."
                      >
                        inferred
                      </span>
                    )}
                  </td>
                  <td>
                    {container ? (
                      <ResourceLink {...container} displayName={event.containerName} />
                    ) : (
                      event.containerName
                    )}
                  </td>
                  <td className="wide-only muted">{runtimeName(runtimeOf(graph, event.runtimeId))}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
    </div>
  );
}
