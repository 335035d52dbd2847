import { EventEmitter, once } from 'node:events';
import { leaseLostError, type Fence } from '../changelog/write-queue.js';
import type { Changelog } from '../changelog/changelog.js';
import type { PortolanError } from '../model/errors.js';
import type { ClusterStore, LeaseRow, ServerInfo } from '../store/cluster-store.js';
import { hostLeaseKey, serverLeaseKey } from './lease-keys.js';

/** Time for a standby to take over, or for a server to renew once the database is back. More than a heartbeat. */
const GRACE_MS = 3000;

/** The id of a SQLite database's server, whatever its data directory. */
export const SQLITE_SERVER_ID = 'sole';

export interface Lease extends Fence {
  /** The lease ends once every user in this process has released it. */
  release(): Promise<void>;
}

interface Held {
  readonly fence: Fence;
  users: number;
}

/** Tracks and acquires the leases of one database. A `subject` is a lease's key. On SQLite every acquire succeeds. */
export class Leases {
  readonly #changelog: Changelog;
  readonly #clusterStore: ClusterStore | null;
  readonly #held = new Map<string, Held>();
  readonly #acquiring = new Map<string, Promise<void>>();
  readonly #heartbeats = new EventEmitter().setMaxListeners(0);
  /** As of the last heartbeat. */
  #rows = new Map<string, LeaseRow>();
  #problem: PortolanError | null = null;
  #graceUntil = 0;

  constructor(
    changelog: Changelog,
    public self: ServerInfo,
  ) {
    this.#changelog = changelog;
    this.#clusterStore = changelog.store.clusterStore;
  }

  /** Why this server cannot reach the database, and so the other servers. */
  get problem(): PortolanError | null {
    return this.#problem;
  }

  /** The running servers, this one first. */
  liveServers(): ServerInfo[] {
    const others = [...this.#rows.values()].flatMap(({ subject, holder }) =>
      subject === serverLeaseKey(holder.id) ? (this.otherHolderOf(subject) ?? []) : [],
    );
    return [this.self, ...others.toSorted((a, b) => a.name.localeCompare(b.name))];
  }

  /** Also works for a server that has stopped. */
  nameOf(serverId: string): string {
    return this.#rows.get(serverLeaseKey(serverId))?.holder.name ?? serverId;
  }

  /** Changes each time that server restarts. Undefined if it is not running. */
  processEpochOf(serverId: string): number | undefined {
    const subject = serverLeaseKey(serverId);
    return this.otherHolderOf(subject) && this.#rows.get(subject)?.epoch;
  }

  /** True once the server has stopped and the grace period for a takeover has passed. */
  isGone(serverId: string): boolean {
    return (
      serverId !== this.self.id &&
      (this.#rows.get(serverLeaseKey(serverId))?.remainingMs ?? -Infinity) < -GRACE_MS
    );
  }

  /** True where another server was the last to hold it, and none does now. */
  isAbandoned(subject: string): boolean {
    const row = this.#rows.get(subject);
    return !!row && row.holder.id !== this.self.id && !this.holds(subject) && !this.otherHolderOf(subject);
  }

  holds(subject: string): boolean {
    return this.#held.has(subject);
  }

  /** The holder of the first of these that has one, unless that is this server. */
  otherHolderOf(...keys: string[]): ServerInfo | undefined {
    for (const subject of keys) {
      if (this.holds(subject)) return undefined;
      const row = this.#rows.get(subject);
      if (row && row.remainingMs > 0 && row.holder.id !== this.self.id) return row.holder;
    }
    return undefined;
  }

  /** The fence of the first of these leases that this server holds. */
  fenceFor(keys: readonly string[]): Fence | undefined {
    return keys.map((key) => this.#held.get(key)?.fence).find(Boolean);
  }

  /** Null where another server holds it. Otherwise the graph has all that its last holder wrote. */
  async acquire(subject: string): Promise<Lease | null> {
    if (!this.holds(subject) && !this.otherHolderOf(subject)) {
      const acquiring =
        this.#acquiring.get(subject) ?? this.#assign(subject).finally(() => this.#acquiring.delete(subject));
      this.#acquiring.set(subject, acquiring);
      await acquiring;
    }
    const held = this.#held.get(subject);
    if (!held) return null;
    held.users++;
    return {
      ...held.fence,
      release: async () => (--held.users === 0 ? this.#release(held.fence) : undefined),
    };
  }

  /** Ends this server's lease at once, in favour of one other. */
  async handOver(subject: string, newHolder: ServerInfo): Promise<void> {
    this.#held.get(subject)?.fence.ended.abort(leaseLostError());
    // Registered as an acquisition, or this server's own watcher would reacquire the lease at once.
    const handover =
      this.#clusterStore?.assign(subject, newHolder, this.self.id).then(() => this.renew()) ??
      Promise.resolve();
    this.#acquiring.set(subject, handover);
    await handover.finally(() => this.#acquiring.delete(subject));
  }

  /** Acquires the leases on this server's id and host, unless it holds them. */
  async acquireOwn(): Promise<void> {
    for (const subject of [serverLeaseKey(this.self.id), hostLeaseKey(this.self.host)])
      if (!this.holds(subject)) await this.acquire(subject);
  }

  async releaseAll(): Promise<void> {
    await Promise.allSettled(this.#acquiring.values());
    await Promise.all([...this.#held.values()].map(({ fence }) => this.#release(fence)));
  }

  /** Renews this server's leases, and reads those of the others. */
  async renew(): Promise<void> {
    const fences = [...this.#held.values()].map(({ fence }) => fence);
    const rows = (await this.#clusterStore?.renew(this.self.id, fences)) ?? [];
    if (this.#problem) this.#graceUntil = performance.now() + GRACE_MS;
    this.#problem = null;
    this.#changelog.health.report('heartbeat', null);
    // No server could renew during the outage, so expired leases get a grace period.
    const isInGracePeriod = ({ subject, epoch, remainingMs }: LeaseRow): boolean =>
      remainingMs <= 0 && performance.now() < this.#graceUntil && this.#rows.get(subject)?.epoch === epoch;
    this.#rows = new Map(
      rows.map((row) => [row.subject, (isInGracePeriod(row) && this.#rows.get(row.subject)) || row]),
    );
    for (const { subject, epoch, ended } of fences)
      if (this.#rows.get(subject)?.epoch !== epoch) ended.abort(leaseLostError());
    this.#heartbeats.emit('heartbeat');
  }

  reportOutage(problem: PortolanError): void {
    this.#problem = problem;
    this.#changelog.health.report('heartbeat', problem.message);
    this.#heartbeats.emit('heartbeat');
  }

  /** Resolves at the next heartbeat, or when the signal is aborted. */
  async waitForHeartbeat(signal: AbortSignal): Promise<void> {
    await once(this.#heartbeats, 'heartbeat', { signal }).catch(() => {});
  }

  async #assign(subject: string): Promise<void> {
    if (this.#problem) throw this.#problem;
    const epoch = this.#clusterStore ? await this.#clusterStore.assign(subject, this.self, this.self.id) : 0;
    if (epoch === null) return this.renew();
    if (this.#clusterStore) await this.#changelog.replicator.catchUp();
    const held = { fence: { subject, epoch, ended: new AbortController() }, users: 0 };
    held.fence.ended.signal.addEventListener('abort', () => this.#held.delete(subject));
    this.#held.set(subject, held);
  }

  /** It never rejects: a lease that cannot be released expires. */
  async #release(fence: Fence): Promise<void> {
    if (fence.ended.signal.aborted) return;
    fence.ended.abort(leaseLostError());
    await this.#clusterStore?.release(this.self.id, fence).catch(() => {});
  }
}
