// Takes a snapshot of one moment, by pausing every container that could write.
import { isSameContainer } from '../../engines/snapshot-driver.js';
import { PortolanError } from '../../model/errors.js';
import { withWorkers } from '../access/workers.js';
import { findActiveUsers, interruptionOf, requireCurrentConfig } from '../container-configs.js';
import { snapshotDriverOf, type SnapshotContext } from '../context.js';
import type { Task } from '../operations/task.js';
import { isContainer, type Interrupted, type Snapshot } from '../records.js';
import type { Owners } from '../repository/manifests.js';
import { settleAll } from '../settle.js';
import { Capture, type Configs } from './capture.js';

/** The caller stores the returned snapshot as ready. `owners` is as for `Capture.copyAll`. */
export function takeSnapshot(
  context: SnapshotContext,
  task: Task,
  snapshot: Snapshot,
  owners?: ReadonlyMap<string, Owners | undefined>,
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
    await task.commit({ step: 'Pausing', paused });
    try {
      await settleAll(
        paused.map(({ runtimeId, containerId }) =>
          snapshotDriverOf(context, runtimeId).setRunState(containerId, 'paused', 'running'),
        ),
      );
      task.step('Copying what has changed meanwhile');
      await capture.copyChanges(configs, {
        isPaused: true,
        hadWriters: before.running.length + paused.length > 0,
      });
    } finally {
      await unpause(context, task);
    }
    return capture.save();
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

/** Resumes only containers that are still paused: one that has stopped since is not started. */
export async function unpause(context: SnapshotContext, task: Task): Promise<void> {
  await settleAll(
    task.operation.paused.map(async ({ runtimeId, containerId }) => {
      const driver = snapshotDriverOf(context, runtimeId);
      if ((await driver.readContainerConfig(containerId))?.state === 'paused')
        await driver.setRunState(containerId, 'running', 'paused');
    }),
  );
  task.setInMemory({ paused: [] });
}
