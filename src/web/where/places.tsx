import { useMutation } from '@tanstack/react-query';
import { Server } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { execute } from '../api/client.js';
import {
  LookAgainDocument,
  PlacesDocument,
  type PlaceFragment,
  type PlacesSubscriptionVariables,
  type Verdict,
} from '../api/generated.js';
import { compareNames } from '../api/replica.js';
import { useGraph } from '../api/session.js';
import { useSubscription } from '../api/streams.js';
import { ResourceLink } from '../parts/resource-link.js';
import { Failure, Waiting } from '../parts/notes.js';
import { ShowMore } from '../parts/show-more.js';
import { Badge, containerStatus, type Tone } from '../parts/status.js';
import { counted } from '../parts/words.js';

const PAGE = 50;

const TONES: Readonly<Record<Verdict, Tone>> = {
  SATISFIED: 'good',
  WRONG_VERSION: 'warning',
  VERSION_UNKNOWN: 'unknown',
  NOT_FOUND: 'idle',
  UNREADABLE: 'bad',
};

const nameOf = ({ host, container }: PlaceFragment): string => `${host} ${container?.displayName ?? ''}`;
const foundIn = ({ findings }: PlaceFragment): number =>
  findings.filter(({ executable }) => executable).length;

/** The result updates as containers are added and removed. */
export function Places({ variables }: { variables: PlacesSubscriptionVariables }): ReactNode {
  const { data, error, reopen } = useSubscription(PlacesDocument, variables);
  const again = useMutation({
    mutationFn: () => execute(LookAgainDocument, variables),
    onSuccess: reopen,
  });
  if (error) return <Failure error={error} onRetry={reopen} />;
  if (!data || again.isPending) return <Waiting>Looking in each container…</Waiting>;

  // The near misses come first.
  const places = data.placements.toSorted(
    (a, b) => foundIn(b) - foundIn(a) || compareNames(nameOf(a), nameOf(b)),
  );
  const [can, cannot] = [
    places.filter(({ satisfied }) => satisfied),
    places.filter(({ satisfied }) => !satisfied),
  ];
  const none = places.length === 0 ? 'No place sees that directory' : 'No place can run this';
  return (
    <>
      <div className="bar spread">
        <h3>{can.length > 0 ? `${counted(can.length, 'place')} can run this` : none}</h3>
        <button
          type="button"
          title="An install is noticed within a minute. This looks at once."
          onClick={() => again.mutate()}
        >
          Look again
        </button>
      </div>
      <Failure error={again.error} />
      <PlaceList name="Can run" places={can} />
      {cannot.length > 0 && <h3>{counted(cannot.length, 'place')} cannot</h3>}
      <PlaceList name="Cannot run" places={cannot} />
    </>
  );
}

function StateUnlessRunning({ id }: { id: string }): ReactNode {
  const row = useGraph().get(id);
  return (
    row?.__typename === 'ContainerInstance' && row.state !== 'RUNNING' && <Badge {...containerStatus(row)} />
  );
}

function PlaceList({ name, places }: { name: string; places: readonly PlaceFragment[] }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  if (places.length === 0) return null;
  return (
    <ul className="card places" aria-label={name}>
      {places.slice(0, shown).map(({ host, container, view, findings }) => (
        <li key={container?.id ?? host}>
          <div>
            {container ? (
              <ResourceLink {...container} />
            ) : (
              <span className="named">
                <Server aria-hidden /> the host
              </span>
            )}
            <div className="muted">on {host}</div>
            {container && <StateUnlessRunning id={container.id} />}
          </div>
          <div>
            {findings.map(({ verdict, reason, requirement, executable }, index) => (
              <div key={index} className="finding">
                <Badge tone={TONES[verdict]} word={`${requirement.command} ${executable?.version ?? ''}`} />
                {reason ? <span className="muted">{reason}</span> : <code>{executable?.path}</code>}
              </div>
            ))}
            {view && (
              <div className="muted">
                Sees the directory at <code>{view.path}</code>
              </div>
            )}
          </div>
        </li>
      ))}
      {places.length > shown && (
        <li>
          <ShowMore left={places.length - shown} onClick={() => setShown(shown + PAGE)} />
        </li>
      )}
    </ul>
  );
}
