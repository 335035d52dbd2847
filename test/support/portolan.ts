import { pino } from 'pino';
import { expect, onTestFinished } from 'vitest';
import type { Machine } from '../../src/engines/discovery/locations.js';
import { startServer } from '../../src/server/server.js';
import { readSettings, type SettingName } from '../../src/server/settings.js';
import { Client } from './client.js';
import { temporaryDirectory } from './temporary.js';

type Flags = Partial<Record<SettingName, string | number | string[]>>;

/** A server in this process, once it is ready. It sees only the engines given, or those of a fake `machine`. */
export async function startPortolan(
  engines: { endpoint: string }[] = [],
  flags: Flags = {},
  machine?: Machine,
) {
  const server = await launchPortolan(engines, flags, machine);
  await server.ready;
  return server;
}

export async function launchPortolan(engines: { endpoint: string }[], flags: Flags = {}, machine?: Machine) {
  const given = {
    port: 0,
    hostName: 'here',
    noAutoDetect: String(!machine),
    runtime: engines.map(({ endpoint }) => `docker=${endpoint}`),
    dataDir: flags.dataDir ?? temporaryDirectory(),
    ...flags,
  };
  const texts = Object.entries(given).map(([name, value]) => [name, [value].flat().map(String)]);
  const settings = readSettings(Object.fromEntries(texts), {});
  const logs: string[] = [];
  const logger = pino({}, { write: (line) => logs.push(line) });
  const server = await startServer(
    settings,
    machine ?? { env: {}, home: settings.dataDir, root: settings.dataDir },
    logger,
  );
  onTestFinished(() => server.stop());

  const client = new Client(server.url, server.tokens?.admin);
  return { ...server, ...lookups(client), client, logs, dataDir: settings.dataDir };
}

export type Portolan = Awaited<ReturnType<typeof startPortolan>>;

/** A server in this process or in another. */
export type TestServer = ReturnType<typeof lookups> & { client: Client };

export const ADD = 'mutation ($input: ResourceAddInput!) { resourceAdd(input: $input) { resource { id } } }';
export const UPDATE =
  'mutation ($input: ResourceUpdateInput!) { resourceUpdate(input: $input) { resource { id } } }';
export const REMOVE =
  'mutation ($ref: String!) { resourceRemove(ref: $ref) { resource { id origin name } } }';

/** The queries that most tests make. */
export function lookups(client: Client) {
  return {
    container: async (ref: string, fields = 'id state') =>
      (await client.query(`query ($ref: String!) { container(ref: $ref) { ${fields} } }`, { ref })).container,
    list: async (field: string, fields: string): Promise<any[]> =>
      (await client.query(`{ ${field}(first: 10000) { nodes { ${fields} } } }`))[field].nodes,
    runtimes: async (fields = 'connection'): Promise<any[]> =>
      (await client.query(`{ runtimes { ${fields} } }`)).runtimes,
    resource: async (ref: string, fields = 'id presence') =>
      (await client.query(`query ($ref: String!) { resource(ref: $ref) { ${fields} } }`, { ref })).resource,
    add: async (spec: object, more = {}, fields = 'id presence') =>
      (await client.query(ADD.replace('id', fields), { input: { spec, ...more } })).resourceAdd.resource,
    update: async (ref: string, changes: object, fields = 'id') =>
      (await client.query(UPDATE.replace('id', fields), { input: { ref, ...changes } })).resourceUpdate
        .resource,
    remove: async (ref: string) => (await client.query(REMOVE, { ref })).resourceRemove.resource,
    refresh: async (ref: string, fields = 'id') =>
      (await client.query(`mutation { resourceRefresh(ref: "${ref}") { resource { ${fields} } } }`))
        .resourceRefresh.resource,
    /** Container events from now on, each as `name ACTION`. */
    async events(transport?: Parameters<Client['subscribe']>[2]) {
      const { revision } = await client.query('{ revision }');
      const fields = 'revision at action containerName exitCode health inferred resourceId';
      const stream = client.subscribe(
        `subscription { containerEvents(after: "${revision}") { ${fields} } }`,
        {},
        transport,
      );
      const of = (name: string) => stream.items.filter(({ containerName }) => containerName === name);
      return { stream, of, actionsOf: (name: string) => of(name).map(({ action }) => action) };
    },
  };
}

/** `expect(await read())`, retried until it passes. */
export const eventually = expect.poll;
