// Lookups that are repeated on changes: the `placements` subscription, and the links from tools to executables.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { retainedOfType } from '../graph/traversal.js';
import { abortableIterator } from '../changelog/abortable-iterator.js';
import type { Changelog } from '../changelog/changelog.js';
import { PortolanError } from '../model/errors.js';
import type { Requirement } from '../model/facts.js';
import { subjectOf } from '../model/log.js';
import type { ResourceType } from '../model/vocabulary.js';
import type { Finder } from './finder.js';
import { whereCanRun, type Placement, type PlacementFilter } from './placements.js';

/** Installing a package emits no event. Together these two intervals detect it within a minute. */
const MAX_AGE_SECONDS = 30;
const RECHECK_MS = 10_000;
/** A burst of changes causes one lookup. */
const DEBOUNCE_MS = 100;
const RELEVANT: readonly ResourceType[] = [
  'container-runtime',
  'container-instance',
  'container-mount',
  'executable',
  'tool',
];

export function subscribeToPlacements(
  finder: Finder,
  requirements: readonly Requirement[],
  filter: PlacementFilter | null | undefined,
): AsyncIterableIterator<Placement[]> {
  return abortableIterator(async function* (signal) {
    let published: string | undefined;
    for await (const _ of recheckTriggers(finder.services.changelog, signal)) {
      const placements = await whereCanRun(finder, requirements, filter, MAX_AGE_SECONDS, {
        waitForHungEngines: true,
        allowsMissingPath: published !== undefined,
      });
      const summary = JSON.stringify(placements.map(summaryOf));
      if (summary !== published) yield placements;
      published = summary;
    }
  });
}

/**
 * Looks up the tools' requirements in the running containers whose lease this server holds.
 * With no tool and no registered executable, it reads nothing.
 */
export async function runToolLinking(finder: Finder, logger: Logger, signal: AbortSignal): Promise<void> {
  const { changelog, cluster } = finder.services;
  let refreshAt = 0;
  for await (const _ of recheckTriggers(changelog, signal)) {
    const requirements = changelog.graph.ofType('tool').flatMap(({ facts }) => facts.requirements);
    const isDue = performance.now() >= refreshAt;
    if (isDue) refreshAt = performance.now() + MAX_AGE_SECONDS * 1000;
    const outcomes = await Promise.allSettled([
      requirements.length > 0 &&
        whereCanRun(finder, requirements, null, MAX_AGE_SECONDS, {
          waitForHungEngines: true,
          localOnly: true,
        }),
      ...retainedOfType(changelog.graph, 'executable')
        .filter((each) => (isDue || each.missing) && !cluster.otherHolderOf(each))
        .map((each) => finder.refresh(each)),
    ]);
    for (const outcome of outcomes) {
      if (outcome.status === 'rejected' && !(outcome.reason instanceof PortolanError))
        logger.error(outcome.reason, 'Looking for tools failed');
    }
  }
}

/** Yields at once, after each change that could alter a result, and periodically. */
async function* recheckTriggers(changelog: Changelog, signal: AbortSignal): AsyncGenerator<void, void> {
  while (!signal.aborted) {
    let seen = changelog.live.head;
    yield;
    const dueAt = performance.now() + RECHECK_MS;
    const hasRelevantChange = (): boolean =>
      changelog.live
        .entriesAfter(seen)
        ?.some((entry) => entry.kind === 'change' && RELEVANT.includes(subjectOf(entry).type)) ?? true;
    while (!signal.aborted && performance.now() < dueAt && !hasRelevantChange()) {
      seen = changelog.live.head;
      await changelog.live.waitForChange(seen, signal, dueAt - performance.now());
    }
    await sleep(DEBOUNCE_MS, undefined, { signal }).catch(() => {});
  }
}

function summaryOf({ host, container, view, findings }: Placement): unknown {
  const found = findings.map(({ verdict, reason, executable }) => [
    verdict,
    reason,
    executable?.id,
    executable?.facts,
  ]);
  return [
    host,
    container?.id,
    container?.facts.containerName,
    container?.facts.state,
    view?.path,
    view?.writable,
    found,
  ];
}
