// Several servers on one PostgreSQL with fsync on.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from 'graphql-ws';
import pg from 'pg';
import WebSocket from 'ws';
import { SimulatedEngine } from '../support/simulated/engine.js';
import {
  docker,
  launch,
  median,
  ON_DOCKER,
  peakMegabytes,
  timed,
  until,
  withPostgres,
  type Result,
  type Server,
} from './harness.js';

const [ENGINES, CONTAINERS_EACH] = [10, 1000];

async function takeovers(url: string, signal: NodeJS.Signals) {
  const times: number[] = [];
  let holder = await launch(ON_DOCKER, '--database-url', url);
  for (let round = 0; round < 5; round++) {
    const [standby, name] = [await launch(ON_DOCKER, '--database-url', url), `bench-${signal}-${round}`];
    // At another point between two heartbeats each time.
    await sleep(round * 400);
    times.push(
      await timed(async () => {
        await holder.stop(signal);
        await docker('create', '--name', name, 'lab/busybox:1');
        await until(async () => (await standby.ask(`{ container(ref: "${name}") { id } }`)).container);
      }),
    );
    await docker('rm', name);
    holder = standby;
  }
  await holder.stop();
  return Math.max(...times);
}

export const benchTakeover = (): Promise<Result[]> =>
  withPostgres(async ({ url }) => [
    {
      work: ['A takeover after SIGKILL', await takeovers(url, 'SIGKILL')],
      baseline: ['After SIGTERM', await takeovers(url, 'SIGTERM')],
    },
  ]);

/** Times renames until a subscriber of this server has them. */
async function renameTimer({ url }: Server) {
  const client = createClient({ url: `${url.replace('http', 'ws')}/graphql`, webSocketImpl: WebSocket });
  const waiting = new Map<string, () => void>();
  const query = 'subscription { containerEvents(actions: [RENAMED]) { containerName } }';
  const next = ({ data }: any) => waiting.get(data.containerEvents.containerName)?.();
  client.subscribe({ query }, { next, error: console.error, complete() {} });
  await sleep(1000);
  let count = 0;
  const time = ({ world }: SimulatedEngine, id: string, name = `renamed-${count++}`) =>
    timed(() => new Promise<void>((resolve) => (waiting.set(name, resolve), world.rename(id, name))));
  return { time, close: () => client.dispose() };
}

function measure(serverCount: number) {
  return withPostgres(async ({ url, directory }) => {
    const engines = await Promise.all(
      Array.from({ length: ENGINES }, (_, n) => new SimulatedEngine(join(directory, `${n}.sock`)).start()),
    );
    for (const { world } of engines) for (let n = 0; n < CONTAINERS_EACH; n++) world.create(`c${n}`);
    const all = engines.flatMap((engine) =>
      [...engine.world.containers.keys()].map((id) => [engine, id] as const),
    );
    const servers: Server[] = [];
    try {
      for (let index = 0; index < serverCount; index++) {
        const own = engines
          .filter((_, n) => n % serverCount === index)
          .map(({ endpoint }) => `--runtime=docker=${endpoint}`);
        servers.push(
          await launch(
            '--database-url',
            url,
            '--host-name',
            `host${index}`,
            '--resync-interval',
            '1h',
            ...own,
          ),
        );
      }
      const { time, close } = await renameTimer(servers.at(-1)!);
      const singles: number[] = [];
      for (const [engine, id] of all.slice(0, 200))
        singles.push(await sleep(50).then(() => time(engine, id)));
      const burst = await timed(() => Promise.all(all.map(([engine, id]) => time(engine, id))));
      await close();

      const sql = new pg.Client(url);
      await sql.connect();
      const [{ bytes, connections }] = (
        await sql.query(`SELECT pg_total_relation_size('portolan_log') / count(*) AS bytes,
          (SELECT count(*) FROM pg_stat_activity WHERE application_name = 'portolan') AS connections FROM portolan_log`)
      ).rows;
      await sql.end();
      console.error(`${serverCount} servers: ${connections} connections, ${bytes} bytes for each log entry`);
      return {
        single: median(singles),
        burst,
        memory: Math.max(...servers.map(({ pid }) => peakMegabytes(pid))),
      };
    } finally {
      await Promise.all(servers.map(({ stop }) => stop()));
      await Promise.all(engines.map((engine) => engine.stop()));
    }
  });
}

export async function benchServers(): Promise<Result[]> {
  const [one, ten] = [await measure(1), await measure(ENGINES)];
  const line = (work: string, figure: keyof typeof one): Result => ({
    work: [work, ten[figure]],
    baseline: ['One server', one[figure]],
  });
  return [
    line('Ten servers: a rename until a subscriber of another has it', 'single'),
    line('Ten servers: 10,000 renames at once', 'burst'),
    { ...line('Ten servers: peak memory of the largest', 'memory'), unit: 'MB' },
  ];
}
