import { StatusFailure } from '../http.js';
import { transitionsOf, type RunState } from '../snapshot-driver.js';
import { stateOf } from './containers.js';
import { pathOf, type Instance, type Instances } from './instances.js';

const ACTIONS = { start: 'start', stop: 'stop', pause: 'freeze', unpause: 'unfreeze' } as const;
/** LXD's own default for a shutdown. */
const STOP_SECONDS = 30;

/** An instance counts as stopped only if LXD reports it as Stopped. */
export function runStateOf(instance: Instance): RunState {
  return instance.status === 'Stopped' ? 'stopped' : stateOf(instance) === 'paused' ? 'paused' : 'running';
}

export async function setRunState(instances: Instances, containerId: string, state: RunState): Promise<void> {
  const instance = await instances.get(containerId);
  const transitions = transitionsOf(containerId, instance ? runStateOf(instance) : undefined, state);
  for (const transition of transitions) {
    const current = await instances.require(containerId);
    const putState = (body: object): Promise<void> =>
      instances.client.perform(`${pathOf(current)}/state`, {
        method: 'PUT',
        body,
        query: { project: current.project },
      });
    await putState({ action: ACTIONS[transition], timeout: STOP_SECONDS }).catch(async (error: unknown) => {
      if (transition !== 'stop' || !(error instanceof StatusFailure)) throw error;
      if (runStateOf(await instances.require(containerId)) !== 'stopped')
        await putState({ action: 'stop', force: true });
    });
  }
}
