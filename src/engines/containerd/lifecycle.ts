// Starting and stopping, which containerd leaves largely to its clients.
import { constants } from 'node:os';
import { labelValue } from '../../model/resource.js';
import type { StateChange } from '../../model/vocabulary.js';
import { transitionsFor, unsupported } from '../control.js';
import { containerGone } from '../failures.js';
import { hasStatus, nullIfNotFound } from '../grpc.js';
import { LONG_TIMEOUT_MS, transitionsOf, type RunState, type Transition } from '../snapshot-driver.js';
import type { LocalHost } from '../local-host.js';
import { findHolders } from '../processes.js';
import { specOf, type ContainerRecord, type ContainerdClient, type Task } from './client.js';
import { ownerOf } from './containers.js';
import { SIGKILL } from './exec.js';

const STOP_SECONDS = 10;

export function runStateOf(task: Task | null): RunState {
  if (!task || task.status === 'STOPPED' || task.status === 'CREATED') return 'stopped';
  return task.status === 'PAUSED' ? 'paused' : 'running';
}

/** A log destination that needs no client: a file or a logging binary. A client's FIFO does not outlive its task. */
export function logUriOf({ labels }: ContainerRecord, task: Task | null): string {
  const candidates = [
    task?.stdout,
    labelValue(labels, 'nerdctl/log-uri'),
    labelValue(labels, 'containerd.io/restart.loguri'),
  ];
  return candidates.find((each) => each && /^(file|binary):/.test(each)) ?? '';
}

/** containerd has no `--rm`. The attached client waits for the exit and then deletes the container. */
export async function findClientStopBlocker(host: LocalHost, task: Task | null): Promise<string | null> {
  if (runStateOf(task) === 'stopped' || !task?.stdout.startsWith('/')) return null;
  const holders = await findHolders(host, task.stdout);
  if (holders.length === 0)
    return 'the server cannot see whether a client is attached to it, which may delete it when it stops';
  const client = holders.find((program) => !program.startsWith('containerd-shim'));
  return client ? `${client} is attached to it, and may delete it when it stops` : null;
}

export async function setRunState(namespace: ContainerdClient, id: string, state: RunState): Promise<void> {
  const [container, task] = await Promise.all([namespace.findContainer(id), namespace.findTask(id)]);
  for (const transition of transitionsOf(id, container ? runStateOf(task) : undefined, state))
    if (container) await applyTransition(namespace, container, transition);
}

/** Starts only what containerd can start alone, and stops only what would then stay. */
export async function changeState(
  namespace: ContainerdClient,
  id: string,
  change: StateChange,
  stopSeconds?: number,
): Promise<void> {
  const [container, task] = await Promise.all([namespace.findContainer(id), namespace.findTask(id)]);
  const transitions = transitionsFor(id, container ? runStateOf(task) : undefined, change);
  if (transitions.length === 0) return;
  if (!container) throw containerGone(id);
  const owner = ownerOf(namespace.name);
  if (owner) throw unsupported(`${owner} manages this container, so ${change} it there.`);
  const blocker = change === 'restart' && (await findClientStopBlocker(namespace.channel.options.host, task));
  if (blocker) throw unsupported(`containerd has no restart, and ${blocker}.`);
  for (const transition of transitions) await applyTransition(namespace, container, transition, stopSeconds);
}

async function applyTransition(
  namespace: ContainerdClient,
  container: ContainerRecord,
  transition: Transition,
  stopSeconds?: number,
): Promise<void> {
  if (transition === 'start') return start(namespace, container);
  if (transition === 'stop') return stop(namespace, container, stopSeconds);
  await namespace.call(transition === 'pause' ? 'Tasks.Pause' : 'Tasks.Resume', {
    containerId: container.id,
  });
}

async function start(namespace: ContainerdClient, container: ContainerRecord): Promise<void> {
  const [target, spec] = [{ containerId: container.id }, specOf(container)];
  const log = logUriOf(container, await namespace.findTask(container.id));
  await namespace.call('Tasks.Delete', target).catch(nullIfNotFound);
  const label = spec.linux?.mountLabel ? [`context="${spec.linux.mountLabel}"`] : [];
  const mounts = container.snapshotKey ? await namespace.readMounts(container) : [];
  const rootfs = mounts.map((mount) => ({ ...mount, options: [...mount.options, ...label] }));
  await namespace.call(
    'Tasks.Create',
    { ...target, rootfs, stdout: log, stderr: log, terminal: spec.process?.terminal },
    LONG_TIMEOUT_MS,
  );
  await namespace.call('Tasks.Start', target);
}

/** The exited task is not deleted, since it is the only record of the log destination. */
async function stop(
  namespace: ContainerdClient,
  { id: containerId, labels }: ContainerRecord,
  seconds = Number(labelValue(labels, 'nerdctl/stop-timeout')) || STOP_SECONDS,
): Promise<void> {
  const name = labelValue(labels, 'io.containerd.image.config.stop-signal') ?? 'SIGTERM';
  const signals: Readonly<Record<string, number>> = constants.signals;
  const stopSignal = Number(name) || (signals[`SIG${name.replace(/^SIG/, '')}`] ?? constants.signals.SIGTERM);
  const killAndWait = async (signal: number, timeoutMs?: number): Promise<void> => {
    await namespace.call('Tasks.Kill', { containerId, signal }).catch(nullIfNotFound);
    await namespace.call('Tasks.Wait', { containerId }, timeoutMs).catch(nullIfNotFound);
  };
  try {
    await killAndWait(seconds > 0 ? stopSignal : SIGKILL, seconds > 0 ? 1000 * seconds : undefined);
  } catch (error) {
    if (!hasStatus(error, 'DEADLINE_EXCEEDED')) throw error;
    await killAndWait(SIGKILL);
  }
}
