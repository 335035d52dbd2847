import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { PortolanError } from '../../model/errors.js';
import type { ContainerAction } from '../../model/vocabulary.js';
import type { EngineEvent } from '../engine.js';
import { EngineFailure } from '../failures.js';
import { containerEvent } from '../readings.js';
import { listConfigs } from './containers.js';
import type { LxcClient } from './client.js';

/** `lxc-monitor` does not report containers being created, edited or destroyed. A poll costs one `stat` per container. */
const POLL_INTERVAL_MS = 500;
/** `lxc-monitor` prints nothing when it has connected. */
const WARM_UP_MS = 250;

/** Turns the monitor's lines into events. It prints some states twice, and RUNNING also after a thaw. */
export class MonitorOutput {
  readonly #states = new Map<string, string>();

  translateLine(line: string): EngineEvent | null {
    const [, name, state] = /^'(.+)' changed state to \[([A-Z]+)\]$/.exec(line) ?? [];
    if (!name || !state) return null;
    const before = this.#states.get(name);
    if (state === before) return null;
    this.#states.set(name, state);
    const actions: Record<string, ContainerAction | false> = {
      RUNNING: before === 'STARTING' && 'started',
      FROZEN: 'paused',
      THAWED: 'unpaused',
      STOPPED: before !== 'ABORTING' && 'exited',
    };
    return containerEvent(name, actions[state] || undefined, { containerName: name });
  }

  forget(name: string): void {
    this.#states.delete(name);
  }
}

export async function watch(
  client: LxcClient,
  onEvent: (event: EngineEvent) => void,
  onEnd: (reason: Error) => void,
): Promise<void> {
  const { signal } = client.options;
  const known = await listConfigs(client);
  const [program = '', ...args] = client.argvOf('monitor', '.*');
  const monitor = spawn(program, args, {
    env: client.env,
    cwd: '/',
    signal,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const output = new MonitorOutput();
  /** A container can be started before the next poll finds it, and its `created` event must come first. */
  const emitCreatedIfNew = (name: string): void => {
    if (known.has(name)) return;
    known.set(name, '');
    onEvent(containerEvent(name, 'created', { containerName: name }));
  };
  createInterface(monitor.stdout).on('line', (line) => {
    const event = output.translateLine(line);
    if (event?.about !== 'container') return;
    if (event.lifecycle?.action === 'started') emitCreatedIfNew(event.containerId);
    onEvent(event);
  });
  const ended = once(monitor, 'exit')
    .catch(() => {})
    .finally(() => monitor.stdout.destroy());

  if (await Promise.race([ended.then(() => true), sleep(WARM_UP_MS, false)]))
    throw new PortolanError('UNSUPPORTED', `lxc-monitor does not run on ${client.directory}.`);

  const poll = async (): Promise<void> => {
    for (;;) {
      await sleep(POLL_INTERVAL_MS, undefined, { signal });
      const before = new Map(known);
      const now = await listConfigs(client);
      for (const [name, stamp] of now) {
        emitCreatedIfNew(name);
        known.set(name, stamp);
        if (before.get(name) !== stamp) onEvent(containerEvent(name));
      }
      for (const name of before.keys()) {
        if (now.has(name)) continue;
        known.delete(name);
        output.forget(name);
        onEvent(containerEvent(name));
      }
    }
  };
  Promise.race([poll(), ended]).then(
    () => onEnd(new EngineFailure('failed', `lxc-monitor on ${client.directory} has ended.`)),
    onEnd,
  );
}
