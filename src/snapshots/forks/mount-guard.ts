// An engine follows links in a bind mount's source each time it starts the container, and a fork may have made one there.
import { readFile } from 'node:fs/promises';
import { mountsOf } from '../../derive/mount-mappings.js';
import { relativeWithin } from '../../derive/paths.js';
import { resolveLinks } from '../../engines/files.js';
import type {
  ContainerConfig,
  RunState,
  SnapshotDriver,
  StorageMount,
} from '../../engines/snapshot-driver.js';
import { PortolanError } from '../../model/errors.js';
import { FORK_LABEL } from '../../model/forks.js';
import { labelValue, type Container } from '../../model/resource.js';
import { unpause } from '../capture/take-snapshot.js';
import { interruptionOf } from '../container-configs.js';
import { snapshotDriverOf, type SnapshotContext } from '../context.js';
import type { Task } from '../operations/task.js';
import { isFork, type Fork } from '../records.js';
import { containersOfSandbox } from '../sandbox-containers.js';
import { settleAll } from '../settle.js';
import { forkIdOfPath } from './paths.js';

/** True if a process could replace `source` with a link through this mount. */
export function holdsSource(outer: Pick<StorageMount, 'source' | 'isReadOnly'>, source: string): boolean {
  return !outer.isReadOnly && !!relativeWithin(outer.source, source);
}

/** The container's fork, on any server, if that has nested mounts. */
export function findForkToCheck(
  { changelog: { graph }, records }: SnapshotContext,
  container: Container,
): Fork | undefined {
  const fork = records.allServers.get('sandbox', labelValue(container.facts.labels, FORK_LABEL) ?? null);
  if (!fork || !isFork(fork)) return undefined;
  const binds = [container, ...containersOfSandbox(graph, records.allServers, fork)]
    .flatMap((each) => mountsOf(graph, each))
    .flatMap(({ facts: { mountType, source, readOnly } }) =>
      mountType === 'bind' ? { source, isReadOnly: readOnly } : [],
    );
  return binds.some((outer) => binds.some(({ source }) => holdsSource(outer, source))) ? fork : undefined;
}

/**
 * Rejects if a source in a fork's copies leads out of them. Whatever could change that is paused from before the check
 * until `start` has returned. A container that is not stopped has its mounts already, so `start` is told its state.
 */
export async function startWithCheckedMounts(
  context: SnapshotContext,
  task: Task,
  runtimeId: string,
  containerId: string,
  start: (knownState?: RunState) => Promise<void>,
): Promise<void> {
  const driver = snapshotDriverOf(context, runtimeId);
  const { restorer } = driver;
  const config = restorer.kind === 'rebuild' && (await driver.readContainerConfig(containerId));
  if (!config) return start();
  if (config.state !== 'stopped') return start(config.state);
  const bindsOf = (member: ContainerConfig): StorageMount[] =>
    restorer.forker
      .listMounts(member)
      .filter(({ type, source }) => type === 'bind' && forkIdOfPath(context, source));
  const canReplace = (writer: ContainerConfig, member: ContainerConfig): boolean =>
    bindsOf(writer).some((outer) => bindsOf(member).some(({ source }) => holdsSource(outer, source)));

  const peers = await restorer.forker.listPeers(config);
  const members = [config, ...peers];
  const needsCheck = (peer: ContainerConfig): boolean =>
    members.some((other) => canReplace(peer, other) || canReplace(other, peer));
  const providers = peers.filter((peer) => restorer.forker.startsProvider(config, peer));
  const unchecked = providers.find((peer) => peer.state === 'stopped' && needsCheck(peer));
  if (unchecked)
    throw new PortolanError(
      'CONFLICT',
      `${config.name} shares a namespace with ${unchecked.name}. Start that first.`,
    );
  const writers = peers.filter((peer) => peer.state === 'running' && canReplace(peer, config));
  if (writers.some((writer) => providers.includes(writer))) {
    // It cannot be paused. But this engine can make the mounts and wait, so the result is checked.
    const pid = await restorer.forker.initialize(containerId);
    if (await hasMounted(context, pid, bindsOf(config))) return start();
    await driver.setRunState(containerId, 'stopped');
    throw new PortolanError(
      'CONFLICT',
      `A mount of ${config.name} leads out of its fork through a symbolic link, or the server cannot see the container's mounts, so it is not started.`,
    );
  }
  if (writers.length > 0)
    await task.commit({ paused: writers.map((writer) => interruptionOf(runtimeId, writer)) });
  try {
    await settleAll(writers.map((writer) => pauseUnlessStopped(driver, writer.containerId)));
    for (const { source, target } of bindsOf(config))
      if (
        forkIdOfPath(context, (await resolveLinks(context.host.files, source)).path) !==
        forkIdOfPath(context, source)
      )
        throw new PortolanError(
          'CONFLICT',
          `What ${config.name} mounts at ${target} now leads out of its fork through a symbolic link, so it is not started.`,
        );
    await start();
  } finally {
    await unpause(context, task);
  }
}

/** True if the process has as many mounts from the fork's copies as it should. */
async function hasMounted(
  context: SnapshotContext,
  pid: number,
  binds: readonly StorageMount[],
): Promise<boolean> {
  const table = await readFile(context.host.toLocalPath(`/proc/${pid}/mountinfo`), 'utf8').catch(() => '');
  const directory = `/${forkIdOfPath(context, binds[0]?.source ?? '')}/`;
  // The fourth field is the source's path in its file system.
  return table.split('\n').filter((line) => line.split(' ')[3]?.includes(directory)).length === binds.length;
}

async function pauseUnlessStopped(driver: SnapshotDriver, containerId: string): Promise<void> {
  await driver.setRunState(containerId, 'paused', 'running').catch(async (error: unknown) => {
    if ((await driver.readContainerConfig(containerId))?.state === 'running') throw error;
  });
}
