// Only the holder of a runtime's lease writes what its engine says.
import type { EngineIdentity } from '../engines/engine.js';
import { Draft } from '../changelog/draft.js';
import type { Changelog } from '../changelog/changelog.js';
import type { Edit } from '../changelog/write-plan.js';
import { newId } from '../model/ids.js';
import { isA, type Runtime } from '../model/resource.js';
import type { Cluster } from '../cluster/cluster.js';
import type { Lease } from '../cluster/leases.js';
import { runtimeLeaseKey } from '../cluster/lease-keys.js';
import { adoptRuntime, findRuntime, type RuntimeLocation } from './runtime-rows.js';

/** After this a standby asks its endpoint again which engine it leads to. */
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
  readonly wasOurs: boolean;
}

/** One watcher's lease. It outlasts a connection that is cut and made again at once. */
export class RuntimeLease {
  readonly #context: LeaseContext;
  #held: Pick<LeasedRuntime, 'runtimeId' | 'lease'> | undefined;
  #standsByFor: string | undefined;

  constructor(
    context: LeaseContext,
    readonly location: RuntimeLocation,
  ) {
    this.#context = context;
  }

  /** The runtime that this watcher reaches, and another server holds. */
  get standsByFor(): string | undefined {
    return this.#standsByFor;
  }

  get wasTaken(): boolean {
    return this.#held?.lease.ended.signal.aborted ?? false;
  }

  /** Takes the lease on an engine's runtime, and writes who it is. Null where it is another's, or is not to be made. */
  async acquire(identity: EngineIdentity, mayCreate: boolean): Promise<LeasedRuntime | null> {
    const {
      changelog,
      cluster: { leases },
    } = this.#context;
    for (;;) {
      const runtimeId =
        findRuntime(changelog.graph, this.location, identity)?.id ?? (mayCreate ? newId() : undefined);
      if (this.wasTaken || this.#held?.runtimeId !== runtimeId) await this.release();
      const lease = this.#held?.lease ?? (runtimeId && (await leases.acquire(runtimeLeaseKey(runtimeId))));
      this.#standsByFor = lease ? undefined : runtimeId;
      if (!runtimeId || !lease) return null;
      this.#held = { runtimeId, lease };
      const wasKnown = changelog.graph.get(runtimeId) !== undefined;
      const adopted = await changelog.write(
        (draft) => {
          // Another server may have met the same engine a moment sooner.
          const found = findRuntime(draft, this.location, identity);
          const isStillRight = found ? found.id === runtimeId : !wasKnown && mayCreate;
          return isStillRight && adoptRuntime(draft, this.location, identity, runtimeId);
        },
        { fence: lease },
      );
      if (adopted) return { ...adopted, runtimeId, lease };
    }
  }

  /** Returns when the lease may be had. `onSettled` is called once the holder has read the engine. */
  async standBy(onSettled: () => void, signal: AbortSignal): Promise<void> {
    const {
      changelog,
      cluster: { leases },
    } = this.#context;
    const [runtimeId = '', until] = [this.#standsByFor, performance.now() + STANDBY_MS];
    while (!signal.aborted && leases.otherHolderOf(runtimeLeaseKey(runtimeId))) {
      const runtime = changelog.graph.get(runtimeId);
      if (isA(runtime, 'container-runtime') && runtime.facts.connection !== 'syncing') {
        onSettled();
        if (performance.now() > until) return;
      }
      await leases.waitForHeartbeat(signal);
    }
  }

  async release(): Promise<void> {
    const held = this.#held;
    this.#held = this.#standsByFor = undefined;
    await held?.lease.release();
  }
}

/** Whether it is for this server to say that a runtime is not watched: it last watched it, or the one that did is gone. */
export function isResponsibleFor({ leases }: Cluster, { facts: { vantage } }: Runtime): boolean {
  return vantage.serverId === leases.self.id || leases.isGone(vantage.serverId);
}

/** Changes a runtime's row under its lease, unless another server holds that. */
export async function writeUnlessHeld(
  { changelog, cluster: { leases } }: LeaseContext,
  runtimeId: string,
  change: (draft: Draft, runtime: Runtime) => unknown,
): Promise<void> {
  const edit: Edit<void> = (draft) => {
    const runtime = draft.get(runtimeId);
    if (isA(runtime, 'container-runtime')) change(draft, runtime);
  };
  // Taking a lease wakes every server, so it is not done for nothing.
  const trial = new Draft(changelog.graph, new Date().toISOString());
  edit(trial);
  const lease = trial.changes().length > 0 && (await leases.acquire(runtimeLeaseKey(runtimeId)));
  if (lease) await changelog.write(edit, { fence: lease }).finally(() => lease.release());
}
