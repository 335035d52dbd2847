import type { Logger } from 'pino';
import { required } from '../graph/refs.js';
import { badInput, PortolanError, type ErrorCode } from '../model/errors.js';
import { MAX_FORKS_AT_ONCE } from '../model/forks.js';
import { newId, parseId } from '../model/ids.js';
import { optionalText } from '../registry/registration.js';
import { newSnapshot } from './capture/capture.js';
import { buildPlan, buildPlanForDomains, syncNewResources, type SnapshotInput } from './capture/plan.js';
import { takeSnapshot } from './capture/take-snapshot.js';
import { findCurrentBoundaries } from './capture/targets.js';
import { checkNoOverlappingSandbox, closeSandbox } from './open-sandboxes.js';
import type { SnapshotContext } from './context.js';
import { planApply, type ApplyPlan } from './forks/apply-plan.js';
import {
  applyFork,
  directoryPairsOf,
  excludeOf,
  markRestoredOriginals,
  type OpenFork,
} from './forks/apply.js';
import { createForks } from './forks/create.js';
import { forkRuntimeOf } from './forks/plan.js';
import { checkNoOpenChild, discardedRecordsOf, removeFork } from './forks/remove.js';
import { checkStoredLocally } from './operations/lease-handover.js';
import { Maintenance } from './operations/maintenance.js';
import { Operations } from './operations/operations.js';
import { explainFailure, type Task } from './operations/task.js';
import { requireSnapshot, SnapshotQueries } from './queries.js';
import { isFork, type Domain, type Fork, type Operation, type Sandbox, type Snapshot } from './records.js';
import { runRestore } from './restore/restore.js';
import { parseSelection, type RestoreSelection } from './restore/selection.js';
import { containersOfSandbox } from './sandbox-containers.js';

export interface RestoreInput {
  readonly only?: readonly RestoreSelection[] | null;
  readonly force?: boolean | null;
}

export interface ApplyInput {
  readonly exclude?: readonly string[] | null;
  readonly force?: boolean | null;
}

const DONE = { status: 'succeeded', step: 'Done' } as const;

/** The snapshot and sandbox commands. With `wait`, a call returns when its operation ends, and throws its error. */
export class Sandboxes {
  readonly operations: Operations;
  readonly queries: SnapshotQueries;
  readonly #maintenance: Maintenance;

  constructor(
    readonly context: SnapshotContext,
    logger: Logger,
  ) {
    this.operations = new Operations(context, logger);
    this.queries = new SnapshotQueries(context, this.operations.reclaimer);
    this.#maintenance = new Maintenance(context, this.operations, logger);
  }

  async create(input: SnapshotInput, wait: boolean): Promise<Operation> {
    const plan = await buildPlan(this.context, input);
    const snapshot = newSnapshot(plan, {
      label: optionalText(input.label, 'label') ?? null,
      exclude: plan.exclude,
    });
    return this.#run(
      { snapshotId: snapshot.id, warnings: snapshot.warnings },
      snapshot.domains,
      wait,
      async (task) =>
        task.commit(
          DONE,
          await takeSnapshot(this.context, task, snapshot, { withMemory: input.memory ?? false }),
        ),
    );
  }

  restore(id: string, input: RestoreInput, wait: boolean): Promise<Operation> {
    return this.#restore(requireSnapshot(this.context, id, 'id'), input, wait, null);
  }

  async delete(id: string): Promise<Snapshot> {
    const { records } = this.context;
    const snapshot = requireSnapshot(this.context, id, 'id');
    const sandbox = records
      .all('sandbox')
      .find(({ state, baseId }) => state === 'open' && baseId === snapshot.id);
    if (sandbox)
      throw new PortolanError(
        'CONFLICT',
        `It is the base of the open sandbox ${sandbox.id}. Commit that, or roll it back.`,
      );
    const fork = records.openForkOf(snapshot.id);
    if (fork)
      throw new PortolanError('CONFLICT', `The open fork ${fork.id} came from it. Discard that first.`);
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

  async open(input: SnapshotInput, allowUncovered: boolean, wait: boolean): Promise<Operation> {
    const plan = await buildPlan(this.context, input);
    if (plan.gaps.length > 0 && !allowUncovered) {
      const message = `A rollback would not bring everything back. ${plan.gaps.map((gap) => gap.message).join(' ')} Or allow what is uncovered.`;
      throw new PortolanError('UNSUPPORTED', message, { warnings: plan.gaps });
    }
    const [sandboxId, label] = [newId(), optionalText(input.label, 'label') ?? null];
    const base = newSnapshot(plan, { label, sandboxId, exclude: plan.exclude });
    return this.#run(
      { snapshotId: base.id, sandboxId, warnings: plan.warnings },
      plan.domains,
      wait,
      async (task) => {
        checkNoOverlappingSandbox(this.context, plan.domains, null);
        const taken = await takeSnapshot(this.context, task, base, { withMemory: input.memory ?? false });
        const sandbox: Sandbox = {
          kind: 'sandbox',
          id: sandboxId,
          label,
          createdAt: taken.createdAt,
          state: 'open',
          baseId: base.id,
        };
        await task.commit(DONE, taken, sandbox);
      },
    );
  }

  async checkpoint(
    id: string,
    label: string | null | undefined,
    wait: boolean,
    memory?: boolean | null,
  ): Promise<Operation> {
    const { sandbox, base } = this.#requireOpenSandbox(id);
    await this.operations.reclaimer.reclaimFor(base.domains);
    await syncNewResources(this.context);
    const plan = await buildPlanForDomains(
      this.context,
      await findCurrentBoundaries(this.context, base),
      base.exclude ?? [],
    );
    const snapshot = newSnapshot(plan, {
      label: optionalText(label, 'label') ?? null,
      sandboxId: sandbox.id,
      exclude: plan.exclude,
    });
    return this.#run(
      { snapshotId: snapshot.id, sandboxId: sandbox.id, warnings: snapshot.warnings },
      [...base.domains, ...snapshot.domains],
      wait,
      async (task) => {
        this.#requireOpenSandbox(id);
        await task.commit(
          DONE,
          await takeSnapshot(this.context, task, snapshot, { withMemory: memory ?? base.hasMemory }),
        );
      },
    );
  }

  async commit(id: string, wait: boolean): Promise<Operation> {
    const { sandbox, base } = this.#requireOpenSandbox(id);
    return this.#run({ sandboxId: sandbox.id }, base.domains, wait, (task) =>
      task.commit(DONE, ...closeSandbox(this.context, this.#requireOpenSandbox(id).sandbox, 'committed')),
    );
  }

  async rollback(
    id: string,
    checkpointId: string | null | undefined,
    input: RestoreInput,
    wait: boolean,
  ): Promise<Operation> {
    const { sandbox, base } = this.#requireOpenSandbox(id);
    const target = checkpointId == null ? base : requireSnapshot(this.context, checkpointId, 'checkpoint');
    if (target.sandboxId !== sandbox.id)
      throw new PortolanError('NOT_FOUND', `The sandbox has no checkpoint ${target.id}.`);
    return this.#restore(target, input, wait, {
      sandbox,
      closes: checkpointId == null && input.only == null,
    });
  }

  async fork(id: string, count: number, label: string | null | undefined, wait: boolean): Promise<Operation> {
    if (count < 1) throw badInput('count', 'count must be at least 1.');
    if (count > MAX_FORKS_AT_ONCE)
      throw new PortolanError('LIMIT_EXCEEDED', `count can be at most ${MAX_FORKS_AT_ONCE}.`, {
        field: 'count',
      });
    const [snapshot, text] = [requireSnapshot(this.context, id, 'id'), optionalText(label, 'label') ?? null];
    await this.operations.reclaimer.reclaimFor(snapshot.domains);
    const forks = {
      runtimeId: forkRuntimeOf(this.context, snapshot),
      ids: Array.from({ length: count }, () => newId()),
    };
    return this.#run({ snapshotId: snapshot.id, forks }, snapshot.domains, wait, async (task) =>
      task.commit(
        DONE,
        ...(await createForks(this.context, task, requireSnapshot(this.context, id, 'id'), text)),
      ),
    );
  }

  async planApply(id: string, patterns: ApplyInput['exclude']): Promise<ApplyPlan> {
    const fork = this.#requireOpenFork(id);
    return this.queries.planApply(fork, excludeOf(fork, patterns));
  }

  async apply(id: string, input: ApplyInput, wait: boolean): Promise<Operation> {
    const fork = this.#requireOpenFork(id);
    const { sandbox, origin, base } = fork;
    const options = { force: input.force ?? false, exclude: excludeOf(fork, input.exclude) };
    directoryPairsOf(this.context, fork);
    return this.#run({ sandboxId: sandbox.id }, [...origin.domains, ...base.domains], wait, async (task) => {
      const present = this.#requireOpenFork(id);
      task.step('Comparing');
      const { restore } = await planApply(this.context, present, options.exclude);
      await (restore ? applyFork(this.context, task, present, options) : task.commit(DONE));
    });
  }

  /** Also for a fork that was committed or rolled back, whose containers are still there. */
  async discard(id: string, wait: boolean): Promise<Operation> {
    const { context } = this;
    const { id: sandboxId, baseId } = this.#requireFork(id);
    const domains = context.records.get('snapshot', baseId)?.domains ?? [];
    return this.#run({ sandboxId }, domains, wait, async (task) => {
      const sandbox = this.#requireFork(id);
      checkNoOpenChild(context, sandbox);
      const containers = containersOfSandbox(context.changelog.graph, context.records, sandbox);
      await task.commit({ step: 'Removing' }, ...discardedRecordsOf(context, sandbox));
      await removeFork(
        context,
        sandboxId,
        sandbox.fork.runtimeId,
        containers.flatMap(({ facts }) => facts.containerId ?? []),
      );
      await task.commit(DONE);
    });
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

  async #restore(
    snapshot: Snapshot,
    { only, force }: RestoreInput,
    wait: boolean,
    rollback: { readonly sandbox: Sandbox; readonly closes: boolean } | null,
  ): Promise<Operation> {
    const selection = parseSelection(snapshot, only);
    const sandboxId = rollback?.sandbox.id ?? null;
    return this.#run(
      { snapshotId: snapshot.id, sandboxId, warnings: snapshot.warnings },
      snapshot.domains,
      wait,
      async (task) => {
        if (sandboxId) this.#requireOpenSandbox(sandboxId);
        await markRestoredOriginals(this.context, snapshot);
        return runRestore(this.context, task, requireSnapshot(this.context, snapshot.id, 'id'), {
          selection,
          force: force ?? false,
          closes: rollback?.closes ? sandboxId : null,
        });
      },
    );
  }

  #requireSandbox(id: string): Sandbox {
    checkStoredLocally(this.context, parseId(id, 'id'));
    return required(this.context.records.get('sandbox', parseId(id, 'id')), 'sandbox', id);
  }

  #requireFork(id: string): Fork {
    const sandbox = this.#requireSandbox(id);
    if (!isFork(sandbox))
      throw new PortolanError('UNSUPPORTED', 'The sandbox is not a fork. Commit it, or roll it back.');
    if (sandbox.state === 'discarded')
      throw new PortolanError('CONFLICT', 'The sandbox was discarded already.');
    return sandbox;
  }

  #requireOpenFork(id: string): OpenFork {
    const [sandbox, { base }] = [this.#requireFork(id), this.#requireOpenSandbox(id)];
    return { sandbox, base, origin: requireSnapshot(this.context, sandbox.forkOf, 'id') };
  }

  #requireOpenSandbox(id: string): { sandbox: Sandbox; base: Snapshot } {
    const sandbox = this.#requireSandbox(id);
    if (sandbox.state !== 'open')
      throw new PortolanError('CONFLICT', `The sandbox was ${sandbox.state.replace('_', ' ')} already.`);
    return { sandbox, base: requireSnapshot(this.context, sandbox.baseId, 'id') };
  }
}
