import { Activity, SearchX } from 'lucide-react';
import { parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import type { ContainerAction } from '../api/generated.js';
import { runtimeOf } from '../api/replica.js';
import { useGraph } from '../api/session.js';
import { Check } from '../parts/check.js';
import { EmptyState, Failure, Waiting } from '../parts/notes.js';
import { useDebounced } from '../parts/use-debounced.js';
import { runtimeName, wordsOf } from '../parts/words.js';
import { ACTIONS, EventRow } from './event-row.js';
import './events.css';
import { useEvents } from './use-events.js';

const URL_STATE = {
  action: parseAsStringLiteral(ACTIONS),
  name: parseAsString.withDefault(''),
  helpers: parseAsBoolean.withDefault(false),
};

export function EventFeed(): ReactNode {
  const graph = useGraph();
  const [{ action, name, helpers }, set] = useQueryStates(URL_STATE);
  const search = useDebounced(name.trim());
  const { events, error, retry, more, isLoadingMore } = useEvents({ action, search, hasHelpers: helpers });
  return (
    <div className="page">
      <search className="bar">
        <input
          type="search"
          aria-label="Container name"
          placeholder="Container name"
          value={name}
          onChange={({ target }) => void set({ name: target.value })}
        />
        <select
          aria-label="Event"
          value={action ?? ''}
          onChange={({ target }) => void set({ action: (target.value as ContainerAction | '') || null })}
        >
          <option value="">Any event</option>
          {ACTIONS.map((each) => (
            <option key={each} value={each}>
              {wordsOf(each)}
            </option>
          ))}
        </select>
        <Check checked={helpers} onChange={(checked) => void set({ helpers: checked })}>
          Portolan's helpers
        </Check>
      </search>
      <Failure error={error} onRetry={retry} />
      {!events && !error && <Waiting />}
      {events?.length === 0 &&
        (action || search || more ? (
          <EmptyState icon={SearchX} title="No event matches" />
        ) : (
          <EmptyState icon={Activity} title="Nothing has happened yet">
            <p>Each step in a container's life appears here as it happens.</p>
          </EmptyState>
        ))}
      {events && events.length > 0 && (
        <table aria-label="Events" className="card events">
          <thead>
            <tr>
              <th className="time">Time</th>
              <th>Event</th>
              <th>Container</th>
              <th className="wide-only">Runtime</th>
            </tr>
          </thead>
          <tbody>
            {events.map((event) => (
              <EventRow
                key={event.revision}
                event={event}
                runtime={runtimeName(runtimeOf(graph, event.runtimeId))}
              />
            ))}
          </tbody>
        </table>
      )}
      {more && (
        <button type="button" disabled={isLoadingMore} onClick={more}>
          Show older events
        </button>
      )}
    </div>
  );
}
