// Voluntary lease handover between servers. It is in this folder because a holder refuses while it runs an operation.
import { setTimeout as sleep } from 'node:timers/promises';
import { PortolanError } from '../../model/errors.js';
import { defineRemoteCall, type Scope } from '../../cluster/cluster.js';
import type { ServerInfo } from '../../store/cluster-store.js';
import { outsideUsers } from '../affected-resources.js';
import type { Domain } from '../records.js';
import type { SnapshotContext } from '../context.js';

const RECONNECT_TIMEOUT_MS = 15_000;

/** How long a needed lease is reserved, so that a plan or a diff can finish: they are not tracked as operations. */
const RESERVATION_MS = 60_000;

interface HandoverRequest {
  readonly scope: Scope;
  /** The server that asks for the lease. */
  readonly taker: ServerInfo;
  /** False if the taker has no work that needs the lease, and only has better access to the engine. */
  readonly isNeeded: boolean;
}

export const HAND_OVER = defineRemoteCall('handOver', (reclaimer: LeaseReclaimer, request: HandoverRequest) =>
  reclaimer.handOver(request),
);

export class LeaseReclaimer {
  #reservedUntil = 0;

  constructor(
    readonly context: SnapshotContext,
    readonly isIdle: () => boolean,
  ) {}

  /** Acquires every lease that work on these domains needs. Copies stay on their server, so the leases have to move. */
  async reclaimFor(domains: readonly Domain[], moreRuntimeIds: readonly string[] = []): Promise<void> {
    const { cluster, host } = this.context;
    // First, because only a server on the host can see which containers use its directories.
    for (const runtimeId of this.#remotelyHeldRuntimeIds()) await this.#reclaimRuntime(runtimeId, true);
    const users = outsideUsers(this.context, domains).map(({ container }) => container);
    const runtimeIds = [...domains, ...users].flatMap(
      (each) => ('runtimeId' in each && each.runtimeId) || [],
    );
    for (const runtimeId of new Set([...runtimeIds, ...moreRuntimeIds]))
      await this.#reclaimRuntime(runtimeId, true);
    if (hasDirectory(domains) && (await this.#requestHandover({ host: host.name }, true)))
      await cluster.leases.acquireOwn();
  }

  /** A server with an engine's socket can also read its host's files, so it takes over from a remote holder. */
  async reclaimFromRemoteHolders(): Promise<void> {
    for (const runtimeId of this.#remotelyHeldRuntimeIds()) await this.#reclaimRuntime(runtimeId, false);
  }

  async handOver({ scope, taker, isNeeded }: HandoverRequest): Promise<void> {
    const { cluster } = this.context;
    if (!this.isIdle() || (!isNeeded && performance.now() < this.#reservedUntil)) {
      throw new PortolanError(
        'CONFLICT',
        `The server ${cluster.self.name} is at work on a snapshot. Try again when it is done.`,
      );
    }
    await cluster.handOver(scope, taker);
  }

  #remotelyHeldRuntimeIds(): string[] {
    return this.context.changelog.graph
      .ofType('container-runtime')
      .filter(
        ({ id, facts }) =>
          facts.socketPath === null && this.context.watchers.standbyLocationOf(id)?.socketPath,
      )
      .map(({ id }) => id);
  }

  async #reclaimRuntime(runtimeId: string, isNeeded: boolean): Promise<void> {
    const { watchers } = this.context;
    if (!watchers.standbyLocationOf(runtimeId) || !(await this.#requestHandover({ runtimeId }, isNeeded)))
      return;
    const until = performance.now() + RECONNECT_TIMEOUT_MS;
    while (!watchers.isConnected(runtimeId) && performance.now() < until) await sleep(50);
    await watchers.connectionTo(runtimeId).sync.readAll({ infersEvents: true });
  }

  /** False if no other server holds the lease. */
  async #requestHandover(scope: Scope, isNeeded: boolean): Promise<boolean> {
    const { cluster } = this.context;
    if (!cluster.otherHolderOf(scope)) return false;
    if (isNeeded) this.#reservedUntil = performance.now() + RESERVATION_MS;
    await cluster.runOnHolder(scope, HAND_OVER, this, { scope, taker: cluster.self, isNeeded });
    await cluster.leases.renew();
    return true;
  }
}

export function hasDirectory(domains: readonly Domain[]): boolean {
  return domains.some(({ kind }) => kind === 'directory');
}

/** Rejects a snapshot or sandbox whose copies are on another server. */
export function checkStoredLocally({ records, cluster }: SnapshotContext, id: string): void {
  const owner = records.ownerOf(id);
  if (owner === undefined) return;
  const holder = cluster.leases.nameOf(owner);
  const advice =
    cluster.leases.processEpochOf(owner) === undefined
      ? 'That one does not run. Start it, or if it is lost, see `portolan db forget`.'
      : 'Ask that one.';
  throw new PortolanError('UNSUPPORTED', `Its copies are with the server ${holder}. ${advice}`, {
    holder,
  });
}
