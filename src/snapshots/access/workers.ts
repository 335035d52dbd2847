import type { OverlayMount } from '../../engines/snapshot-driver.js';
import type { SnapshotContext } from '../context.js';
import type { PackWriter } from '../repository/pack-writer.js';
import { startHelperWorker } from './start-helper-worker.js';
import { findLocalProc, type Route } from './sources.js';
import { WorkerClient } from './worker-client.js';

/** A tree's place in a worker. The worker starts when it is first needed, for all the trees that wait for one of its kind. */
export interface Slot {
  readonly index: number;
  readonly isHelper: boolean;
  /** For a worker that is not in a helper. */
  readonly path: string | undefined;
  connect(): Promise<WorkerClient>;
}

interface Group {
  readonly runtimeId: string | null;
  readonly hasDefaultUsers: boolean;
  readonly routes: Route[];
  client?: Promise<WorkerClient>;
}

/** The workers of one operation. Starting a helper container takes long, so trees share one where they can. */
export class Workers {
  readonly #groups: Group[] = [];

  constructor(
    readonly context: SnapshotContext,
    readonly blobs: PackWriter,
  ) {}

  reserve(route: Route): Slot {
    const hasDefaultUsers = 'mount' in route && route.hasDefaultUsers;
    const group = this.#findGroup(
      route.runtimeId,
      hasDefaultUsers,
      ({ client }) => !client || route.runtimeId === null,
    );
    // A child process takes trees at any time, so it can start while the others are looked up. Its failure shows at its first use.
    if (route.runtimeId === null) this.#connect(group).catch(() => {});
    return {
      index: group.routes.push(route) - 1,
      isHelper: route.runtimeId !== null,
      path: 'path' in route ? route.path : undefined,
      connect: () => this.#connect(group),
    };
  }

  /** The overlay mounts on an engine's host. */
  async listMounts(runtimeId: string): Promise<OverlayMount[]> {
    const procPath = await findLocalProc(this.context, runtimeId);
    const client = await this.#connect(this.#findGroup(procPath ? null : runtimeId, false, () => true));
    return (await client.call('listMounts', { procPath: procPath ?? '/proc' })).result;
  }

  async stop(): Promise<void> {
    const stopGroup = async ({ runtimeId, client }: Group): Promise<void> => {
      if (client)
        await (runtimeId ? (await client).process.stop() : this.context.spareWorker.giveBack(await client));
    };
    await Promise.allSettled(this.#groups.splice(0).map(stopGroup));
  }

  #findGroup(runtimeId: string | null, hasDefaultUsers: boolean, fits: (group: Group) => boolean): Group {
    const found = this.#groups.find(
      (group) => group.runtimeId === runtimeId && group.hasDefaultUsers === hasDefaultUsers && fits(group),
    );
    const group = found ?? { runtimeId, hasDefaultUsers, routes: [] };
    if (!found) this.#groups.push(group);
    return group;
  }

  #connect(group: Group): Promise<WorkerClient> {
    const { runtimeId, routes, hasDefaultUsers } = group;
    const start = async (): Promise<WorkerClient> => {
      if (!runtimeId) return this.context.spareWorker.take(this.blobs);
      const mounts = routes.flatMap((route) => ('mount' in route ? route.mount : []));
      return new WorkerClient(
        await startHelperWorker(this.context, runtimeId, mounts, hasDefaultUsers),
        this.blobs,
      );
    };
    return (group.client ??= start());
  }
}

/** Runs `work` with the repository open, and ends its workers afterwards. */
export function withWorkers<T>(context: SnapshotContext, work: (workers: Workers) => Promise<T>): Promise<T> {
  return context.repository.use(async (blobs) => {
    const workers = new Workers(context, blobs);
    try {
      return await work(workers);
    } finally {
      await workers.stop();
    }
  });
}
