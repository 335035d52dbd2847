import { LRUCache } from 'lru-cache';
import type { Logger } from 'pino';
import { required } from '../graph/refs.js';
import { PortolanError, type ErrorCode } from '../model/errors.js';
import { newId, parseId } from '../model/ids.js';
import { optionalText } from '../registry/registration.js';
import { newSnapshot, takeSnapshot } from './capture.js';
import { readDiff, type FileChange } from './diff.js';
import { anyOverlap, placesOf } from './affected-resources.js';
import { Operations } from './operations.js';
import { buildPlan, buildPlanForDomains, type SnapshotInput } from './plan.js';
import { checkStoredLocally } from './lease-handover.js';
import type { Domain, Operation, Sandbox, Snapshot } from './records.js';
import { Restore } from './restore.js';
import { explainFailure, type Task } from './task.js';
import { Maintenance } from './maintenance.js';
import type { SnapshotContext } from './context.js';

const DONE = { status: 'succeeded', step: 'Done' } as const;

/** The snapshot and sandbox commands. With `wait`, a call returns when its operation ends, and throws its error. */
export class Sandboxes {
  readonly operations: Operations;
  readonly #maintenance: Maintenance;
  /** Cached so that the later pages of a diff are consistent with the first. */
  readonly #diffs = new LRUCache<string, FileChange[]>({ max: 4, ttl: 5 * 60_000 });

  constructor(
    readonly context: SnapshotContext,
    logger: Logger,
  ) {
    this.operations = new Operations(context, logger);
    this.#maintenance = new Maintenance(context, this.operations, logger);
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
    const snapshot = this.#requireSnapshot(id, 'id');
    return this.#run(
      { snapshotId: snapshot.id, warnings: snapshot.warnings },
      snapshot.domains,
      wait,
      (task) => {
        this.#checkNoOverlappingSandbox(snapshot.domains, snapshot.sandboxId);
        return Restore.run(this.context, task, this.#requireSnapshot(id, 'id'), { force, closes: null });
      },
    );
  }

  async delete(id: string): Promise<Snapshot> {
    const { records } = this.context;
    const snapshot = this.#requireSnapshot(id, 'id');
    const sandbox = records
      .all('sandbox')
      .find(({ state, baseId }) => state === 'open' && baseId === snapshot.id);
    if (sandbox)
      throw new PortolanError(
        'CONFLICT',
        `It is the base of the open sandbox ${sandbox.id}. Commit that, or roll it back.`,
      );
    const dependent = records
      .all('operation')
      .find(
        (each) =>
          (each.status === 'running' || each.journal) && [each.snapshotId, each.undoId].includes(snapshot.id),
      );
    if (dependent)
      throw new PortolanError(
        'CONFLICT',
        `The operation ${dependent.id} needs it. Try again when that has ended.`,
      );
    // In memory first, so that no restore starts from it during the write.
    records.setInMemory({ ...snapshot, status: 'deleted' });
    await records.put({ ...snapshot, status: 'deleted' }).catch((error: unknown) => {
      records.setInMemory(snapshot);
      throw explainFailure(error) ?? error;
    });
    await this.#maintenance.sweep();
    return snapshot;
  }

  async diff(snapshot: Snapshot, isFirstPage: boolean): Promise<FileChange[]> {
    checkStoredLocally(this.context, snapshot.id);
    const cached = isFirstPage ? undefined : this.#diffs.get(snapshot.id);
    if (!cached) await this.operations.reclaimer.reclaimFor(snapshot.domains);
    const changes =
      cached ??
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
        this.#checkNoOverlappingSandbox(plan.domains, null);
        await task.commit(DONE, await takeSnapshot(this.context, task, base), sandbox);
      },
    );
  }

  async checkpoint(id: string, label: string | null | undefined, wait: boolean): Promise<Operation> {
    const { sandbox, base } = this.#requireOpenSandbox(id);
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
        this.#requireOpenSandbox(id);
        await task.commit(DONE, await takeSnapshot(this.context, task, snapshot));
      },
    );
  }

  async commit(id: string, wait: boolean): Promise<Operation> {
    const { sandbox, base } = this.#requireOpenSandbox(id);
    return this.#run({ sandboxId: sandbox.id }, base.domains, wait, (task) => {
      const obsolete = [base, ...this.checkpointsOf(this.#requireOpenSandbox(id).sandbox)].map(
        (each) => ({ ...each, status: 'deleted' }) as const,
      );
      return task.commit(DONE, { ...sandbox, state: 'committed' }, ...obsolete);
    });
  }

  async rollback(
    id: string,
    checkpointId: string | null | undefined,
    force: boolean,
    wait: boolean,
  ): Promise<Operation> {
    const { sandbox, base } = this.#requireOpenSandbox(id);
    const target = checkpointId == null ? base : this.#requireSnapshot(checkpointId, 'checkpoint');
    if (target.sandboxId !== sandbox.id)
      throw new PortolanError('NOT_FOUND', `The sandbox has no checkpoint ${target.id}.`);
    return this.#run(
      { snapshotId: target.id, sandboxId: sandbox.id, warnings: target.warnings },
      base.domains,
      wait,
      (task) => {
        this.#requireOpenSandbox(id);
        return Restore.run(this.context, task, this.#requireSnapshot(target.id, 'checkpoint'), {
          force,
          closes: checkpointId == null ? sandbox.id : null,
        });
      },
    );
  }

  checkpointsOf({ id, baseId }: Sandbox): Snapshot[] {
    return this.context.records.allServers
      .readySnapshots()
      .filter((each) => each.sandboxId === id && each.id !== baseId && !each.isUndo);
  }

  runMaintenance(signal: AbortSignal): Promise<void> {
    return this.#maintenance.runMaintenance(signal);
  }

  async #run(
    initial: Partial<Operation>,
    domains: readonly Domain[],
    wait: boolean,
    work: (task: Task) => Promise<void>,
  ): Promise<Operation> {
    const { id, done } = await this.operations.start(initial, domains, work);
    const swept = done.then(() => this.#maintenance.sweep());
    if (wait) await swept;
    const operation = required(this.context.records.get('operation', id), 'operation', id);
    if (wait && operation.error)
      throw new PortolanError(operation.error.code as ErrorCode, operation.error.message, {
        operationId: id,
      });
    return operation;
  }

  #requireSnapshot(id: string, field: string): Snapshot {
    checkStoredLocally(this.context, parseId(id, field));
    return required(this.context.records.readySnapshot(parseId(id, field)), 'snapshot', id);
  }

  #requireOpenSandbox(id: string): { sandbox: Sandbox; base: Snapshot } {
    checkStoredLocally(this.context, parseId(id, 'id'));
    const sandbox = required(this.context.records.get('sandbox', parseId(id, 'id')), 'sandbox', id);
    if (sandbox.state !== 'open')
      throw new PortolanError('CONFLICT', `The sandbox was ${sandbox.state.replace('_', ' ')} already.`);
    return { sandbox, base: this.#requireSnapshot(sandbox.baseId, 'id') };
  }

  #checkNoOverlappingSandbox(domains: readonly Domain[], ownSandboxId: string | null): void {
    const { context } = this;
    const overlapping = context.records.allServers
      .all('sandbox')
      .filter(({ id, state }) => state === 'open' && id !== ownSandboxId)
      .find(({ baseId }) =>
        anyOverlap(
          placesOf(context, context.records.allServers.get('snapshot', baseId)?.domains ?? []),
          placesOf(context, domains),
        ),
      );
    if (overlapping)
      throw new PortolanError(
        'CONFLICT',
        `The open sandbox ${overlapping.id} covers some of the same storage. Commit that, or roll it back.`,
        { sandboxId: overlapping.id },
      );
  }
}
