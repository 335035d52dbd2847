import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { connect, openStore } from '../../src/store/open.js';
import { Client } from '../support/client.js';
import { onEachDatabase } from '../support/databases.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { simulate } from '../support/simulated/start.js';

const Labels = { APP_API_KEY: 'hunter2', target: 'postgres://u:hunter2@db/x', tier: 'front' };
const asList = (labels: object) => Object.entries(labels).map(([key, value]) => ({ key, value }));
const KINDS = ['containers', 'images', 'volumes', 'networks'];
const labelsQuery = (args = '') =>
  `{ ${KINDS.map((kind) => `${kind} { nodes { labels${args} { key value } } }`).join(' ')} }`;
const labelled = (data) =>
  KINDS.map((kind) => data[kind].nodes.find(({ labels }) => labels.length === 3)?.labels);

function readDatabaseFiles(dataDir: string) {
  const names = readdirSync(dataDir).filter((name) => name.includes('.db'));
  return Buffer.concat(names.map((name) => readFileSync(`${dataDir}/${name}`)));
}

async function start() {
  const engine = await simulate();
  const server = await startPortolan([engine]);
  const { world } = engine;
  const events = await server.events();
  world.addImage('shop:1', { Labels });
  world.createVolume({ Name: 'data', Labels });
  world.createNetwork({ Name: 'front', Labels });
  world.run('web', { Labels });
  world.remove(world.create('brief', { Labels }).id);
  await eventually(() => events.actionsOf('brief')).toContain('REMOVED');
  await server.refresh((await server.runtimes('id'))[0].id);
  return { ...server, reader: new Client(server.url, server.tokens!.read) };
}

test('a credential in a label is in no reply, log or database file, on any kind of resource', async () => {
  const { reader, logs, dataDir } = await start();
  const withheld = asList({ ...Labels, APP_API_KEY: null, target: null });
  expect(labelled(await reader.query(labelsQuery()))).toEqual(KINDS.map(() => withheld));
  const history = JSON.stringify(
    await reader.query('{ history(first: 1000) { nodes { fields { field before after } } } }'),
  );
  expect(history).toContain('APP_API_KEY');
  for (const text of [history, logs.join(), readDatabaseFiles(dataDir)])
    expect(text.includes('hunter2')).toBe(false);
});

test('only an admin can reveal it, and a filter does not confirm a guess', async () => {
  const { reader, client, container } = await start();
  expect(labelled(await client.query(labelsQuery('(reveal: true)')))).toEqual(
    KINDS.map(() => asList(Labels)),
  );
  expect(
    await container('web', 'a: label(key: "APP_API_KEY") b: label(key: "APP_API_KEY", reveal: true)'),
  ).toEqual({ a: null, b: 'hunter2' });
  expect(await reader.error(labelsQuery('(reveal: true)'))).toMatchObject({ code: 'FORBIDDEN' });

  const count = async (label: string) =>
    (await reader.query(`{ containers(filter: { labels: ["${label}"] }) { totalCount } }`)).containers
      .totalCount;
  const guesses = ['APP_API_KEY=hunter2', 'APP_API_KEY=', 'APP_API_KEY=null', 'APP_API_KEY', 'tier=front'];
  expect(await Promise.all(guesses.map(count))).toEqual([0, 0, 0, 1, 1]);
});

onEachDatabase((newDatabase) => {
  test('what version 0.1.0 stored is withheld at the first start, and leaves the database files', async () => {
    const address = await newDatabase();
    await (await openStore(address)).close();
    const row = (labels: object) => ({ facts: { labels } });
    const documentsWith = (labels: object, message: string) =>
      [row(labels), { before: row(labels), after: null }, { labels }, { error: { code: 'X', message } }].map(
        (each) => JSON.stringify(each),
      );
    const [resource, change, event, record] = documentsWith(Labels, 'data: pass=hunter2: invalid argument');
    const old = await connect(address);
    await old.write(async (client) => {
      await client.migration.delete({ where: { name: 'withhold_credentials' } });
      await client.resource.create({ data: { id: 'a', type: 'container-image', document: resource } });
      await client.record.create({ data: { id: 'b', type: 'operation', serverId: '', document: record } });
      const data = Array.from({ length: 600 }, (_, sequence) => ({
        sequence,
        revision: sequence,
        kind: '',
        topic: '',
        loggedAt: 0,
        happenedAt: 0,
        document: sequence < 599 ? change : event,
      }));
      for (const each of data) await client.logEntry.create({ data: each });
    });
    await old.close();

    await (await openStore(address)).close();
    const database = await connect(address);
    const rows = await database.read(async (client) => [
      ...(await client.resource.findMany()),
      ...(await client.logEntry.findMany({ orderBy: { sequence: 'asc' } })),
      ...(await client.record.findMany()),
    ]);
    await database.close();
    expect([...new Set(rows.map(({ document }) => document))]).toEqual(
      documentsWith({ ...Labels, APP_API_KEY: null, target: null }, 'data: ***: invalid argument'),
    );
    const files = address.provider === 'sqlite' ? readDatabaseFiles(dirname(address.file)) : '';
    expect(files.includes('hunter2')).toBe(false);
  });
});
