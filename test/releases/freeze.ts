// Writes test/releases/VERSION: this version's databases, schema and commands, which every later version must support.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'libsql';
import { pino } from 'pino';
import { startServer } from '../../src/server/server.js';
import { readSettings } from '../../src/server/settings.js';
import { ROOT } from '../support/cli.js';
import { Client } from '../support/client.js';
import { commandLines } from '../support/commands.js';
import { lookups } from '../support/portolan.js';
import { POSTGRES_BIN, startPostgres } from '../support/postgres.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { Disks } from '../support/simulated/disks.js';
import { sendJson, SimulatedEngine } from '../support/simulated/engine.js';
import { IMAGE } from '../support/simulated/world.js';

const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const RELEASE = join(ROOT, 'test/releases', version);
/** The engine's socket path is stored, so it must not be specific to this machine. */
const WORK = '/tmp/portolan-release';
const [HOST_ROOT, DATA_DIR] = [join(WORK, 'host'), join(WORK, 'data')];
const NOTES = join(HOST_ROOT, 'srv/project/notes');

const QUERY = `{
  resources(first: 1000) { nodes {
    id type name description origin presence linkedProjects sandboxStrategyOverride createdAt updatedAt properties
    links { nodes { id kind fromId toId coherence } }
  } }
  snapshots { nodes { id label isUndo createdAt sizeBytes domains { boundaryId displayName strategy mechanism } } }
  sandboxes { nodes { id sandboxState base { id } checkpoints { id } forkOf { id } } }
  operations { nodes { id status snapshot { id } undo { id } } }
  containerEvents { nodes { revision at action containerName resourceId exitCode } }
  controlEvents { nodes { revision at action containerName resourceId role } }
  history(first: 1000) { nodes { revision at kind resourceId type displayName } }
}`.replaceAll(/\s+/g, ' ');

async function serve(engine: SimulatedEngine, databaseUrl: string) {
  const settings = readSettings(
    {
      port: ['0'],
      noAutoDetect: ['true'],
      hostName: ['here'],
      hostRoot: [HOST_ROOT],
      dataDir: [DATA_DIR],
      databaseUrl: [databaseUrl],
      // Otherwise the undo would be deleted once the release is a month old.
      snapshotRetention: ['100y'],
      runtime: [`docker=${engine.endpoint}`],
    },
    {},
  );
  const server = await startServer(settings, { env: {}, home: WORK, root: WORK }, pino({ level: 'error' }));
  await server.ready;
  const client = new Client(server.url, server.tokens!.admin);
  return { ...server, ...lookups(client), ...sandboxLookups({ client }), client };
}

/** Performs typical user actions, and returns the revision that a subscriber had halfway. */
async function use(engine: SimulatedEngine, databaseUrl: string) {
  const { world } = engine;
  world.run('web', {
    Image: 'lab/busybox:1',
    Labels: { 'com.docker.compose.project': 'shop' },
    HostConfig: { Binds: ['uploads:/uploads'], PortBindings: { '80/tcp': [{ HostPort: '8080' }] } },
  });
  // Not started: a running one's mount is tied to an inode, which no copy of the directory has.
  world.create('job', { Image: 'lab/busybox:1', HostConfig: { Binds: ['/srv/project:/app'] } });
  world.createVolume({ Name: 'gone' });

  const { add, update, refresh, take, restore, operate, container, client, stop } = await serve(
    engine,
    databaseUrl,
  );
  await add(
    { fsDirectory: { path: '/srv/project' } },
    { name: 'shop/source', sandboxStrategy: 'COPY_ON_WRITE' },
  );
  await add(
    { tool: { kind: 'LSP_SERVER', requirements: [{ command: 'node', version: '>=18' }] } },
    { name: 'shop/lsp' },
  );
  await add({ containerVolume: { volumeName: 'gone' } }, { name: 'shop/gone' });
  world.removeVolume('gone');
  await refresh('shop/gone');
  await client.query('mutation { containerRestart(ref: "web") { resource { id } } }');

  const { revision } = await client.query('{ revision }');
  const web = await update('web', {
    name: 'shop/web',
    description: 'Caf\u00e9 "front"',
    linkProjects: ['shop'],
  });
  world.rename('web', 'front');
  while ((await container('shop/web', 'containerName')).containerName !== 'front') await sleep(20);

  const snapshotId = await take('shop/source');
  writeFileSync(NOTES, 'undone');
  await restore(snapshotId);
  const { sandbox } = await operate('sandboxOpen(input: { resources: ["shop/source"] })');
  await operate(`sandboxCheckpoint(id: "${sandbox.id}")`);
  await stop();
  return { halfway: { revision, changedSince: [web.id] }, sandboxId: sandbox.id };
}

/** Forks a container that has changed a file of its image, and gives the fork a token. */
async function forkContainer(engine: SimulatedEngine, databaseUrl: string) {
  const disks = new Disks(engine);
  disks.ofImage(IMAGE).set('/etc/motd', 'of the image').set('/etc/profile', 'of the image');
  engine.world.run('task');
  disks.ofContainer('task').set('/etc/motd', 'kept');

  const { take, fork, client, stop } = await serve(engine, databaseUrl);
  const snapshotId = await take('task');
  const [{ id }] = await fork(snapshotId);
  const { sandboxTokenCreate } = await client.query(
    `mutation { sandboxTokenCreate(id: "${id}") { token expiresAt } }`,
  );
  await stop();
  return { id, snapshotId, files: Object.fromEntries(disks.ofContainer('task')), ...sandboxTokenCreate };
}

async function freeze(provider: string, databaseUrl: string, save: (folder: string) => void) {
  rmSync(WORK, { recursive: true, force: true });
  mkdirSync(join(NOTES, '..'), { recursive: true });
  writeFileSync(NOTES, 'kept');
  const engine = await new SimulatedEngine(join(WORK, 'engine.sock')).start();
  const fork = await forkContainer(engine, databaseUrl);
  const done = await use(engine, databaseUrl);

  // A second start reads the whole engine. Its recorded replies let a later version be tested against the same engine.
  const replies: Record<string, unknown> = {};
  engine.inject(/^GET (?!\/events)/, (response, reply, { path }) =>
    sendJson(response, (replies[path] = reply())),
  );
  const { client, stop } = await serve(engine, databaseUrl);
  const answer = await client.query(QUERY);
  await stop();
  await engine.stop();
  // These depend on the socket path, which is different in a test.
  const runtime = answer.resources.nodes.find(({ type }) => type === 'CONTAINER_RUNTIME');
  for (const field of ['properties', 'updatedAt']) delete runtime[field];

  const folder = join(RELEASE, provider);
  cpSync(DATA_DIR, join(folder, 'data'), {
    recursive: true,
    filter: (path) => !/portolan\.db|\.token$/.test(path),
  });
  save(folder);
  const facts = { ...done, fork, owner: process.getuid!(), query: QUERY, answer, replies };
  writeFileSync(join(folder, 'facts.json'), `${JSON.stringify(facts)}\n`);
  rmSync(WORK, { recursive: true });
}

if (!POSTGRES_BIN) throw new Error('Freezing a release needs PostgreSQL. Install it.');
rmSync(RELEASE, { recursive: true, force: true });

const file = join(DATA_DIR, 'portolan.db');
await freeze('sqlite', `file:${file}`, (folder) => {
  new Database(file).prepare('VACUUM INTO ?').run([join(folder, 'data/portolan.db')]);
});
const postgres = await startPostgres();
await freeze('postgresql', postgres.url, (folder) => {
  const options = ['--no-owner', '--no-privileges', '--inserts', postgres.url];
  const dump = execFileSync(join(POSTGRES_BIN!, 'pg_dump'), options, { encoding: 'utf8' });
  // Without psql's own commands, any client can load it.
  writeFileSync(
    join(folder, 'dump.sql'),
    dump.replaceAll(/^(\\|--).*\n/gm, '').replaceAll(/\n{3,}/g, '\n\n'),
  );
}).finally(() => postgres.remove());

cpSync(join(ROOT, 'schema.graphql'), join(RELEASE, 'schema.graphql'));
writeFileSync(join(RELEASE, 'commands.txt'), `${(await commandLines()).join('\n')}\n`);
