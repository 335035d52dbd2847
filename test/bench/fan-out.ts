// One change to many WebSocket subscribers of one document.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { untilSubscribed } from '../support/raw-subscriber.js';
import { launch, median, timed, withSimulated, type Result } from './harness.js';
import { CONTAINER_CHANGES } from './renames.js';

const ROUNDS = 31;

/** The median time from `cause` until the last of `count` subscribers has its next message, and that message. */
async function timeFanOut(count: number, url: string, cause: (round: number) => unknown) {
  let [missing, message, onAll] = [0, '', () => {}];
  const onMessage = (bytes: Buffer) => {
    if (--missing !== 0) return;
    message = String(bytes);
    onAll();
  };
  const sockets = await pLimit(50).map(Array(count).keys(), () =>
    untilSubscribed(url, { query: CONTAINER_CHANGES }, onMessage),
  );
  const times: number[] = [];
  for (let round = 1; round <= ROUNDS; round++) {
    await sleep(100);
    missing = count;
    times.push(await timed(() => new Promise<void>((resolve) => ((onAll = resolve), cause(round)))));
  }
  for (const socket of sockets) socket.terminate();
  return { ms: median(times), message };
}

const measure = (count: number) =>
  withSimulated(1, async ({ endpoint, world }): Promise<Result> => {
    const [id] = world.containers.keys();
    const server = await launch(`--runtime=docker=${endpoint}`);
    const ours = await timeFanOut(count, server.url, (round) => world.rename(id, `renamed-${round}`)).finally(
      server.stop,
    );
    if (!ours.message.includes(`"renamed-${ROUNDS}"`)) throw new Error('The change did not come.');

    const broadcaster = fork(new URL('broadcaster.js', import.meta.url));
    const [port] = await once(broadcaster, 'message');
    const bare = await timeFanOut(count, `http://127.0.0.1:${port}`, () =>
      broadcaster.send(ours.message),
    ).finally(() => broadcaster.kill());
    return {
      work: [`One change to ${count.toLocaleString('en')} WebSocket subscribers`, ours.ms],
      baseline: ['`ws` sending the same bytes to as many', bare.ms],
    };
  });

export async function benchFanOut(): Promise<Result[]> {
  return [
    { ...(await measure(1000)), target: 4 },
    { ...(await measure(10_000)), target: 2.5, goal: 1.5 },
  ];
}
