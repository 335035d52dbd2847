import { PortolanError } from '../model/errors.js';
import type { StateChange } from '../model/vocabulary.js';
import { transitionsOf, type RunState, type Transition } from './snapshot-driver.js';

/**
 * What users do with a container: change its state, and read its log and its usage. Where the engine's API has no way,
 * a call rejects with UNSUPPORTED and the reason.
 *
 * A *piece* is one record of a log. It is a line or, where the engine has split that, a part of one.
 */
export interface ContainerControl {
  /** A container that is in that state already is no error. Without a timeout, a stop uses the container's own. */
  changeState(containerId: string, change: StateChange, stopTimeoutSeconds?: number): Promise<void>;
  /** Whether `readLog` honours `tail` without losing a piece. */
  canTailLog(follows: boolean): boolean;
  /**
   * The pieces in the order in which they were stored. When following, it ends when the container stops. It has no
   * time limit, and yields nothing for a container that is gone.
   */
  readLog(containerId: string, range: LogRange, signal: AbortSignal): AsyncIterable<LogPiece[]>;
  /** Null where the container does not run. */
  readUsage(containerId: string): Promise<UsageReading | null>;
  /** Oldest first. Left out by an engine that has no health checks. */
  readHealthProbes?(containerId: string): Promise<HealthProbe[]>;
  /** Null where it is gone. Left out by an engine whose settings are not known well enough to vouch for a container. */
  readPrivileges?(containerId: string, helperName: string): Promise<Privileges | null>;
}

export type OutputStream = 'stdout' | 'stderr';

export interface LogRange {
  readonly follows: boolean;
  /** Starts with at least this many of the last pieces. */
  readonly tail?: number;
  /** Earlier pieces may be left out. */
  readonly sinceUs?: number;
}

export interface LogPiece {
  /** Microseconds since 1970, or 0 where the engine keeps no times. Those of the two streams may be slightly out of order. */
  readonly timeUs: number;
  readonly stream: OutputStream;
  /** Without the line end. It may start or end within a character. */
  readonly bytes: Buffer;
  readonly endsLine: boolean;
}

/** Each figure is null where the engine does not report it. */
export interface UsageReading {
  /** When the engine measured it, by its own clock. */
  readonly atMs: number;
  /** Since the container started. */
  readonly cpuTimeNs: number | null;
  /** Without the page cache that the kernel would drop first. */
  readonly memoryBytes: number | null;
  readonly networkReceivedBytes: number | null;
  readonly networkSentBytes: number | null;
  readonly processes: number | null;
}

export interface HealthProbe {
  readonly at: string | null;
  readonly exitCode: number;
  readonly output: string;
}

export interface Privileges {
  /** The settings through which it could change its host, apart from its mounts. Each is a clause. */
  readonly reasons: readonly string[];
  /** False if the engine tells some of them only once the container has started. */
  readonly isComplete: boolean;
  /** The containers whose namespaces it shares. */
  readonly providerIds: readonly string[];
  /** Set for a pod's infra container: the pod's other containers. */
  readonly podMemberIds?: readonly string[];
}

export function unsupported(reason: string): PortolanError {
  return new PortolanError('UNSUPPORTED', reason);
}

const STATE_AFTER = { start: 'running', unpause: 'running', pause: 'paused', stop: 'stopped' } as const;

/** Unlike a restore, a user's pause or unpause never starts a container. `from` is undefined for one that is gone. */
export function transitionsFor(
  containerId: string,
  from: RunState | undefined,
  change: StateChange,
): Transition[] {
  if (change === 'restart') return [...transitionsOf(containerId, from, 'stopped'), 'start'];
  if (from === 'stopped' && (change === 'pause' || change === 'unpause'))
    throw new PortolanError(
      'CONFLICT',
      `The container does not run, so it cannot be ${change}d. Start it first.`,
    );
  return transitionsOf(containerId, from, STATE_AFTER[change]);
}

/** Null if there are none. */
export function sumOf(values: readonly number[]): number | null {
  return values.length > 0 ? values.reduce((sum, value) => sum + value) : null;
}
