// Turns a time or a revision into the graph as it was then.
import type { Graph } from '../graph/graph.js';
import type { Position } from '../model/log.js';
import type { Runtime } from '../model/resource.js';
import type { Changelog } from './changelog.js';
import { expiredError } from './past-graphs.js';
import { findResumePoint } from './resume-point.js';
import { formatRevision, parseRevision } from './revision.js';
import type { WatchGap } from './watch-log.js';

/** A client whose clock is ahead by less than this means now. */
const MAX_CLOCK_LEAD_MS = 5000;

export interface Moment {
  readonly time: string;
  readonly sequence: number;
  readonly revision: string;
  /** Exactly as it was stored. */
  readonly storedGraph: Graph;
  /** The same, but that for a time the runtimes of `gaps` are unreachable. */
  readonly graph: Graph;
  readonly gaps: readonly WatchGap[];
}

export interface MomentSource {
  readonly changelog: Changelog;
  readonly cluster: { otherHolderOf(scope: { runtimeId: string }): unknown };
}

export async function readHistoryStart({ store }: Changelog): Promise<string> {
  return (await store.history.readStart())?.loggedAt ?? new Date().toISOString();
}

export async function readMomentAt(source: MomentSource, wanted: Date): Promise<Moment> {
  const { changelog } = source;
  const { history } = changelog.store;
  const timeMs = Math.min(wanted.getTime(), Date.now());
  let position = await history.readRevisionAt(timeMs);
  if (!position) {
    // After pruning, the oldest state has no entry of its own. And before the first entry, only now is known.
    const start = await history.readStart();
    const startMs = start ? Date.parse(start.loggedAt) : Date.now() - MAX_CLOCK_LEAD_MS;
    if (timeMs >= startMs) position = start ?? { sequence: 0, loggedAt: new Date(0).toISOString() };
  }
  if (!position || wanted.getTime() - timeMs > MAX_CLOCK_LEAD_MS)
    throw expiredError(wanted.toISOString(), await readHistoryStart(changelog));
  await changelog.replicator.catchUpTo(position.sequence);
  const moment = await readMoment(source, position, timeMs);
  return { ...moment, graph: await changelog.pastGraphs.read(position.sequence, moment.gaps) };
}

export async function readMomentOf(source: MomentSource, revision: string): Promise<Moment> {
  const { changelog } = source;
  const sequence = await findResumePoint(changelog, revision, 'revision');
  const stored = sequence === null ? undefined : await changelog.store.history.readRevisionOf(sequence);
  // An entry in the middle of a revision would give a graph that never was.
  if (sequence === null || (stored && stored.sequence !== sequence))
    throw expiredError('That revision', await readHistoryStart(changelog));
  const position = parseRevision(revision, 'revision');
  return readMoment(source, position, Date.parse(position.loggedAt));
}

const watchableIn = (graph: Graph): Runtime[] =>
  graph.ofType('container-runtime').filter(({ facts }) => facts.connection !== 'unmanaged');

/** Of the runtimes that there are now. */
export async function readWatchGaps(
  { changelog, cluster }: MomentSource,
  since: Date | null | undefined,
  until: Date | null | undefined,
): Promise<WatchGap[]> {
  const sinceMs = Math.max(since?.getTime() ?? 0, Date.parse(await readHistoryStart(changelog)));
  const untilMs = Math.min(until?.getTime() ?? Infinity, Date.now());
  if (sinceMs > untilMs) return [];
  const isHeldElsewhere = (runtimeId: string): boolean => cluster.otherHolderOf({ runtimeId }) !== undefined;
  return changelog.watchLog.readGapsBetween(watchableIn(changelog.graph), sinceMs, untilMs, isHeldElsewhere);
}

async function readMoment(
  { changelog, cluster }: MomentSource,
  position: Position,
  timeMs: number,
): Promise<Moment> {
  const graph = await changelog.pastGraphs.read(position.sequence);
  const gaps = await changelog.watchLog.readGaps(
    watchableIn(graph).map(({ id }) => id),
    timeMs,
    (runtimeId) => cluster.otherHolderOf({ runtimeId }) !== undefined,
  );
  return {
    time: new Date(timeMs).toISOString(),
    sequence: position.sequence,
    revision: formatRevision(changelog.store.databaseId, position),
    storedGraph: graph,
    graph,
    gaps,
  };
}
