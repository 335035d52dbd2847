// Limits the forks and the disk that a sandbox token's operations take.
import bytes from 'bytes';
import pLimit, { type LimitFunction } from 'p-limit';
import { PortolanError } from '../model/errors.js';
import type { SnapshotQueries } from '../snapshots/queries.js';
import type { Snapshot } from '../snapshots/records.js';
import type { SandboxScope } from './scope.js';

export interface QuotaSettings {
  readonly maxTokenForks: number;
  readonly maxTokenDisk: number;
}

export interface Demand {
  /** The snapshot to fork, and how many times. */
  readonly forks?: { readonly of: Snapshot; readonly count: number };
  /** A rollback also stores what it replaces, but is the way out of trouble, so it may go up to twice the limit. */
  readonly isRollback?: boolean;
}

export class Quotas {
  readonly #queues = new Map<string, LimitFunction>();

  constructor(
    readonly settings: QuotaSettings,
    readonly queries: SnapshotQueries,
  ) {}

  /** One sandbox's operations run in turn, so that each is checked against what the last has taken. */
  async run<T>(scope: SandboxScope, demand: Demand, work: () => Promise<T>): Promise<T> {
    const { sandboxId } = scope.token;
    const queue = this.#queues.get(sandboxId) ?? pLimit(1);
    this.#queues.set(sandboxId, queue);
    return queue(async () => {
      try {
        scope.update();
        await this.#check(scope, demand);
        return await work();
      } finally {
        if (queue.pendingCount === 0) this.#queues.delete(sandboxId);
      }
    });
  }

  async #check(scope: SandboxScope, { forks, isRollback }: Demand): Promise<void> {
    const { maxTokenForks, maxTokenDisk } = this.settings;
    const { catalog, token, context } = scope;
    const openForks = scope.openSandboxes.filter(({ id }) => id !== token.sandboxId);
    if (forks && openForks.length + forks.count > maxTokenForks)
      throw new PortolanError(
        'LIMIT_EXCEEDED',
        `A sandbox token may have ${maxTokenForks} forks, and has ${openForks.length}. The admin can discard one, or raise --max-token-forks.`,
      );

    const sizeOf = (snapshots: readonly Snapshot[]): number =>
      snapshots.reduce((sum, each) => sum + (each.sizeBytes ?? 0), 0);
    const forkBytes = await Promise.all(openForks.map((fork) => this.queries.readForkBytes(fork)));
    const copies = forkBytes.reduce(
      (sum: number, each) => sum + (each ?? 0),
      forks ? forks.count * sizeOf([forks.of]) : 0,
    );
    const baseId = catalog.get('sandbox', token.sandboxId)?.baseId;
    const added = catalog.readySnapshots().filter(({ id }) => id !== baseId);
    const limit = maxTokenDisk * (isRollback ? 2 : 1);
    // Snapshots share most of their content, but finding out how much takes a walk of the repository.
    if (copies + sizeOf(added) <= limit) return;
    const needed = copies + (await context.repository.readBytesOnlyIn(new Set(added.map(({ id }) => id))));
    if (needed > limit)
      throw new PortolanError(
        'LIMIT_EXCEEDED',
        `The sandbox's forks, checkpoints and undos would take ${bytes.format(needed)}, and a sandbox token may use ${bytes.format(maxTokenDisk)}. The admin can delete some, or raise --max-token-disk.`,
      );
  }
}
