import { LRUCache } from 'lru-cache';
import type { Logger } from 'pino';
import { required } from '../graph/refs.js';
import { PortolanError, type ErrorCode } from '../model/errors.js';
import { newId, parseId } from '../model/ids.js';
import { optionalText } from '../registry/registration.js';
import { newSnapshot, takeSnapshot } from './capture.js';
import { readDiff, type FileChange } from './diff.js';
import { anyOverlap, placesOf } from './footprint.js';
import { Operations } from './operations.js';
import { buildPlan, buildPlanForDomains, type SnapshotInput } from './plan.js';
import { checkIsHere } from './lease-handover.js';
import type { Domain, Operation, Sandbox, Snapshot } from './records.js';
import { Restore } from './restore.js';
import { explainFailure, type Task } from './task.js';
import { Maintenance } from './maintenance.js';
import type { SnapshotContext } from './context.js';

const DONE = { status: 'succeeded', step: 'Done' } as const;

/** What users can do with snapshots and sandboxes. With `wait`, a call ends when its operation does, and throws its error. */
export class Sandboxes {
  readonly operations: Operations;
  readonly #upkeep: Maintenance;
  /** So that the later pages of a diff are of the same moment as the first. */
  readonly #diffs = new LRUCache<string, FileChange[]>({ max: 4, ttl: 5 * 60_000 });

  constructor(
    readonly context: SnapshotContext,
    logger: Logger,
  ) {
    this.operations = new Operations(context, logger);
    this.#upkeep = new Maintenance(context, this.operations, logger);
  }

  async create(input: SnapshotInput, wait: boolean): Promise<Operation> {
    const snapshot = newSnapshot(await buildPlan(this.context, input), {
      label: optionalText(input.label, 'label') ?? null,
    });
    return this.#run(
      { snapshotId: snapshot.id, warnings: snapshot.warnings },
      snapshot.domains,
      wait,
      async (task) => task.commit(DONE, await takeSnapshot(this.context, task, snapshot)),
    );
  }

  async restore(id: string, force: boolean, wait: boolean): Promise<Operation> {
    const snapshot = this.#snapshot(id, 'id');
    return this.#run(
      { snapshotId: snapshot.id, warnings: snapshot.warnings },
      snapshot.domains,
      wait,
      (task) => {
        this.#checkUnclaimed(snapshot.domains, snapshot.sandboxId);
        return Restore.run(this.context, task, this.#snapshot(id, 'id'), { force, closes: null });
      },
    );
  }

  async delete(id: string): Promise<Snapshot> {
    const { records } = this.context;
    const snapshot = this.#snapshot(id, 'id');
    const sandbox = records
      .all('sandbox')
      .find(({ state, baseId }) => state === 'open' && baseId === snapshot.id);
    if (sandbox)
      throw new PortolanError(
        'CONFLICT',
        `It is the base of the open sandbox ${sandbox.id}. Commit that, or roll it back.`,
      );
    const user = records
      .all('operation')
      .find(
        (each) =>
          (each.status === 'running' || each.journal) && [each.snapshotId, each.undoId].includes(snapshot.id),
      );
    if (user)
      throw new PortolanError(
        'CONFLICT',
        `The operation ${user.id} needs it. Try again when that has ended.`,
      );
    // At once, so that no restore begins from it meanwhile.
    records.show({ ...snapshot, status: 'deleted' });
    await records.put({ ...snapshot, status: 'deleted' }).catch((error: unknown) => {
      records.show(snapshot);
      throw explainFailure(error) ?? error;
    });
    await this.#upkeep.sweep();
    return snapshot;
  }

  async diff(snapshot: Snapshot, isFirstPage: boolean): Promise<FileChange[]> {
    checkIsHere(this.context, snapshot.id);
    const known = isFirstPage ? undefined : this.#diffs.get(snapshot.id);
    if (!known) await this.operations.reclaimer.reclaimFor(snapshot.domains);
    const changes =
      known ??
      (await readDiff(this.context, snapshot).catch((error: unknown) => {
        throw explainFailure(error) ?? error;
      }));
    this.#diffs.set(snapshot.id, changes);
    return changes;
  }

  async open(input: SnapshotInput, allowUncovered: boolean, wait: boolean): Promise<Operation> {
    const plan = await buildPlan(this.context, input);
    if (plan.gaps.length > 0 && !allowUncovered) {
      const message = `A rollback would not bring everything back. ${plan.gaps.map((gap) => gap.message).join(' ')} Or allow what is uncovered.`;
      throw new PortolanError('UNSUPPORTED', message, { warnings: plan.gaps });
    }
    const [sandboxId, label] = [newId(), optionalText(input.label, 'label') ?? null];
    const base = newSnapshot(plan, { label, sandboxId });
    const sandbox: Sandbox = {
      kind: 'sandbox',
      id: sandboxId,
      label,
      createdAt: base.createdAt,
      state: 'open',
      baseId: base.id,
    };
    return this.#run(
      { snapshotId: base.id, sandboxId, warnings: plan.warnings },
      plan.domains,
      wait,
      async (task) => {
        this.#checkUnclaimed(plan.domains, null);
        await task.commit(DONE, await takeSnapshot(this.context, task, base), sandbox);
      },
    );
  }

  async checkpoint(id: string, label: string | null | undefined, wait: boolean): Promise<Operation> {
    const { sandbox, base } = this.#open(id);
    await this.operations.reclaimer.reclaimFor(base.domains);
    const boundaries = base.domains.map(({ boundaryId, title, kind }) =>
      required(this.context.changelog.graph.get(boundaryId), kind === 'none' ? 'resource' : kind, title),
    );
    const snapshot = newSnapshot(await buildPlanForDomains(this.context, boundaries), {
      label: optionalText(label, 'label') ?? null,
      sandboxId: sandbox.id,
    });
    return this.#run(
      { snapshotId: snapshot.id, sandboxId: sandbox.id, warnings: snapshot.warnings },
      base.domains,
      wait,
      async (task) => {
        this.#open(id);
        await task.commit(DONE, await takeSnapshot(this.context, task, snapshot));
      },
    );
  }

  async commit(id: string, wait: boolean): Promise<Operation> {
    const { sandbox, base } = this.#open(id);
    return this.#run({ sandboxId: sandbox.id }, base.domains, wait, (task) => {
      const spent = [base, ...this.checkpointsOf(this.#open(id).sandbox)].map(
        (each) => ({ ...each, status: 'deleted' }) as const,
      );
      return task.commit(DONE, { ...sandbox, state: 'committed' }, ...spent);
    });
  }

  async rollback(
    id: string,
    checkpointId: string | null | undefined,
    force: boolean,
    wait: boolean,
  ): Promise<Operation> {
    const { sandbox, base } = this.#open(id);
    const target = checkpointId == null ? base : this.#snapshot(checkpointId, 'checkpoint');
    if (target.sandboxId !== sandbox.id)
      throw new PortolanError('NOT_FOUND', `The sandbox has no checkpoint ${target.id}.`);
    return this.#run(
      { snapshotId: target.id, sandboxId: sandbox.id, warnings: target.warnings },
      base.domains,
      wait,
      (task) => {
        this.#open(id);
        return Restore.run(this.context, task, this.#snapshot(target.id, 'checkpoint'), {
          force,
          closes: checkpointId == null ? sandbox.id : null,
        });
      },
    );
  }

  checkpointsOf({ id, baseId }: Sandbox): Snapshot[] {
    return this.context.records.everywhere
      .readySnapshots()
      .filter((each) => each.sandboxId === id && each.id !== baseId && !each.isUndo);
  }

  tend(signal: AbortSignal): Promise<void> {
    return this.#upkeep.tend(signal);
  }

  async #run(
    about: Partial<Operation>,
    domains: readonly Domain[],
    wait: boolean,
    work: (task: Task) => Promise<void>,
  ): Promise<Operation> {
    const { id, done } = await this.operations.start(about, domains, work);
    const swept = done.then(() => this.#upkeep.sweep());
    if (wait) await swept;
    const operation = required(this.context.records.get('operation', id), 'operation', id);
    if (wait && operation.error)
      throw new PortolanError(operation.error.code as ErrorCode, operation.error.message, {
        operationId: id,
      });
    return operation;
  }

  #snapshot(id: string, field: string): Snapshot {
    checkIsHere(this.context, parseId(id, field));
    return required(this.context.records.readySnapshot(parseId(id, field)), 'snapshot', id);
  }

  #open(id: string): { sandbox: Sandbox; base: Snapshot } {
    checkIsHere(this.context, parseId(id, 'id'));
    const sandbox = required(this.context.records.get('sandbox', parseId(id, 'id')), 'sandbox', id);
    if (sandbox.state !== 'open')
      throw new PortolanError('CONFLICT', `The sandbox was ${sandbox.state.replace('_', ' ')} already.`);
    return { sandbox, base: this.#snapshot(sandbox.baseId, 'id') };
  }

  #checkUnclaimed(domains: readonly Domain[], ownSandboxId: string | null): void {
    const { context } = this;
    const holder = context.records.everywhere
      .all('sandbox')
      .filter(({ id, state }) => state === 'open' && id !== ownSandboxId)
      .find(({ baseId }) =>
        anyOverlap(
          placesOf(context, context.records.everywhere.get('snapshot', baseId)?.domains ?? []),
          placesOf(context, domains),
        ),
      );
    if (holder)
      throw new PortolanError(
        'CONFLICT',
        `The open sandbox ${holder.id} covers some of the same storage. Commit that, or roll it back.`,
        { sandboxId: holder.id },
      );
  }
}
