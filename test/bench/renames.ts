// Times a rename, from its request until a subscriber has the new name.
import { setTimeout as sleep } from 'node:timers/promises';
import { untilSubscribed } from '../support/raw-subscriber.js';
import { timed } from './harness.js';

export const CONTAINER_CHANGES = `subscription ($after: Revision) {
  changes(filter: { types: [CONTAINER_INSTANCE] }, after: $after) {
    revision
    changes { kind resource { id ... on ContainerInstance { containerName state } } }
  }
}`;

export type Follow = (onName: (name: string) => void) => Promise<() => unknown>;

/** A subscriber of the server, from its current revision on. */
export const subscriberOf =
  ({ url, ask }): Follow =>
  async (onName) => {
    const { revision: after } = await ask('{ revision }');
    const socket = await untilSubscribed(
      url,
      { query: CONTAINER_CHANGES, variables: { after } },
      (message) => {
        for (const { resource } of JSON.parse(String(message)).payload.data.changes.changes)
          onName(resource.containerName);
      },
    );
    return () => socket.terminate();
  };

let serial = 0;

export async function timeRenames(count: number, follow: Follow, rename: (name: string) => unknown) {
  const waiting = new Map<string, () => void>();
  const stop = await follow((name) => waiting.get(name)?.());
  const times: number[] = [];
  while (times.length < count) {
    // Long enough for the previous rename's work to finish.
    await sleep(10);
    const name = `bench-renamed-${serial++}`;
    const received = new Promise<void>((resolve) => waiting.set(name, resolve));
    times.push(await timed(() => Promise.all([rename(name), received])));
  }
  await stop();
  return times;
}
