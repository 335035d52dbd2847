// Starting, stopping, pausing and removing a container.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Container } from 'dockerode';
import { z } from 'zod';
import type { StateChange } from '../../model/vocabulary.js';
import { transitionsFor, unsupported } from '../control.js';
import { nullIfMissing, route, StatusFailure } from '../http.js';
import { transitionsOf, type RunState, type Transition } from '../snapshot-driver.js';
import { libpod, LONG_CALL, nullIfRefused, type Call, type DockerApi } from './client.js';
import { inspectContainer, runStateOf } from './container-config.js';
import type { Dialect } from './handshake.js';
import { inspectWithLibpod } from './podman-inspect.js';

const POLL_MS = 50;
const StopTimeout = z.number().catch(10);

const ACTIONS: Record<Transition, (container: Container) => Promise<unknown>> = {
  start: (container) => container.start(),
  stop: (container) => container.stop(),
  pause: (container) => container.pause(),
  unpause: (container) => container.unpause(),
};

async function readRunState(api: DockerApi, containerId: string): Promise<RunState | undefined> {
  const inspect = await inspectContainer(api, containerId);
  return inspect ? runStateOf(inspect) : undefined;
}

export async function setRunState(
  api: DockerApi,
  dialect: Dialect,
  containerId: string,
  to: RunState,
  knownState?: RunState,
): Promise<void> {
  const from = knownState ?? (await readRunState(api, containerId));
  if (dialect.podman && from === 'stopped' && to === 'stopped') return stopIfInitialized(api, containerId);
  try {
    for (const action of transitionsOf(containerId, from, to))
      await api.send((docker) => ACTIONS[action](docker.getContainer(containerId)), LONG_CALL);
  } catch (error) {
    // Podman 4 fails a stop if something starts the container before it has cleaned up.
    if (
      error instanceof StatusFailure &&
      to === 'stopped' &&
      error.message.includes('refusing to clean up') &&
      knownState === undefined
    )
      return setRunState(api, dialect, containerId, to, await readRunState(api, containerId));
    // It may have got there by itself. Otherwise, that it is gone is the clearer error.
    if (
      !(error instanceof StatusFailure) ||
      transitionsOf(containerId, await readRunState(api, containerId), to).length > 0
    )
      throw error;
  }
}

/** A restart is one call, since a stop would delete a `--rm` container. */
export async function changeState(
  api: DockerApi,
  dialect: Dialect,
  containerId: string,
  change: StateChange,
  stopTimeoutSeconds?: number,
): Promise<void> {
  const restarted = dialect.podman && change === 'restart' && (await inspectContainer(api, containerId));
  if (restarted && dialect.isOldPodman && restarted.HostConfig.AutoRemove)
    throw unsupported(
      'It was run with --rm, and Podman before version 5 may delete such a container when it restarts it.',
    );
  const plan = async (): Promise<StateChange[]> => {
    const from = await readRunState(api, containerId);
    if (change !== 'restart' || !from) return transitionsFor(containerId, from, change);
    return from === 'paused' ? ['unpause', 'restart'] : ['restart'];
  };
  // Without a timeout, Podman restarts with one of its own, in place of the container's.
  const seconds =
    stopTimeoutSeconds ?? (restarted ? StopTimeout.parse(restarted.Config.StopTimeout) : undefined);
  const callOf =
    (step: StateChange): Call =>
    (docker) => {
      const container = docker.getContainer(containerId);
      return step === 'stop' || step === 'restart'
        ? container[step](seconds === undefined ? {} : { t: seconds })
        : ACTIONS[step](container);
    };
  try {
    for (const step of await plan()) await api.send(callOf(step), { ...LONG_CALL, isLongLived: true });
  } catch (error) {
    // Another caller may have done it meanwhile.
    if (!(error instanceof StatusFailure) || (await plan()).length > 0) throw error;
  }
}

/** Such a container has not run, but its files are mounted. */
async function stopIfInitialized(api: DockerApi, containerId: string): Promise<void> {
  const native = await nullIfMissing(inspectWithLibpod(api, containerId));
  if (native?.State?.Status === 'initialized')
    await api.send(libpod('POST', route`/containers/${containerId}/stop`, { timeout: 0 }), LONG_CALL);
}

/** For a paused container, which Podman would unpause before it removes it. */
export async function killOnPodman(api: DockerApi, containerId: string): Promise<void> {
  await nullIfRefused(api.send(libpod('POST', route`/containers/${containerId}/kill`, { signal: 'KILL' })));
}

export async function removeContainer(
  api: DockerApi,
  dialect: Dialect,
  container: string,
  { withAnonymousVolumes = false } = {},
): Promise<void> {
  // Podman's Docker API would wait for the stop timeout.
  const remove: Call = dialect.podman
    ? libpod('DELETE', route`/containers/${container}`, {
        force: true,
        timeout: 0,
        volumes: withAnonymousVolumes,
      })
    : (docker) => docker.getContainer(container).remove({ force: true, v: withAnonymousVolumes });
  for (const deadline = performance.now() + api.timeoutMs; ; await sleep(POLL_MS)) {
    try {
      await nullIfMissing(api.send(remove, LONG_CALL));
      return;
    } catch (error) {
      if (!(error instanceof StatusFailure)) throw error;
      // The engine may be removing it already, as it does with `--rm`.
      if (!(await inspectContainer(api, container))) return;
      if (!error.message.includes('already in progress') || performance.now() > deadline) throw error;
    }
  }
}
