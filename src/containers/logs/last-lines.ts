import pLimit from 'p-limit';
import type { ContainerFilter } from '../../graph/filters.js';
import { badInput, PortolanError } from '../../model/errors.js';
import type { Container } from '../../model/resource.js';
import type { Services } from '../../registry/services.js';
import { errorAbout, existingContainers, isAlive, targetOf } from '../targets.js';
import { keyOf, type Cursor, type CursorEntry } from './cursor.js';
import type { ContainerLine } from './merge.js';
import { lineFilterOf, readTail } from './read-lines.js';
import { TailWindow } from './tail-window.js';

/** Following takes a connection for each. */
export const MAX_LOG_CONTAINERS = 500;
const READS_AT_ONCE = 8;
const SEARCH_TIMEOUT_MS = 60_000;

export interface LogFilter {
  readonly containers: ContainerFilter;
  readonly since?: Date | null;
  readonly until?: Date | null;
  readonly contains?: string | null;
}

export interface LogProblem {
  readonly container: Container;
  readonly error: PortolanError;
}

export interface LogBatch {
  readonly lines: readonly ContainerLine[];
  readonly cursor: Cursor;
  readonly skipped: number;
  readonly problems: readonly LogProblem[];
}

export function tooManyContainers(count: number): PortolanError {
  const message = `The filter matches ${count} containers, and logs are read from ${MAX_LOG_CONTAINERS} at most. Narrow it.`;
  return new PortolanError('LIMIT_EXCEEDED', message, { field: 'filter' });
}

/** Checks the filter, and gives the containers that it matches now. */
export function containersFor({ changelog }: Services, { containers, since, until }: LogFilter): Container[] {
  if (since && until && since > until) throw badInput('filter.since', 'since is later than until.');
  const matching = existingContainers(changelog.graph, containers);
  if (matching.length > MAX_LOG_CONTAINERS) throw tooManyContainers(matching.length);
  return matching;
}

/** Throws the first problem if each of the containers has one. */
export function requireAnyLog(problems: readonly LogProblem[], containerCount: number): void {
  const [first] = problems;
  if (first && problems.length === containerCount) throw errorAbout(first.container, first.error);
}

/** The last lines of all these containers together. */
export async function readLastLines(
  services: Services,
  containers: readonly Container[],
  filter: LogFilter,
  last: number,
): Promise<LogBatch> {
  const [beganAtMs, lineFilter, signal] = [
    Date.now(),
    lineFilterOf(filter),
    AbortSignal.timeout(SEARCH_TIMEOUT_MS),
  ];
  const entries = new Map<string, CursorEntry>();
  const problems = new Map<Container, PortolanError>();
  let [lines, total]: [ContainerLine[], number] = [[], 0];

  await pLimit(READS_AT_ONCE).map(containers, async (container) => {
    try {
      const tail = await readTail(targetOf(services, container), last, lineFilter, {
        hasStopped: !isAlive(container),
        signal,
      });
      entries.set(keyOf(container), { position: tail.position, isActive: true });
      total += tail.count;
      const merged = new TailWindow<ContainerLine>(last, ({ line }) => line);
      for (const each of [...lines, ...tail.lines.map((line) => ({ container, line }))].toSorted(byTime))
        merged.push(each);
      lines = merged.items;
    } catch (error) {
      if (signal.aborted)
        throw new PortolanError(
          'LIMIT_EXCEEDED',
          `The logs were not read in ${SEARCH_TIMEOUT_MS / 1000} s. Give \`since\`, or fewer containers.`,
        );
      if (!(error instanceof PortolanError)) throw error;
      problems.set(container, error);
    }
  });
  return {
    lines,
    cursor: { beganAtMs, entries },
    skipped: Math.min(total, last) - lines.filter(({ line }) => !line.partial).length,
    problems: containers.flatMap((container) => {
      const error = problems.get(container);
      return error ? { container, error } : [];
    }),
  };
}

/** The sort is stable, so one container's lines of equal time keep their order. */
function byTime(a: ContainerLine, b: ContainerLine): number {
  return (
    a.line.timeUs - b.line.timeUs ||
    Number(a.container.id > b.container.id) - Number(a.container.id < b.container.id)
  );
}
