// Only the holder of a runtime's lease writes what its engine says.
import type { EngineIdentity } from '../engines/engine.js';
import { Draft } from '../ledger/draft.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Edit } from '../ledger/plan.js';
import { newId } from '../model/ids.js';
import { isA, type Runtime } from '../model/resource.js';
import type { Lease, Peers } from '../peers/peers.js';
import { runtimeSubject } from '../peers/subjects.js';
import { adoptRuntime, findRuntime, type Whereabouts } from './runtime-rows.js';

/** After this a standby asks its endpoint again which engine it leads to. */
const STANDBY_MS = 30_000;

export interface Company {
  readonly ledger: Ledger;
  readonly peers: Peers;
}

export interface Holding {
  readonly runtimeId: string;
  readonly lease: Lease;
  /** Its engine has never answered before. */
  readonly isNew: boolean;
  /** No other server has watched it since this one did. */
  readonly wasOurs: boolean;
}

/** One watcher's lease. It outlasts a connection that is cut and made again at once. */
export class Tenancy {
  readonly #company: Company;
  #held: Pick<Holding, 'runtimeId' | 'lease'> | undefined;
  #standsByFor: string | undefined;

  constructor(
    company: Company,
    readonly whereabouts: Whereabouts,
  ) {
    this.#company = company;
  }

  /** The runtime that this watcher reaches, and another server holds. */
  get standsByFor(): string | undefined {
    return this.#standsByFor;
  }

  get wasTaken(): boolean {
    return this.#held?.lease.ended.signal.aborted ?? false;
  }

  /** Takes the lease on an engine's runtime, and writes who it is. Null where it is another's, or is not to be made. */
  async secure(identity: EngineIdentity, mayCreate: boolean): Promise<Holding | null> {
    const { ledger, peers } = this.#company;
    for (;;) {
      const runtimeId =
        findRuntime(ledger.graph, this.whereabouts, identity)?.id ?? (mayCreate ? newId() : undefined);
      if (this.wasTaken || this.#held?.runtimeId !== runtimeId) await this.release();
      const lease = this.#held?.lease ?? (runtimeId && (await peers.take(runtimeSubject(runtimeId))));
      this.#standsByFor = lease ? undefined : runtimeId;
      if (!runtimeId || !lease) return null;
      this.#held = { runtimeId, lease };
      const wasKnown = ledger.graph.get(runtimeId) !== undefined;
      const adopted = await ledger.write(
        (draft) => {
          // Another server may have met the same engine a moment sooner.
          const found = findRuntime(draft, this.whereabouts, identity);
          const isStillRight = found ? found.id === runtimeId : !wasKnown && mayCreate;
          return isStillRight && adoptRuntime(draft, this.whereabouts, identity, runtimeId);
        },
        { fence: lease },
      );
      if (adopted) return { ...adopted, runtimeId, lease };
    }
  }

  /** Returns when the lease may be had. `onSettled` is called once the holder has read the engine. */
  async standBy(onSettled: () => void, signal: AbortSignal): Promise<void> {
    const { ledger, peers } = this.#company;
    const [runtimeId = '', until] = [this.#standsByFor, performance.now() + STANDBY_MS];
    while (!signal.aborted && peers.elsewhere(runtimeSubject(runtimeId))) {
      const runtime = ledger.graph.get(runtimeId);
      if (isA(runtime, 'container-runtime') && runtime.facts.connection !== 'syncing') {
        onSettled();
        if (performance.now() > until) return;
      }
      await peers.nextNews(signal);
    }
  }

  async release(): Promise<void> {
    const held = this.#held;
    this.#held = this.#standsByFor = undefined;
    await held?.lease.release();
  }
}

/** Whether it is for this server to say that a runtime is not watched: it last watched it, or the one that did is gone. */
export function isSteward(peers: Peers, { facts: { vantage } }: Runtime): boolean {
  return vantage.serverId === peers.self.id || peers.isGone(vantage.serverId);
}

/** Changes a runtime's row under its lease, unless another server holds that. */
export async function writeUnlessHeld(
  { ledger, peers }: Company,
  runtimeId: string,
  change: (draft: Draft, runtime: Runtime) => unknown,
): Promise<void> {
  const edit: Edit<void> = (draft) => {
    const runtime = draft.get(runtimeId);
    if (isA(runtime, 'container-runtime')) change(draft, runtime);
  };
  // Taking a lease wakes every server, so it is not done for nothing.
  const trial = new Draft(ledger.graph, new Date().toISOString());
  edit(trial);
  const lease = trial.changes().length > 0 && (await peers.take(runtimeSubject(runtimeId)));
  if (lease) await ledger.write(edit, { fence: lease }).finally(() => lease.release());
}
