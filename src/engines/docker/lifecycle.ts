// Starting, stopping and pausing a container.
import type { Container } from 'dockerode';
import { transitionsOf, type RunState, type Transition } from '../snapshot-driver.js';
import { LONG_CALL, type DockerApi } from './client.js';

const ACTIONS: Record<Transition, (container: Container) => Promise<unknown>> = {
  start: (container) => container.start(),
  stop: (container) => container.stop(),
  pause: (container) => container.pause(),
  unpause: (container) => container.unpause(),
};

/** `from` is undefined for a container that is gone. */
export async function changeRunState(
  api: DockerApi,
  containerId: string,
  from: RunState | undefined,
  to: RunState,
): Promise<void> {
  for (const action of transitionsOf(containerId, from, to)) {
    await api.send((docker) => ACTIONS[action](docker.getContainer(containerId)), LONG_CALL);
  }
}
