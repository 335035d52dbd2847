import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { expect, test } from 'vitest';
import { spawnServer } from '../support/cli.js';
import { subscribeRaw, untilSubscribed } from '../support/raw-subscriber.js';
import { CHANGES } from '../support/replica.js';
import { simulate } from '../support/simulated/start.js';
import { IS_LONG, TIME_LIMIT } from './run-length.js';
import { skipIf } from '../support/prerequisites.js';

const [CHANGES_EACH, SUBSCRIPTIONS_EACH] = [1000, 100];
const [WARM_UP, ROUNDS] = IS_LONG ? [10, 100] : [3, 6];
const QUERIES = [CHANGES, 'subscription { containerEvents { action } }'];

const eventually = <T>(read: () => T) => expect.poll(read, { interval: 100, timeout: 60_000 });

skipIf(!existsSync('/proc/self/fd') && "Only Linux lists a process's open files");

test(
  'memory and open files do not grow while containers and subscribers are added and removed',
  { ...TIME_LIMIT, tags: ['full'] },
  async () => {
    const { world, endpoint } = await simulate();
    // Node 24 would go on enlarging its young generation after the warm-up, to four times this.
    const env = {
      NODE_OPTIONS: `--max-semi-space-size=16 --import=${new URL('report-usage.js', import.meta.url).href}`,
    };
    const server = await spawnServer(
      [`--runtime=docker=${endpoint}`, '--no-auth', '--max-backlog=1000'],
      undefined,
      { env },
    );
    const count = async (search: string) =>
      (await server.client.query(`{ containers(filter: { search: "${search}" }) { totalCount } }`)).containers
        .totalCount;
    const countFiles = () => readdirSync(`/proc/${server.child.pid}/fd`).length;
    let serial = 0;

    /** Each change reaches the graph before the next one to its container, so none are coalesced. */
    async function change(whenAdded: () => Promise<unknown>) {
      const names = Array.from({ length: CHANGES_EACH / 4 }, () => `job-${serial++}`);
      for (const name of names)
        world.run(name, { Labels: { name }, HostConfig: { Binds: [`/srv/${name}:/data`] } });
      await eventually(() => count('job')).toBe(names.length);
      await whenAdded();
      for (const name of names) world.rename(name, `old-${name}`);
      await eventually(() => count('old')).toBe(names.length);
      for (const name of names) world.stop(`old-${name}`);
      await eventually(
        async () => new Set((await server.list('containers', 'state')).map(({ state }) => state)),
      ).toEqual(new Set(['STOPPED']));
      for (const name of names) world.remove(`old-${name}`);
      await eventually(() => count('job')).toBe(0);
    }

    /** Each has its own filter. Some complete, some close, and some drop the connection. */
    async function subscribe(n: number) {
      const payload = {
        query: QUERIES[n % 5 ? 0 : 1],
        variables: { filter: { search: `job-${serial + n}` } },
      };
      if (n % 4 === 0) {
        const headers = { accept: 'text/event-stream', 'content-type': 'application/json' };
        const response = await fetch(`${server.url}/graphql`, {
          method: 'POST',
          headers,
          body: JSON.stringify(payload),
        });
        return () => response.body!.cancel();
      }
      const socket = await (payload.query === CHANGES ? untilSubscribed : subscribeRaw)(
        server.url,
        payload,
        () => {},
      );
      return () => {
        if (n % 4 === 1) socket.send('{"type":"complete","id":"1"}');
        if (n % 4 === 2) socket.terminate();
        else socket.close();
        return once(socket, 'close');
      };
    }

    async function usageAfter(rounds: number) {
      for (let round = 0; round < rounds; round++) {
        const closers = await pLimit(10).map(Array(SUBSCRIPTIONS_EACH).keys(), subscribe);
        await change(() => Promise.all(closers.map((close) => close())));
      }
      await eventually(async () => (await fetch(`${server.url}/metrics`)).text()).toMatch(
        /^portolan_subscribers 0$/m,
      );
      // Keep-alive connections close within this time.
      await sleep(7000);
      server.output.stdout = '';
      server.child.kill('SIGUSR2');
      await eventually(() => server.output.stdout).toMatch(/\}\n/);
      return {
        ...JSON.parse(server.output.stdout),
        files: countFiles(),
      };
    }

    const [before, after] = [await usageAfter(WARM_UP), await usageAfter(ROUNDS)];
    if (IS_LONG) console.log({ before, after });
    expect(after.heapMb - before.heapMb).toBeLessThan(3);
    expect(after.residentMb / before.residentMb).toBeLessThan(1.25);
    // A resync's connections to the engine stay open for a few seconds.
    await eventually(() => countFiles() - before.files).toBeLessThanOrEqual(2);
  },
);
