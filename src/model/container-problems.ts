// Tells a container that has failed from one that was stopped, or runs well.
import type { ContainerFacts } from './facts.js';
import type { Container } from './resource.js';
import type { ContainerProblem } from './vocabulary.js';

/** A run of this length ends a restart loop, as it does for the kubelet. */
const STABLE_RUN_MS = 10 * 60_000;
/** Success, and the ends by SIGINT, SIGKILL and SIGTERM, which are how containers are stopped. */
const ORDERLY_EXIT_CODES = new Set([0, 130, 137, 143]);

export function problemOf({ facts, missing }: Container): ContainerProblem | null {
  const { state, exitCode } = facts;
  if (missing) return null;
  if (facts.failure) return 'start_failed';
  if (facts.isRestartLooping) return 'restart_loop';
  if (exitCode && facts.oomKilled) return 'out_of_memory';
  if (state === 'dead' || (exitCode !== null && !ORDERLY_EXIT_CODES.has(exitCode))) return 'crashed';
  return facts.health === 'unhealthy' ? 'unhealthy' : null;
}

type Runs = Pick<ContainerFacts, 'state' | 'restartCount' | 'startedAt' | 'finishedAt' | 'isRestartLooping'>;

/** The count alone does not tell, since it never falls. `before` shows whether the earlier runs were short. */
export function isRestartLooping(before: Runs | undefined, after: Runs, now: string): boolean {
  const { state, restartCount = 0, startedAt, finishedAt } = after;
  const msBetween = (from: string | null, to: string | null): number =>
    Date.parse(to ?? now) - Date.parse(from ?? now);
  const isYoung =
    state === 'restarting' || (state === 'running' && msBetween(startedAt, now) < STABLE_RUN_MS);
  if (restartCount < 2 || !isYoung) return false;
  if (before?.restartCount === undefined) return true;
  const restarts = restartCount - before.restartCount;
  if (restarts === 0) return before.isRestartLooping ?? false;
  return restarts < 0 || msBetween(before.startedAt, finishedAt) < restarts * STABLE_RUN_MS;
}

/** What tells a stop from a lack of memory is not kept across a restart of the server, so the stored verdict on an exit stands. */
export function wasKnownAsStop(
  before: ContainerFacts | undefined,
  after: Pick<ContainerFacts, 'state' | 'finishedAt'>,
): boolean {
  const isSameExit =
    before?.state === 'stopped' && after.state === 'stopped' && before.finishedAt === after.finishedAt;
  // Version 0.1.0 stored neither the count nor a verdict.
  return isSameExit && before.exitCode === 137 && before.restartCount !== undefined && !before.oomKilled;
}
