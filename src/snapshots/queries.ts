// The questions about snapshots that read the repository or an engine, and change neither.
import { required } from '../graph/refs.js';
import { badInput } from '../model/errors.js';
import { parseId } from '../model/ids.js';
import { withWorkers } from './access/workers.js';
import type { SnapshotContext } from './context.js';
import { Diffs, type Diff } from './diff/diffs.js';
import { planApply, type ApplyPlan } from './forks/apply-plan.js';
import type { OpenFork } from './forks/apply.js';
import { readForkBytes } from './forks/disk-usage.js';
import { locatePath, type Location } from './locate.js';
import { checkStoredLocally, type LeaseReclaimer } from './operations/lease-handover.js';
import { explainFailure } from './operations/task.js';
import { QueryQueue } from './query-queue.js';
import { isStoredByEngine, type Domain, type Sandbox, type Snapshot } from './records.js';
import { verifySnapshots, type SnapshotCheck } from './repository/verify.js';
import { planRestore, type RestorePlan } from './restore/plan.js';
import { parseSelectedPath, parseSelection, type RestoreSelection } from './restore/selection.js';
import { parsePatterns } from './trees/patterns.js';

export interface DiffInput {
  readonly to?: string | null;
  readonly boundaryId?: string | null;
  readonly include?: readonly string[] | null;
  readonly exclude?: readonly string[] | null;
}

export function requireSnapshot(context: SnapshotContext, id: string, field: string): Snapshot {
  checkStoredLocally(context, parseId(id, field));
  return required(context.records.readySnapshot(parseId(id, field)), 'snapshot', id);
}

function requireDomain({ domains }: Snapshot, boundaryId: string): Domain {
  const id = parseId(boundaryId, 'boundaryId');
  const domain = domains.find((each) => each.boundaryId === id);
  if (domain) return domain;
  throw badInput('boundaryId', `The snapshot has no domain ${id}.`);
}

export function throwExplained(error: unknown): never {
  throw explainFailure(error) ?? error;
}

export class SnapshotQueries {
  readonly #queue = new QueryQueue();
  /** A slow diff must not hold up a restore. */
  readonly #plans = new QueryQueue();
  readonly #diffs: Diffs;

  constructor(
    readonly context: SnapshotContext,
    readonly reclaimer: LeaseReclaimer,
  ) {
    this.#diffs = new Diffs(context, this.#queue);
  }

  async diff(snapshot: Snapshot, input: DiffInput, isFirstPage: boolean): Promise<Diff> {
    checkStoredLocally(this.context, snapshot.id);
    const boundaryId = input.boundaryId == null ? null : requireDomain(snapshot, input.boundaryId).boundaryId;
    const request = {
      snapshot,
      to: input.to == null ? null : requireSnapshot(this.context, input.to, 'to'),
      boundaryId,
      include: parsePatterns(input.include, 'include'),
      exclude: parsePatterns(input.exclude, 'exclude'),
    };
    const recent = isFirstPage ? undefined : this.#diffs.findRecent(request);
    if (recent) return recent;
    await this.reclaimer.reclaimFor(snapshot.domains);
    return this.#diffs.read(request).catch(throwExplained);
  }

  async locate(snapshot: Snapshot, boundaryId: string, path: string): Promise<Location[]> {
    const [domain, parsed] = [requireDomain(snapshot, boundaryId), parseSelectedPath(path, 'path')];
    if (domain.kind === 'container') {
      checkStoredLocally(this.context, snapshot.id);
      await this.reclaimer.reclaimFor([domain]);
    }
    return withWorkers(this.context, (workers) => locatePath(workers, snapshot, domain, parsed)).catch(
      throwExplained,
    );
  }

  async planRestore(
    snapshot: Snapshot,
    only: readonly RestoreSelection[] | null | undefined,
  ): Promise<RestorePlan> {
    checkStoredLocally(this.context, snapshot.id);
    const selection = parseSelection(snapshot, only);
    await this.reclaimer.reclaimFor(snapshot.domains);
    const plan = (): Promise<RestorePlan> =>
      withWorkers(this.context, (workers) => planRestore(workers, snapshot, selection));
    return this.#plans.run(['plan', snapshot.id, only], plan).catch(throwExplained);
  }

  async planApply(fork: OpenFork, exclude: readonly string[]): Promise<ApplyPlan> {
    await this.reclaimer.reclaimFor([...fork.origin.domains, ...fork.base.domains]);
    return this.#queue
      .run(['apply', fork.sandbox.id, exclude], () => planApply(this.context, fork, exclude))
      .catch(throwExplained);
  }

  /** Null for a sandbox that is no fork, or that another server stores. */
  async readForkBytes(sandbox: Sandbox): Promise<number | null> {
    if (!sandbox.fork || this.context.records.ownerOf(sandbox.id) !== undefined) return null;
    return this.#queue
      .run(['disk', sandbox.id], () => readForkBytes(this.context, sandbox))
      .catch(throwExplained);
  }

  /** Null for one that another server stores, or of which an engine stores a part. */
  async readOwnBytes({ id, domains }: Snapshot): Promise<number | null> {
    const { records, repository } = this.context;
    if (records.ownerOf(id) !== undefined || domains.some(isStoredByEngine)) return null;
    const key = [repository.pruneCount, ...records.readySnapshots().map((each) => each.id)].join();
    const sizes = await repository.readOwnBytes(key).catch(() => null);
    return sizes && (sizes.get(id) ?? 0);
  }

  /** Without `ids`, all of this server's. */
  verify(ids: readonly string[] | null | undefined): Promise<SnapshotCheck[]> {
    const snapshots =
      ids?.map((id) => requireSnapshot(this.context, id, 'ids')) ?? this.context.records.readySnapshots();
    return this.#queue.run(['verify', snapshots.map(({ id }) => id)], () =>
      verifySnapshots(this.context, [...new Set(snapshots)]),
    );
  }
}
