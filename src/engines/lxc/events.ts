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
import type { Tools } from './client.js';

/** The monitor knows nothing of containers that are made, edited or destroyed. A look costs one `stat` for each. */
const LOOK_INTERVAL_MS = 500;
/** It does not say when it has connected. */
const WARM_UP_MS = 250;

/** Turns the monitor's lines into events. It prints some states twice, and RUNNING also after a thaw. */
export class MonitorOutput {
  readonly #states = new Map<string, string>();

  hear(line: string): EngineEvent | null {
    const [, name, state] = /^'(.+)' changed state to \[([A-Z]+)\]$/.exec(line) ?? [];
    if (!name || !state) return null;
    const before = this.#states.get(name);
    if (state === before) return null;
    this.#states.set(name, state);
    const steps: Record<string, ContainerAction | false> = {
      RUNNING: before === 'STARTING' && 'started',
      FROZEN: 'paused',
      THAWED: 'unpaused',
      STOPPED: before !== 'ABORTING' && 'exited',
    };
    return containerEvent(name, steps[state] || undefined, { containerName: name });
  }

  forget(name: string): void {
    this.#states.delete(name);
  }
}

export async function watch(
  tools: Tools,
  onEvent: (event: EngineEvent) => void,
  onEnd: (reason: Error) => void,
): Promise<void> {
  const { signal } = tools.options;
  const known = await listConfigs(tools);
  const [program = '', ...args] = tools.argvOf('monitor', '.*');
  const monitor = spawn(program, args, {
    env: tools.env,
    cwd: '/',
    signal,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const monologue = new MonitorOutput();
  /** A container can be started before the next look finds it, and its creation is told first. */
  const meet = (name: string): void => {
    if (known.has(name)) return;
    known.set(name, '');
    onEvent(containerEvent(name, 'created', { containerName: name }));
  };
  createInterface(monitor.stdout).on('line', (line) => {
    const event = monologue.hear(line);
    if (event?.about !== 'container') return;
    if (event.step?.action === 'started') meet(event.containerId);
    onEvent(event);
  });
  const ended = once(monitor, 'exit')
    .catch(() => {})
    .finally(() => monitor.stdout.destroy());

  if (await Promise.race([ended.then(() => true), sleep(WARM_UP_MS, false)]))
    throw new PortolanError('UNSUPPORTED', `lxc-monitor does not run on ${tools.directory}.`);

  const look = async (): Promise<void> => {
    for (;;) {
      await sleep(LOOK_INTERVAL_MS, undefined, { signal });
      const before = new Map(known);
      const now = await listConfigs(tools);
      for (const [name, stamp] of now) {
        meet(name);
        known.set(name, stamp);
        if (before.get(name) !== stamp) onEvent(containerEvent(name));
      }
      for (const name of before.keys()) {
        if (now.has(name)) continue;
        known.delete(name);
        monologue.forget(name);
        onEvent(containerEvent(name));
      }
    }
  };
  Promise.race([look(), ended]).then(
    () => onEnd(new EngineFailure('failed', `lxc-monitor on ${tools.directory} has ended.`)),
    onEnd,
  );
}
