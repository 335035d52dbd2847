import type { StateChange } from '../../model/vocabulary.js';
import { transitionsFor } from '../control.js';
import { StatusFailure } from '../http.js';
import { transitionsOf, type RunState } from '../snapshot-driver.js';
import { stateOf } from './containers.js';
import { pathOf, type Instance, type Instances } from './instances.js';

const ACTIONS = {
  start: 'start',
  stop: 'stop',
  restart: 'restart',
  pause: 'freeze',
  unpause: 'unfreeze',
} as const;
/** LXD's own default for a shutdown. */
const STOP_SECONDS = 30;

/** An instance counts as stopped only if LXD reports it as Stopped. */
export function runStateOf(instance: Instance): RunState {
  return instance.status === 'Stopped' ? 'stopped' : stateOf(instance) === 'paused' ? 'paused' : 'running';
}

export async function setRunState(instances: Instances, containerId: string, state: RunState): Promise<void> {
  const instance = await instances.get(containerId);
  for (const transition of transitionsOf(containerId, instance ? runStateOf(instance) : undefined, state))
    await putState(instances, containerId, transition);
}

/** A restart is one call, since a stop would delete an ephemeral instance. */
export async function changeState(
  instances: Instances,
  containerId: string,
  change: StateChange,
  stopSeconds?: number,
): Promise<void> {
  const instance = await instances.get(containerId);
  const transitions = transitionsFor(containerId, instance ? runStateOf(instance) : undefined, change);
  const steps =
    change === 'restart' && transitions.includes('stop')
      ? [...transitions.slice(0, -2), change]
      : transitions;
  for (const step of steps) await putState(instances, containerId, step, stopSeconds);
}

async function putState(
  instances: Instances,
  containerId: string,
  change: StateChange,
  timeout = STOP_SECONDS,
): Promise<void> {
  const instance = await instances.require(containerId);
  const put = (body: object): Promise<void> =>
    instances.client.perform(`${pathOf(instance)}/state`, {
      method: 'PUT',
      body: { action: ACTIONS[change], ...body },
      query: { project: instance.project },
    });
  const stops = change === 'stop' || change === 'restart';
  await put(stops && timeout === 0 ? { force: true } : { timeout }).catch(async (error: unknown) => {
    if (!stops || !(error instanceof StatusFailure)) throw error;
    if (runStateOf(await instances.require(containerId)) !== 'stopped') await put({ force: true });
    else if (change === 'restart') throw error;
  });
}
