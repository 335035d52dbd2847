import { setTimeout as sleep } from 'node:timers/promises';
import type { EngineEvent } from '../engine.js';
import { containerEvent } from '../readings.js';
import type { CriClient } from './client.js';

/** The same interval as the kubelet's. */
const POLL_INTERVAL_MS = 1000;

/** Polls, since some runtimes have no event stream, and on others a second subscriber takes events from the kubelet. */
export async function watch(
  client: CriClient,
  onEvent: (event: EngineEvent) => void,
  onEnd: (reason: Error) => void,
): Promise<void> {
  let before = await client.listStates();
  const poll = async (): Promise<void> => {
    for (;;) {
      await sleep(POLL_INTERVAL_MS, undefined, { signal: client.channel.options.signal });
      const now = await client.listStates();
      for (const id of new Set([...before.keys(), ...now.keys()]))
        if (before.get(id) !== now.get(id)) onEvent(containerEvent(id));
      before = now;
    }
  };
  poll().catch(onEnd);
}
