import { EventEmitter, once } from 'node:events';
import { leaseLost, type Fence } from '../changelog/write-queue.js';
import type { Changelog } from '../changelog/changelog.js';
import type { PortolanError } from '../model/errors.js';
import type { ClusterStore, LeaseRow, ServerInfo } from '../store/cluster-store.js';
import { hostLeaseKey, serverLeaseKey } from './lease-keys.js';

/** Time for a standby to take over, or for a server to renew once the database is back. More than a heartbeat. */
const GRACE_MS = 3000;

/** The id of a SQLite database's server, whatever its data directory. */
export const SQLITE_SERVER_ID = 'sole';

export interface Lease extends Fence {
  /** It ends when all in this process who took it have let go. */
  release(): Promise<void>;
}

interface Held {
  readonly fence: Fence;
  users: number;
}

/** Who holds what, among the servers of one database. On SQLite this server gets whatever it asks for. */
export class Leases {
  readonly #changelog: Changelog;
  readonly #clusterStore: ClusterStore | null;
  readonly #held = new Map<string, Held>();
  readonly #taking = new Map<string, Promise<void>>();
  readonly #news = new EventEmitter().setMaxListeners(0);
  /** As of the last heartbeat. */
  #rows = new Map<string, LeaseRow>();
  #problem: PortolanError | null = null;
  #patientUntil = 0;

  constructor(
    changelog: Changelog,
    public self: ServerInfo,
  ) {
    this.#changelog = changelog;
    this.#clusterStore = changelog.store.clusterStore;
  }

  /** Why this server is out of touch with the database and the others. */
  get problem(): PortolanError | null {
    return this.#problem;
  }

  /** The servers that run, this one first. */
  liveServers(): ServerInfo[] {
    const others = [...this.#rows.values()].flatMap(({ subject, holder }) =>
      subject === serverLeaseKey(holder.id) ? (this.otherHolderOf(subject) ?? []) : [],
    );
    return [this.self, ...others.toSorted((a, b) => a.name.localeCompare(b.name))];
  }

  /** Also of one that has stopped. */
  nameOf(serverId: string): string {
    return this.#rows.get(serverLeaseKey(serverId))?.holder.name ?? serverId;
  }

  /** Differs from one process of a server to the next. Undefined where it does not run. */
  processEpochOf(serverId: string): number | undefined {
    const subject = serverLeaseKey(serverId);
    return this.otherHolderOf(subject) && this.#rows.get(subject)?.epoch;
  }

  /** True once it has stopped, and another has had the time to take its place. */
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

  /** That of the first of these leases which this server has. */
  fenceFor(keys: readonly string[]): Fence | undefined {
    return keys.map((key) => this.#held.get(key)?.fence).find(Boolean);
  }

  /** Null where another server holds it. Otherwise the graph has all that its last holder wrote. */
  async acquire(subject: string): Promise<Lease | null> {
    if (!this.holds(subject) && !this.otherHolderOf(subject)) {
      const taking =
        this.#taking.get(subject) ?? this.#assign(subject).finally(() => this.#taking.delete(subject));
      this.#taking.set(subject, taking);
      await taking;
    }
    const held = this.#held.get(subject);
    if (!held) return null;
    held.users++;
    return {
      ...held.fence,
      release: async () => (--held.users === 0 ? this.#giveUp(held.fence) : undefined),
    };
  }

  /** Ends this server's lease at once, in favour of one other. */
  async handOver(subject: string, taker: ServerInfo): Promise<void> {
    this.#held.get(subject)?.fence.ended.abort(leaseLost());
    // Or this server's own watcher would take it straight back.
    const handing =
      this.#clusterStore?.assign(subject, taker, this.self.id).then(() => this.renew()) ?? Promise.resolve();
    this.#taking.set(subject, handing);
    await handing.finally(() => this.#taking.delete(subject));
  }

  /** Takes the leases on this server's name and host, where it lacks them. */
  async acquireOwn(): Promise<void> {
    for (const subject of [serverLeaseKey(this.self.id), hostLeaseKey(this.self.host)])
      if (!this.holds(subject)) await this.acquire(subject);
  }

  async releaseAll(): Promise<void> {
    await Promise.allSettled(this.#taking.values());
    await Promise.all([...this.#held.values()].map(({ fence }) => this.#giveUp(fence)));
  }

  /** Keeps this server's leases, and learns of the others'. */
  async renew(): Promise<void> {
    const fences = [...this.#held.values()].map(({ fence }) => fence);
    const rows = (await this.#clusterStore?.renew(this.self.id, fences)) ?? [];
    if (this.#problem) this.#patientUntil = performance.now() + GRACE_MS;
    this.#problem = null;
    this.#changelog.health.report('heartbeat', null);
    // While the database was away, nobody could renew.
    const isExcused = ({ subject, epoch, remainingMs }: LeaseRow): boolean =>
      remainingMs <= 0 && performance.now() < this.#patientUntil && this.#rows.get(subject)?.epoch === epoch;
    this.#rows = new Map(
      rows.map((row) => [row.subject, (isExcused(row) && this.#rows.get(row.subject)) || row]),
    );
    for (const { subject, epoch, ended } of fences)
      if (this.#rows.get(subject)?.epoch !== epoch) ended.abort(leaseLost());
    this.#news.emit('news');
  }

  reportOutage(problem: PortolanError): void {
    this.#problem = problem;
    this.#changelog.health.report('heartbeat', problem.message);
    this.#news.emit('news');
  }

  /** Resolves at the next heartbeat, or when the signal is aborted. */
  async waitForHeartbeat(signal: AbortSignal): Promise<void> {
    await once(this.#news, 'news', { signal }).catch(() => {});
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
  async #giveUp(fence: Fence): Promise<void> {
    if (fence.ended.signal.aborted) return;
    fence.ended.abort(leaseLost());
    await this.#clusterStore?.release(this.self.id, fence).catch(() => {});
  }
}
