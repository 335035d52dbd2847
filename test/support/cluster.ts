// Servers that share one PostgreSQL.
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { expect } from 'vitest';
import { spawnServer } from './cli.js';
import { newPostgres } from './databases.js';
import { serveInProcess } from './in-process.js';
import { readGraphState } from './replica.js';

const TOKENS = { PORTOLAN_ADMIN_TOKEN: 'admin-token', PORTOLAN_READ_TOKEN: 'read-token' };

interface JoinOptions {
  flags?: string[];
  dataDir?: string;
}

export async function newCluster(databaseUrl?: string) {
  const url = databaseUrl ?? (await newPostgres()).url;
  async function sql(text: string): Promise<any[]> {
    const client = new pg.Client(url);
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  }
  const argsOf = (host: string, engines: { endpoint: string }[], flags: string[] = []) => [
    `--database-url=${url}`,
    `--host-name=${host}`,
    ...engines.map(({ endpoint }) => `--runtime=docker=${endpoint}`),
    ...flags,
  ];
  return {
    url,
    join: (host: string, engines: { endpoint: string }[] = [], { flags, dataDir }: JoinOptions = {}) =>
      serveInProcess(argsOf(host, engines, flags), dataDir, { env: TOKENS }),
    /** A server in a process of its own, which can be sent signals. */
    spawn: (
      host: string,
      engines: { endpoint: string }[] = [],
      { flags, dataDir, env, launcher }: JoinOptions & { env?: object; launcher?: string[] } = {},
    ) => spawnServer(argsOf(host, engines, flags), dataDir, { env: { ...TOKENS, ...env }, launcher }),
    sql,
    /** Waits until a statement is in `pg_sleep`. */
    waitForPgSleep: () =>
      expect
        .poll(() =>
          sql("SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()"),
        )
        .toHaveLength(1),
  };
}

export type ClusterServer = Pick<
  Awaited<ReturnType<typeof serveInProcess>>,
  'url' | 'client' | 'list' | 'runtimes'
>;

export const nameOf = (host: string, { url }: ClusterServer) => `${host}:${new URL(url).port}`;

export const listContainerNames = async ({ list }: Pick<ClusterServer, 'list'>): Promise<string[]> =>
  (await list('containers', 'containerName')).map(({ containerName }): string => containerName).toSorted();

export const listHolders = async ({ runtimes }: ClusterServer): Promise<string[]> =>
  (await runtimes('connection holder { host }'))
    .map(({ connection, holder }) => `${connection} ${holder?.host}`)
    .toSorted();

/** Waits until all servers have the same revision and graph, and returns the graph. */
export async function waitForSameState(servers: ClusterServer[]) {
  const read = async ({ client }: ClusterServer) =>
    [await readGraphState(client), await client.query('{ revision }')] as const;
  let states: Awaited<ReturnType<typeof read>>[] = [];
  await expect
    .poll(async () => {
      states = await Promise.all(servers.map(read));
      return new Set(states.map((state) => JSON.stringify(state))).size;
    })
    .toBe(1);
  return states[0]![0];
}

/** Repeats `step` until the returned function is called, which resolves with the number of repetitions. */
export function repeatUntilStopped(step: (turn: number) => unknown, pauseMs = 10) {
  let [turn, isOver] = [0, false];
  const running = (async () => {
    while (!isOver) await Promise.all([step(turn++), sleep(pauseMs)]);
  })();
  return async () => {
    isOver = true;
    await running;
    return turn;
  };
}
