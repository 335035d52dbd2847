// Streams batches of graph changes to one subscriber.
// A subscriber is a cursor, not a queue: each batch is computed when it is pulled, from the graph as it is then.
import { setImmediate } from 'node:timers/promises';
import { resourceMatcher, type Matcher, type ResourceFilter } from '../graph/filters.js';
import type { Graph } from '../graph/graph.js';
import { linksOf } from '../graph/traversal.js';
import type { Resource } from '../model/resource.js';
import { diff, type Diff, type LinkChange } from './subscriber-diff.js';
import { abortableIterator } from './abortable-iterator.js';
import type { Changelog } from './changelog.js';
import { findResumePoint } from './resume-point.js';

/** Keeps a batch of the full state to a few milliseconds of work. */
const SLICE_SIZE = 500;
/** How long a subscriber's revision may lag behind the head while no change matches its filter. */
const MAX_IDLE_MS = 5000;

export interface ChangeBatch extends Diff {
  readonly revision: string | null;
  readonly reset: boolean;
  readonly databaseProblem: string | null;
}

/** The client holds the matching resources as of `sequence`: all of them, or only those with ids to `upTo`. */
interface Cursor {
  readonly sequence: number;
  readonly upTo: string | null;
}

interface BatchResult {
  readonly batch: ChangeBatch;
  readonly cursor: Cursor;
  readonly inFullState: boolean;
}

export async function subscribeToChanges(
  changelog: Changelog,
  filter: ResourceFilter | null | undefined,
  after: string | null | undefined,
): Promise<AsyncIterableIterator<ChangeBatch>> {
  const [matches, filterKey] = [resourceMatcher(filter), JSON.stringify(filter ?? {})];
  const resumeAt = after == null ? null : await findResumePoint(changelog, after, 'after');

  return abortableIterator(async function* (signal) {
    let cursor: Cursor | null = resumeAt === null ? null : { sequence: resumeAt, upTo: null };
    let lastSent = { sequence: -Infinity, at: -Infinity, problem: changelog.health.problem };

    while (!signal.aborted) {
      const result: BatchResult = changelog.live.tickCache.share(
        filterKey,
        `${cursor?.sequence} ${cursor?.upTo}`,
        () => advance(changelog, matches, cursor),
      );
      const { batch } = result;
      const { sequence, upTo } = (cursor = result.cursor);
      const lag = sequence - lastSent.sequence;
      // A client's last revision must stay within the backlog, or a reconnect would reset it.
      const overdue =
        lag > 0 && (performance.now() - lastSent.at >= MAX_IDLE_MS || lag > changelog.live.maxBacklog / 10);
      const hasChanges =
        batch.changes.length + batch.linkChanges.length > 0 || batch.databaseProblem !== lastSent.problem;
      if (overdue || result.inFullState || hasChanges) {
        lastSent = { sequence, at: performance.now(), problem: batch.databaseProblem };
        yield batch;
      }
      if (upTo !== null) await setImmediate();
      else if (changelog.health.problem === lastSent.problem) {
        const dueInMs =
          lastSent.sequence < sequence ? lastSent.at + MAX_IDLE_MS - performance.now() : undefined;
        await changelog.live.waitForChange(sequence, signal, dueInMs);
      }
    }
  });
}

/**
 * The full state goes out in slices by id, and each batch also brings the slices before it up to date. So
 * every batch matches the current graph, and a subscriber that stalls midway retains no memory.
 */
function advance(changelog: Changelog, matches: Matcher, cursor: Cursor | null): BatchResult {
  const missed = cursor && catchUp(changelog, matches, cursor);
  const sentUpTo = missed ? cursor.upTo : '';
  const slice = sentUpTo === null ? null : sliceAfter(changelog.graph, matches, sentUpTo);
  const upTo = slice?.upTo ?? null;
  return {
    batch: {
      revision: upTo === null ? changelog.live.revisionAt() : null,
      reset: !missed,
      databaseProblem: changelog.health.problem,
      changes: [...(missed?.changes ?? []), ...(slice?.changes ?? [])],
      linkChanges: [...(missed?.linkChanges ?? []), ...(slice?.linkChanges ?? [])],
    },
    cursor: { sequence: changelog.live.head, upTo },
    inFullState: slice !== null,
  };
}

/** Null where the client is too far behind, or where one batch would be too large. */
function catchUp(changelog: Changelog, matches: Matcher, { sequence, upTo }: Cursor): Diff | null {
  const entries = changelog.live.entriesAfter(sequence);
  const matchesSent: Matcher =
    upTo === null ? matches : (graph, resource) => resource.id <= upTo && matches(graph, resource);
  const missed = entries && diff(changelog.graph, entries, matchesSent);
  return missed && missed.changes.length <= changelog.live.maxBacklog ? missed : null;
}

function sliceAfter(graph: Graph, matches: Matcher, afterId: string): Diff & { upTo: string | null } {
  const found: Resource[] = [];
  let page = graph.all(afterId, SLICE_SIZE);
  while (page.length > 0 && found.length <= SLICE_SIZE) {
    found.push(...page.filter((resource) => matches(graph, resource)));
    page = graph.all(page.at(-1)?.id, SLICE_SIZE);
  }
  const resources = found.slice(0, SLICE_SIZE);
  // A link is sent with whichever of its ends has the greater id.
  const linkChanges = resources.flatMap((resource) =>
    linksOf(graph, resource).flatMap((link): LinkChange[] => {
      const other = graph.get(link.fromId === resource.id ? link.toId : link.fromId);
      return other && other.id < resource.id && matches(graph, other) ? [{ kind: 'added', link }] : [];
    }),
  );
  return {
    changes: resources.map((resource) => ({ kind: 'added', resource, gone: false })),
    linkChanges,
    upTo: found.length > SLICE_SIZE ? (resources.at(-1)?.id ?? null) : null,
  };
}
