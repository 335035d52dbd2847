// Leases that change hands by agreement. That is here because only a server with no snapshot under way agrees.
import { setTimeout as sleep } from 'node:timers/promises';
import { PortolanError } from '../model/errors.js';
import { defineRemoteCall, type Scope } from '../cluster/cluster.js';
import type { ServerInfo } from '../store/cluster-store.js';
import { outsideUsers } from './footprint.js';
import type { Domain } from './records.js';
import type { SnapshotContext } from './context.js';

const RECONNECT_TIMEOUT_MS = 15_000;

/** For a plan or a diff, which are no operations, to end. */
const BORROWED_MS = 60_000;

interface HandoverRequest {
  readonly scope: Scope;
  readonly taker: ServerInfo;
  /** False where the taker is only better placed. */
  readonly isNeeded: boolean;
}

export const HAND_OVER = defineRemoteCall('handOver', (reclaimer: LeaseReclaimer, request: HandoverRequest) =>
  reclaimer.handOver(request),
);

export class LeaseReclaimer {
  #borrowedUntil = 0;

  constructor(
    readonly context: SnapshotContext,
    readonly isIdle: () => boolean,
  ) {}

  /** Gets all that work on these domains needs. Copies stay with their server, while leases move. */
  async reclaimFor(domains: readonly Domain[], moreRuntimeIds: readonly string[] = []): Promise<void> {
    const { cluster, host } = this.context;
    // First, because only a server on the host sees who uses its directories.
    for (const runtimeId of this.#heldFromAfar()) await this.#reclaimRuntime(runtimeId, true);
    const users = outsideUsers(this.context, domains).map(({ container }) => container);
    const runtimeIds = [...domains, ...users].flatMap(
      (each) => ('runtimeId' in each && each.runtimeId) || [],
    );
    for (const runtimeId of new Set([...runtimeIds, ...moreRuntimeIds]))
      await this.#reclaimRuntime(runtimeId, true);
    if (hasDirectory(domains) && (await this.#ask({ host: host.name }, true)))
      await cluster.leases.acquireOwn();
  }

  /** A server with an engine's socket also sees its host's files, so it takes over from one that has not. */
  async reclaimFromAfar(): Promise<void> {
    for (const runtimeId of this.#heldFromAfar()) await this.#reclaimRuntime(runtimeId, false);
  }

  async handOver({ scope, taker, isNeeded }: HandoverRequest): Promise<void> {
    const { cluster } = this.context;
    if (!this.isIdle() || (!isNeeded && performance.now() < this.#borrowedUntil)) {
      throw new PortolanError(
        'CONFLICT',
        `The server ${cluster.self.name} is at work on a snapshot. Try again when it is done.`,
      );
    }
    await cluster.handOver(scope, taker);
  }

  #heldFromAfar(): string[] {
    return this.context.changelog.graph
      .ofType('container-runtime')
      .filter(
        ({ id, facts }) => facts.socketPath === null && this.context.watchers.standbyFor(id)?.socketPath,
      )
      .map(({ id }) => id);
  }

  async #reclaimRuntime(runtimeId: string, isNeeded: boolean): Promise<void> {
    const { watchers } = this.context;
    if (!watchers.standbyFor(runtimeId) || !(await this.#ask({ runtimeId }, isNeeded))) return;
    const until = performance.now() + RECONNECT_TIMEOUT_MS;
    while (!watchers.isConnected(runtimeId) && performance.now() < until) await sleep(50);
    await watchers.connectionTo(runtimeId).sync.readAll({ infersEvents: true });
  }

  /** False where no other server holds it. */
  async #ask(scope: Scope, isNeeded: boolean): Promise<boolean> {
    const { cluster } = this.context;
    if (!cluster.otherHolderOf(scope)) return false;
    if (isNeeded) this.#borrowedUntil = performance.now() + BORROWED_MS;
    await cluster.runOnHolder(scope, HAND_OVER, this, { scope, taker: cluster.self, isNeeded });
    await cluster.leases.renew();
    return true;
  }
}

export function hasDirectory(domains: readonly Domain[]): boolean {
  return domains.some(({ kind }) => kind === 'directory');
}

/** Refuses a snapshot or sandbox whose copies another server has. */
export function checkIsHere({ records, cluster }: SnapshotContext, id: string): void {
  const owner = records.ownerOf(id);
  if (owner === undefined) return;
  const holder = cluster.leases.nameOf(owner);
  throw new PortolanError('UNSUPPORTED', `Its copies are with the server ${holder}. Ask that one.`, {
    holder,
  });
}
