// Acquires and releases runtime leases. Only the holder of a runtime's lease writes its engine's readings.
import type { EngineIdentity } from '../engines/engine.js';
import { Draft } from '../changelog/draft.js';
import type { Changelog } from '../changelog/changelog.js';
import type { Edit } from '../changelog/plan-log-entries.js';
import { newId } from '../model/ids.js';
import { isA, type Runtime } from '../model/resource.js';
import type { Cluster } from '../cluster/cluster.js';
import type { Lease } from '../cluster/leases.js';
import { runtimeLeaseKey } from '../cluster/lease-keys.js';
import { storeEngineIdentity, findRuntime, type RuntimeLocation } from './runtime-rows.js';

/** After this long, a standby reconnects to check which engine is at its endpoint. */
const STANDBY_MS = 30_000;

export interface LeaseContext {
  readonly changelog: Changelog;
  readonly cluster: Cluster;
}

export interface LeasedRuntime {
  readonly runtimeId: string;
  readonly lease: Lease;
  /** Its engine has never answered before. */
  readonly isNew: boolean;
  /** No other server has watched it since this one did. */
  readonly wasLastWatchedHere: boolean;
}

/** One endpoint watcher's lease. It survives a dropped connection that is re-established at once. */
export class RuntimeLease {
  readonly #context: LeaseContext;
  #held: Pick<LeasedRuntime, 'runtimeId' | 'lease'> | undefined;
  #standbyRuntimeId: string | undefined;

  constructor(
    context: LeaseContext,
    readonly location: RuntimeLocation,
  ) {
    this.#context = context;
  }

  /** The runtime that this watcher reaches, and another server holds. */
  get standbyRuntimeId(): string | undefined {
    return this.#standbyRuntimeId;
  }

  get wasLost(): boolean {
    return this.#held?.lease.ended.signal.aborted ?? false;
  }

  /** Acquires the lease and stores the engine's identity. Null if another server holds it or it may not be created. */
  async acquire(identity: EngineIdentity, mayCreate: boolean): Promise<LeasedRuntime | null> {
    const {
      changelog,
      cluster: { leases },
    } = this.#context;
    for (;;) {
      const runtimeId =
        findRuntime(changelog.graph, this.location, identity)?.id ?? (mayCreate ? newId() : undefined);
      if (this.wasLost || this.#held?.runtimeId !== runtimeId) await this.release();
      const lease = this.#held?.lease ?? (runtimeId && (await leases.acquire(runtimeLeaseKey(runtimeId))));
      this.#standbyRuntimeId = lease ? undefined : runtimeId;
      if (!runtimeId || !lease) return null;
      this.#held = { runtimeId, lease };
      const wasKnown = changelog.graph.get(runtimeId) !== undefined;
      const adopted = await changelog.write(
        (draft) => {
          // Another server may have just connected to the same engine.
          const found = findRuntime(draft, this.location, identity);
          const isStillValid = found ? found.id === runtimeId : !wasKnown && mayCreate;
          return isStillValid && storeEngineIdentity(draft, this.location, identity, runtimeId);
        },
        { fence: lease },
      );
      if (adopted) return { ...adopted, runtimeId, lease };
    }
  }

  /** Waits until the lease may be free. `onSynced` is called once the holder has read the engine. */
  async standBy(onSynced: () => void, signal: AbortSignal): Promise<void> {
    const {
      changelog,
      cluster: { leases },
    } = this.#context;
    const [runtimeId = '', until] = [this.#standbyRuntimeId, performance.now() + STANDBY_MS];
    while (!signal.aborted && leases.otherHolderOf(runtimeLeaseKey(runtimeId))) {
      const runtime = changelog.graph.get(runtimeId);
      if (isA(runtime, 'container-runtime') && runtime.facts.connection !== 'syncing') {
        onSynced();
        if (performance.now() > until) return;
      }
      await leases.waitForHeartbeat(signal);
    }
  }

  async release(): Promise<void> {
    const held = this.#held;
    this.#held = this.#standbyRuntimeId = undefined;
    await held?.lease.release();
  }
}

/** Whether this server may mark a runtime unreachable: it watched it last, or the server that did is gone. */
export function isResponsibleFor({ leases }: Cluster, { facts: { vantage } }: Runtime): boolean {
  return vantage.serverId === leases.self.id || leases.isGone(vantage.serverId);
}

/** Changes a runtime's row under its lease, unless another server holds that. */
export async function writeUnlessLeasedElsewhere(
  { changelog, cluster: { leases } }: LeaseContext,
  runtimeId: string,
  change: (draft: Draft, runtime: Runtime) => unknown,
): Promise<void> {
  const edit: Edit<void> = (draft) => {
    const runtime = draft.get(runtimeId);
    if (isA(runtime, 'container-runtime')) change(draft, runtime);
  };
  // Acquiring a lease notifies every server, so skip it if the edit changes nothing.
  const dryRun = new Draft(changelog.graph, new Date().toISOString());
  edit(dryRun);
  const lease = dryRun.changes().length > 0 && (await leases.acquire(runtimeLeaseKey(runtimeId)));
  if (lease) await changelog.write(edit, { fence: lease }).finally(() => lease.release());
}
