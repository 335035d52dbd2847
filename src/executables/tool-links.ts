// Answers that are kept up to date: the `placements` subscription, and the links of tools.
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

/** An install sends no event. Together these two notice it within a minute. */
const MAX_AGE_SECONDS = 30;
const RECHECK_MS = 10_000;
/** A burst of changes gives one look. */
const GATHER_MS = 100;
const RELEVANT: readonly ResourceType[] = [
  'container-runtime',
  'container-instance',
  'container-mount',
  'executable',
  'tool',
];

export function followPlacements(
  finder: Finder,
  requirements: readonly Requirement[],
  filter: PlacementFilter | null | undefined,
): AsyncIterableIterator<Placement[]> {
  return abortableIterator(async function* (signal) {
    let told: string | undefined;
    for await (const _ of occasions(finder.services.changelog, signal)) {
      const placements = await whereCanRun(finder, requirements, filter, MAX_AGE_SECONDS, { patient: true });
      const gist = JSON.stringify(placements.map(gistOf));
      if (gist !== told) yield placements;
      told = gist;
    }
  });
}

/** Looks for what the tools need in the running containers that this server holds. With no tool and no registered executable, it reads nothing. */
export async function runToolLinking(finder: Finder, logger: Logger, signal: AbortSignal): Promise<void> {
  const { changelog, cluster } = finder.services;
  let refreshAt = 0;
  for await (const _ of occasions(changelog, signal)) {
    const requirements = changelog.graph.ofType('tool').flatMap(({ facts }) => facts.requirements);
    const isDue = performance.now() >= refreshAt;
    if (isDue) refreshAt = performance.now() + MAX_AGE_SECONDS * 1000;
    const outcomes = await Promise.allSettled([
      requirements.length > 0 &&
        whereCanRun(finder, requirements, null, MAX_AGE_SECONDS, { patient: true, onlyHere: true }),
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

/** Now, after each change that could alter an answer, and now and then. */
async function* occasions(changelog: Changelog, signal: AbortSignal): AsyncGenerator<void, void> {
  while (!signal.aborted) {
    let seen = changelog.live.head;
    yield;
    const dueAt = performance.now() + RECHECK_MS;
    const hasNews = (): boolean =>
      changelog.live
        .entriesAfter(seen)
        ?.some((entry) => entry.kind === 'change' && RELEVANT.includes(subjectOf(entry).type)) ?? true;
    while (!signal.aborted && performance.now() < dueAt && !hasNews()) {
      seen = changelog.live.head;
      await changelog.live.waitForChange(seen, signal, dueAt - performance.now());
    }
    await sleep(GATHER_MS, undefined, { signal }).catch(() => {});
  }
}

function gistOf({ host, container, view, findings }: Placement): unknown {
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
