import type { StateChange } from '../../model/vocabulary.js';
import { transitionsFor } from '../control.js';
import { LONG_TIMEOUT_MS, transitionsOf, type RunState } from '../snapshot-driver.js';
import type { LxcClient } from './client.js';
import type { Container } from './containers.js';

const COMMANDS = { start: 'start', stop: 'stop', pause: 'freeze', unpause: 'unfreeze' } as const;

/** A container counts as stopped only if LXC reports it as STOPPED. */
export function runStateOf({ state }: Container): RunState {
  return state === 'stopped' || state === 'paused' ? state : 'running';
}

/** `container` is null if it no longer exists. */
export async function setRunState(
  client: LxcClient,
  name: string,
  container: Container | null,
  state: RunState,
): Promise<void> {
  for (const transition of transitionsOf(name, container ? runStateOf(container) : undefined, state))
    await client.run(client.argvOf(COMMANDS[transition], name), { timeoutMs: LONG_TIMEOUT_MS });
}

export async function changeState(
  client: LxcClient,
  name: string,
  container: Container | null,
  change: StateChange,
  stopSeconds?: number,
): Promise<void> {
  const stopFlags =
    stopSeconds === undefined ? [] : [stopSeconds > 0 ? `--timeout=${stopSeconds}` : '--kill'];
  for (const step of transitionsFor(name, container ? runStateOf(container) : undefined, change))
    await client.run(client.argvOf(COMMANDS[step], name, ...(step === 'stop' ? stopFlags : [])), {
      timeoutMs: LONG_TIMEOUT_MS,
    });
}
