// Keeps and resumes running processes. The engine writes their images beside the container, where they are one more tree.
import type { ContainerConfig, MemoryFiles } from '../engines/snapshot-driver.js';
import { hasCode, messageOf, PortolanError } from '../model/errors.js';
import { StatusFailure } from '../engines/http.js';
import { LiveTree } from './access/live-tree.js';
import { withWorkers, type Workers } from './access/workers.js';
import { snapshotDriverOf, type SnapshotContext } from './context.js';
import { explainFailure, type Task } from './operations/task.js';
import type { ContainerDomain, Warning } from './records.js';

export function memoryWarning({ title, boundaryId }: ContainerDomain, reason: string): Warning {
  const message = `The memory of ${title} is not kept, only its files: ${reason}.`;
  return { code: 'not_covered', message, resourceId: boundaryId };
}

/** For a container that is not stopped: why its processes cannot be kept, as far as that is known without trying. */
export async function findMemoryBlocker(
  context: SnapshotContext,
  runtimeId: string,
  config: ContainerConfig,
): Promise<string | undefined> {
  const { memory, restorer } = snapshotDriverOf(context, runtimeId);
  if (!memory || restorer.kind !== 'rebuild') return 'Portolan checkpoints processes only on Podman';
  if (config.state === 'paused') return 'it is paused';
  const blocker = memory.findBlocker(config);
  if (blocker) return blocker;
  const sharer = (await restorer.listDependents([config.containerId])).find((each) => each.sharesNamespaces);
  return sharer && `${sharer.config.name} shares its namespaces`;
}

/** Only the images: the engine has other files in that directory. */
export async function openMemoryTree(
  workers: Workers,
  runtimeId: string,
  containerId: string,
): Promise<{ tree: LiveTree; files: MemoryFiles }> {
  const files = await snapshotDriverOf(workers.context, runtimeId).memory?.locate(containerId);
  if (!files) throw new PortolanError('UNSUPPORTED', 'The engine does not tell where it stores checkpoints.');
  const exclude = ['/*', ...files.names.map((name) => `!/${name}`)];
  const { path } = files;
  const source = {
    kind: 'layer',
    title: path,
    runtimeId,
    path,
    xattrPrefix: null,
    owners: 'engine',
    exclude,
  } as const;
  return { tree: await LiveTree.open(workers, source), files };
}

/** The engine has answered, and said no. */
export const isRefusal = (error: unknown): boolean =>
  error instanceof StatusFailure || hasCode(error, 'UNSUPPORTED');

/** Continues a stopped container from the images beside it, or else starts it afresh. */
export async function resumeProcesses(
  context: SnapshotContext,
  task: Task,
  runtimeId: string,
  containerId: string,
): Promise<void> {
  const driver = snapshotDriverOf(context, runtimeId);
  const config = await driver.readContainerConfig(containerId);
  if (!config) return;
  try {
    if (config.state === 'stopped') await driver.memory?.resume(containerId);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    await driver.setRunState(containerId, 'running');
    task.warn(
      'not_restored',
      `${config.name} was started afresh, since its processes could not be resumed: ${messageOf(error)}`,
    );
  }
  await context.watchers.connectionTo(runtimeId).sync.readContainer(containerId);
}

/** They hold secrets, and take as much disk as the memory. Any that stay are removed before the next checkpoint. */
export async function removeMemoryImages(
  context: SnapshotContext,
  containers: readonly { readonly runtimeId: string; readonly containerId: string }[],
): Promise<void> {
  if (containers.length === 0) return;
  await withWorkers(context, async (workers) => {
    const opened = await Promise.all(
      containers.map((each) => openMemoryTree(workers, each.runtimeId, each.containerId)),
    );
    for (const { tree, files } of opened) await tree.removeEntries(files.names);
  }).catch((error: unknown) => {
    if (!explainFailure(error)) throw error;
  });
}
