import { useQuery, keepPreviousData } from '@tanstack/react-query';
import { useEffect, useState, type ReactNode } from 'react';
import { execute } from '../api/client.js';
import { TimelineDocument } from '../api/generated.js';
import { Failure } from '../parts/notes.js';
import { formatBrief, Time } from '../parts/time.js';
import { useMomentInUrl } from '../parts/url-state.js';
import { groupMarks, MARK_KINDS, marksOf, type Mark } from './marks.js';
import './past.css';

const HOUR_MS = 3_600_000;
const SPANS = {
  '15 minutes': HOUR_MS / 4,
  '1 hour': HOUR_MS,
  '1 day': 24 * HOUR_MS,
  'All history': Infinity,
};
type Span = keyof typeof SPANS;
const STEPS = 1000;
const SLOTS = 50;
const REFETCH_MS = 5000;
/** A drag asks the server only where it rests. */
const DRAG_REST_MS = 150;
const MAX_NAMED = 5;

const iso = (timeMs: number): string => new Date(timeMs).toISOString();

export function Timeline(): ReactNode {
  const [at, setAt] = useMomentInUrl();
  const [span, setSpan] = useState<Span>(() =>
    at && Date.now() - Date.parse(at) > HOUR_MS ? 'All history' : '1 hour',
  );
  const { data, error } = useQuery({
    queryKey: ['never', 'timeline', span],
    async queryFn({ signal }) {
      const since = Math.max(0, Date.now() - SPANS[span]);
      const timeline = await execute(TimelineDocument, { since: iso(since) }, signal);
      const startMs = Math.max(since, Date.parse(timeline.historyStart));
      const isCut = [timeline.exits, timeline.creations, timeline.snapshots].some(
        ({ pageInfo }) => pageInfo.hasNextPage,
      );
      return {
        marks: marksOf(timeline),
        gaps: timeline.watchGaps,
        startMs,
        endMs: Math.max(Date.now(), startMs + STEPS),
        isCut,
      };
    },
    refetchInterval: REFETCH_MS,
    placeholderData: keepPreviousData,
  });
  /** Where the handle is while the URL lags behind it. Infinity is now. */
  const [dragged, setDragged] = useState<number>();
  useEffect(() => {
    if (dragged === undefined) return undefined;
    const timer = setTimeout(() => {
      setAt(dragged === Infinity ? null : iso(dragged));
      setDragged(undefined);
    }, DRAG_REST_MS);
    return () => clearTimeout(timer);
  }, [dragged, setAt]);

  // It takes its place at once, so that the view above is not resized after its first layout.
  if (!data)
    return (
      <section className="timeline" aria-label="Timeline">
        <Failure error={error} />
      </section>
    );
  const { marks, gaps, startMs, endMs, isCut } = data;
  const shownMs = dragged ?? (at ? Date.parse(at) : Infinity);
  const shareOf = (timeMs: number): number =>
    Math.min(1, Math.max(0, (timeMs - startMs) / (endMs - startMs)));
  const shownText = shownMs === Infinity ? 'Now' : formatBrief(iso(shownMs));
  return (
    <section className="timeline" aria-label="Timeline">
      <div className="track">
        <div className="marks">
          {gaps.map(({ runtimeName, since, until }, index) => (
            <span
              key={index}
              className="gap"
              title={`${runtimeName} was not watched`}
              style={{
                left: `${100 * shareOf(since ? Date.parse(since) : startMs)}%`,
                right: `${100 - 100 * shareOf(until ? Date.parse(until) : endMs)}%`,
              }}
            />
          ))}
          {groupMarks(marks, startMs, endMs, SLOTS).map((group) => {
            const { kind, timeMs } = group[0] as Mark;
            const title = titleOf(group);
            return (
              <button
                key={`${kind} ${timeMs}`}
                type="button"
                className={`mark ${kind}`}
                style={{ left: `${100 * shareOf(timeMs)}%` }}
                title={title}
                aria-label={title}
                onClick={() => setAt(iso(Math.max(startMs, timeMs - 1)))}
              />
            );
          })}
        </div>
        <input
          type="range"
          aria-label="Moment"
          aria-valuetext={shownText}
          max={STEPS}
          value={Math.round(STEPS * shareOf(shownMs))}
          onChange={({ target: { valueAsNumber: step } }) =>
            setDragged(step === STEPS ? Infinity : Math.round(startMs + ((endMs - startMs) * step) / STEPS))
          }
        />
      </div>
      <div className="bar">
        <select aria-label="Time span" value={span} onChange={({ target }) => setSpan(target.value as Span)}>
          {Object.keys(SPANS).map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
        <span className="muted optional">
          from <Time at={iso(startMs)} brief />
        </span>
        {MARK_KINDS.map((kind) => (
          <span key={kind} className="muted key">
            <span className={`mark ${kind}`} /> {kind}
          </span>
        ))}
        {gaps.length > 0 && (
          <span className="muted key">
            <span className="mark gap" /> not watched
          </span>
        )}
        {isCut && <span className="muted">Too many to mark them all.</span>}
        <output>{shownText}</output>
      </div>
    </section>
  );
}

function titleOf(group: readonly Mark[]): string {
  const lines = group.slice(0, MAX_NAMED).map(({ timeMs, text }) => `${formatBrief(iso(timeMs))} ${text}`);
  if (group.length > MAX_NAMED) lines.push(`and ${group.length - MAX_NAMED} more`);
  return [...lines, 'Click to see the moment before'].join('\n');
}
