// Taking a snapshot.
import { mkdir, open, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ContainerConfig } from '../engines/snapshot-driver.js';
import { PortolanError } from '../model/errors.js';
import { newId } from '../model/ids.js';
import {
  findActiveOutsideUsers,
  CONFIG_FILE,
  readCurrentConfig,
  interruptionOf,
} from './container-configs.js';
import {
  usesEngineSnapshot,
  isContainer,
  isStorage,
  type Domain,
  type Interrupted,
  type Plan,
  type Snapshot,
} from './records.js';
import { saveStorage } from './storage.js';
import type { Task } from './task.js';
import {
  engineSnapshotName,
  directoryOf,
  snapshotDriverOf,
  volumeAccessOf,
  volumeSnapshotsOf,
  type SnapshotContext,
} from './context.js';

/** After a snapshot, the layer limit must leave room to restore it and to undo that restore. */
const SPARE_LAYERS = 2;

export function newSnapshot({ domains, warnings }: Plan, overrides: Partial<Snapshot> = {}): Snapshot {
  const createdAt = new Date().toISOString();
  return {
    kind: 'snapshot',
    id: newId(),
    label: null,
    createdAt,
    status: 'making',
    isUndo: false,
    sandboxId: null,
    sizeBytes: null,
    domains,
    warnings,
    ...overrides,
  };
}

/** Pauses every container that could write, for a consistent copy. The caller stores the returned snapshot as ready. */
export async function takeSnapshot(
  context: SnapshotContext,
  task: Task,
  snapshot: Snapshot,
): Promise<Snapshot> {
  const configs = new Map<string, ContainerConfig>();
  const running: Interrupted[] = [];
  for (const domain of snapshot.domains.filter(isContainer)) {
    const config = await readCurrentConfig(context, domain);
    if (!config) throw new PortolanError('NOT_FOUND', `The container ${domain.title} is gone.`);
    await snapshotDriverOf(context, domain.runtimeId).checkLayerLimit?.(config, SPARE_LAYERS);
    configs.set(domain.boundaryId, config);
    if (config.state === 'running') running.push(interruptionOf(domain.runtimeId, config));
  }
  const writers = await findActiveOutsideUsers(context, snapshot.domains, true);
  const paused = [
    ...running,
    ...writers.filter(({ config }) => config.state === 'running').map(({ interrupted }) => interrupted),
  ];

  await task.commit({ step: 'Pausing', paused }, snapshot);
  try {
    await settleAll(
      paused.map(({ runtimeId, containerId }) =>
        snapshotDriverOf(context, runtimeId).setRunState(containerId, 'paused'),
      ),
    );
    return await saveDomains(context, task, snapshot, configs);
  } finally {
    await unpause(context, task);
  }
}

/** Resumes only containers that are still paused: one that has stopped since is not started. */
export async function unpause(context: SnapshotContext, task: Task): Promise<void> {
  await settleAll(
    task.operation.paused.map(async ({ runtimeId, containerId }) => {
      const snapshotDriver = snapshotDriverOf(context, runtimeId);
      if ((await snapshotDriver.readContainerConfig(containerId))?.state === 'paused')
        await snapshotDriver.setRunState(containerId, 'running');
    }),
  );
  task.setInMemory({ paused: [] });
}

/** The snapshot's record must be stored already, so that whatever a crash leaves can be garbage-collected. */
export async function saveDomains(
  context: SnapshotContext,
  task: Task,
  snapshot: Snapshot,
  configs: ReadonlyMap<string, ContainerConfig>,
): Promise<Snapshot> {
  const domains = snapshot.domains.filter(({ kind }) => kind !== 'none');
  const meter = task.startMeteredStep(
    `${snapshot.isUndo ? 'Saving the present state of' : 'Copying'} ${domains.map(({ title }) => title).join(', ')}`,
    null,
  );
  const save = async (domain: Domain): Promise<number> => {
    if (usesEngineSnapshot(domain)) {
      await volumeSnapshotsOf(context, domain.runtimeId).capture(
        domain.title,
        engineSnapshotName(snapshot.id, domain),
      );
      return 0;
    }
    const [directory, config] = [directoryOf(context, snapshot.id, domain), configs.get(domain.boundaryId)];
    await mkdir(directory, { recursive: true, mode: 0o700 });
    const details =
      domain.kind === 'volume'
        ? await volumeAccessOf(context, domain.runtimeId).readVolumeConfig(domain.title)
        : (config ?? {});
    if (!details) throw new PortolanError('NOT_FOUND', `The volume ${domain.title} is gone.`);
    await writeFile(join(directory, CONFIG_FILE), JSON.stringify(details), { mode: 0o600 });
    if (isStorage(domain)) return saveStorage(context, domain, directory, meter);
    return isContainer(domain) && config
      ? snapshotDriverOf(context, domain.runtimeId).capture(config, engineSnapshotName(snapshot.id, domain))
      : 0;
  };
  const sizes = await settleAll(domains.map(save));
  return { ...snapshot, status: 'ready', sizeBytes: sizes.reduce((sum, size) => sum + size, 0) };
}

/** For a copy whose original is about to be overwritten, and so must survive a power failure. */
export async function flushToDisk(context: SnapshotContext, snapshot: Snapshot): Promise<void> {
  const directory = directoryOf(context, snapshot.id);
  await mkdir(directory, { recursive: true, mode: 0o700 });
  for (const name of [...(await readdir(directory, { recursive: true })), '.', '..']) {
    const file = await open(join(directory, name));
    await file.sync().finally(() => file.close());
  }
}

/** Like `Promise.all`, but waits for every promise to settle before it rejects. */
export async function settleAll<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
