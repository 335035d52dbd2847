// Answers that are kept up to date: the `placements` subscription, and the links of tools.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { keptOfType } from '../graph/terms.js';
import { feed } from '../ledger/feed.js';
import type { Ledger } from '../ledger/ledger.js';
import { PortolanError } from '../model/errors.js';
import type { Requirement } from '../model/facts.js';
import { subjectOf } from '../model/log.js';
import type { ResourceType } from '../model/vocabulary.js';
import { subjectsOf } from '../peers/subjects.js';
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
  return feed(async function* (signal) {
    let told: string | undefined;
    for await (const _ of occasions(finder.workplace.ledger, signal)) {
      const placements = await whereCanRun(finder, requirements, filter, MAX_AGE_SECONDS, { patient: true });
      const gist = JSON.stringify(placements.map(gistOf));
      if (gist !== told) yield placements;
      told = gist;
    }
  });
}

/** Looks for what the tools need in the running containers that this server holds. With no tool and no registered executable, it reads nothing. */
export async function keepToolsLinked(finder: Finder, logger: Logger, signal: AbortSignal): Promise<void> {
  const { ledger, peers } = finder.workplace;
  let refreshAt = 0;
  for await (const _ of occasions(ledger, signal)) {
    const requirements = ledger.graph.ofType('tool').flatMap(({ facts }) => facts.requirements);
    const isDue = performance.now() >= refreshAt;
    if (isDue) refreshAt = performance.now() + MAX_AGE_SECONDS * 1000;
    const outcomes = await Promise.allSettled([
      requirements.length > 0 &&
        whereCanRun(finder, requirements, null, MAX_AGE_SECONDS, { patient: true, onlyHere: true }),
      ...keptOfType(ledger.graph, 'executable')
        .filter((each) => (isDue || each.missing) && !peers.elsewhere(...subjectsOf(ledger.graph, each)))
        .map((each) => finder.refresh(each)),
    ]);
    for (const outcome of outcomes) {
      if (outcome.status === 'rejected' && !(outcome.reason instanceof PortolanError))
        logger.error(outcome.reason, 'Looking for tools failed');
    }
  }
}

/** Now, after each change that could alter an answer, and now and then. */
async function* occasions(ledger: Ledger, signal: AbortSignal): AsyncGenerator<void, void> {
  while (!signal.aborted) {
    let seen = ledger.head;
    yield;
    const dueAt = performance.now() + RECHECK_MS;
    const hasNews = (): boolean =>
      ledger
        .entriesAfter(seen)
        ?.some((entry) => entry.kind === 'change' && RELEVANT.includes(subjectOf(entry).type)) ?? true;
    while (!signal.aborted && performance.now() < dueAt && !hasNews()) {
      seen = ledger.head;
      await ledger.headPast(seen, signal, dueAt - performance.now());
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
