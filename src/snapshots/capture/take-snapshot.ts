// Takes a snapshot of one moment, by pausing every container that could write.
import { isSameContainer } from '../../engines/snapshot-driver.js';
import { PortolanError } from '../../model/errors.js';
import { withWorkers } from '../access/workers.js';
import { findActiveUsers, interruptionOf, requireCurrentConfig } from '../container-configs.js';
import { snapshotDriverOf, type SnapshotContext } from '../context.js';
import { removeMemoryImages, resumeProcesses } from '../memory.js';
import type { Task } from '../operations/task.js';
import { isContainer, type Interrupted, type Snapshot, type Warning } from '../records.js';
import type { Owners } from '../repository/manifests.js';
import { settleAll } from '../settle.js';
import { Capture, type Configs } from './capture.js';
import { MemoryCapture } from './memory-capture.js';

export interface SnapshotOptions {
  readonly withMemory?: boolean;
  /** As for `Capture.copyAll`. */
  readonly owners?: ReadonlyMap<string, Owners | undefined>;
}

/** The caller stores the returned snapshot as ready. */
export function takeSnapshot(
  context: SnapshotContext,
  task: Task,
  snapshot: Snapshot,
  { withMemory, owners }: SnapshotOptions = {},
): Promise<Snapshot> {
  return withWorkers(context, async (workers) => {
    const before = await readContainers(context, snapshot);
    await task.commit({ step: 'Copying' }, snapshot);
    const capture = new Capture(workers, task, snapshot);
    await capture.copyAll(before.configs, owners);

    // The first pass can take long enough for containers to start and stop.
    const { configs, running: paused } = await readContainers(context, snapshot);
    for (const [boundaryId, config] of before.configs)
      if (!isSameContainer(config, configs.get(boundaryId) ?? null))
        throw new PortolanError('CONFLICT', `${config.name} was replaced while it was copied. Try again.`);
    const memory = new MemoryCapture(capture);
    if (withMemory) await memory.prepare(configs);
    await task.commit({
      step: 'Pausing',
      paused: paused.map((each) => (memory.has(each.containerId) ? { ...each, isCheckpointed: true } : each)),
    });
    let hasMemory = false;
    try {
      await settleAll(
        paused.map(async ({ runtimeId, containerId }) => {
          if (!(await memory.checkpoint(containerId)))
            await snapshotDriverOf(context, runtimeId).setRunState(containerId, 'paused', 'running');
        }),
      );
      task.step('Copying what has changed meanwhile');
      await capture.copyChanges(configs, {
        isPaused: true,
        hadWriters: before.running.length + paused.length > 0,
      });
      hasMemory = await memory.copyImages();
    } finally {
      await unpause(context, task);
    }
    const isNew = ({ message }: Warning): boolean =>
      !snapshot.warnings.some((each) => each.message === message);
    return {
      ...(await capture.save()),
      hasMemory,
      warnings: [...snapshot.warnings, ...memory.warnings.filter(isNew)],
    };
  });
}

async function readContainers(
  context: SnapshotContext,
  { domains }: Snapshot,
): Promise<{ configs: Configs; running: Interrupted[] }> {
  const members = await Promise.all(
    domains
      .filter(isContainer)
      .map(async (domain) => ({ domain, config: await requireCurrentConfig(context, domain) })),
  );
  const all = [
    ...members.map(({ domain, config }) => interruptionOf(domain.runtimeId, config)),
    ...(await findActiveUsers(context, domains, true)).map(({ interrupted }) => interrupted),
  ];
  return {
    configs: new Map(members.map(({ domain, config }) => [domain.boundaryId, config])),
    running: all.filter(({ state }) => state === 'running'),
  };
}

/** Resumes only containers that are still paused: one that has stopped since is not started, unless a checkpoint stopped it. */
export async function unpause(context: SnapshotContext, task: Task): Promise<void> {
  const { paused } = task.operation;
  await settleAll(
    paused.map(async ({ runtimeId, containerId, isCheckpointed }) => {
      const driver = snapshotDriverOf(context, runtimeId);
      if ((await driver.readContainerConfig(containerId))?.state === 'paused')
        await driver.setRunState(containerId, 'running', 'paused');
      else if (isCheckpointed) await resumeProcesses(context, task, runtimeId, containerId);
    }),
  );
  task.setInMemory({ paused: [] });
  await removeMemoryImages(
    context,
    paused.filter(({ isCheckpointed }) => isCheckpointed),
  );
}
