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
/** How long a quiet filter's revision may lag behind the head. */
const QUIET_MS = 5000;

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

interface Step {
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
    let told = { sequence: -Infinity, at: -Infinity, problem: changelog.health.problem };

    while (!signal.aborted) {
      const step: Step = changelog.live.tickCache.share(
        filterKey,
        `${cursor?.sequence} ${cursor?.upTo}`,
        () => advance(changelog, matches, cursor),
      );
      const { batch } = step;
      const { sequence, upTo } = (cursor = step.cursor);
      const lag = sequence - told.sequence;
      // A client's last revision must stay within the backlog, or a reconnect would reset it.
      const overdue =
        lag > 0 && (performance.now() - told.at >= QUIET_MS || lag > changelog.live.maxBacklog / 10);
      const isNews =
        batch.changes.length + batch.linkChanges.length > 0 || batch.databaseProblem !== told.problem;
      if (overdue || step.inFullState || isNews) {
        told = { sequence, at: performance.now(), problem: batch.databaseProblem };
        yield batch;
      }
      if (upTo !== null) await setImmediate();
      else if (changelog.health.problem === told.problem) {
        const owed = told.sequence < sequence ? told.at + QUIET_MS - performance.now() : undefined;
        await changelog.live.waitForChange(sequence, signal, owed);
      }
    }
  });
}

/**
 * The full state goes out in slices by id, and each batch also brings the slices before it up to date. So
 * every batch is true to the present graph, and a subscriber that stalls midway holds on to nothing.
 */
function advance(changelog: Changelog, matches: Matcher, cursor: Cursor | null): Step {
  const news = cursor && catchUp(changelog, matches, cursor);
  const heldUpTo = news ? cursor.upTo : '';
  const slice = heldUpTo === null ? null : sliceAfter(changelog.graph, matches, heldUpTo);
  const upTo = slice?.upTo ?? null;
  return {
    batch: {
      revision: upTo === null ? changelog.live.revisionAt() : null,
      reset: !news,
      databaseProblem: changelog.health.problem,
      changes: [...(news?.changes ?? []), ...(slice?.changes ?? [])],
      linkChanges: [...(news?.linkChanges ?? []), ...(slice?.linkChanges ?? [])],
    },
    cursor: { sequence: changelog.live.head, upTo },
    inFullState: slice !== null,
  };
}

/** Null where the client is too far behind, or where one batch would be too large. */
function catchUp(changelog: Changelog, matches: Matcher, { sequence, upTo }: Cursor): Diff | null {
  const entries = changelog.live.entriesAfter(sequence);
  const held: Matcher =
    upTo === null ? matches : (graph, resource) => resource.id <= upTo && matches(graph, resource);
  const news = entries && diff(changelog.graph, entries, held);
  return news && news.changes.length <= changelog.live.maxBacklog ? news : null;
}

function sliceAfter(graph: Graph, matches: Matcher, afterId: string): Diff & { upTo: string | null } {
  const found: Resource[] = [];
  let page = graph.all(afterId, SLICE_SIZE);
  while (page.length > 0 && found.length <= SLICE_SIZE) {
    found.push(...page.filter((resource) => matches(graph, resource)));
    page = graph.all(page.at(-1)?.id, SLICE_SIZE);
  }
  const resources = found.slice(0, SLICE_SIZE);
  // A link goes out with the later of its ends.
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
