// Storage that the lab's LXD cannot have, on a fake Incus that accepts any snapshot and records each change.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { controlLookups } from '../support/control.js';
import { startPortolan } from '../support/portolan.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { temporaryDirectory } from '../support/temporary.js';

const [INSTANCE, VOLUMES] = ['/1.0/instances/web', '/1.0/storage-pools/default/volumes/custom'];

async function start(driver: string, dependent = 'false') {
  const pool = { name: 'default', driver, config: {} };
  const volume = { name: 'data', content_type: 'filesystem', config: { dependent } };
  const disk = { type: 'disk', pool: 'default', source: 'data', path: '/data', dependent };
  const instance = {
    name: 'web',
    project: 'default',
    type: 'container',
    architecture: 'x86_64',
    status: 'Stopped',
    ephemeral: false,
    expanded_devices: { root: { type: 'disk', pool: 'default', path: '/' }, disk },
  };
  const environment = {
    server: 'incus',
    server_version: '7.0',
    server_name: 'here',
    server_clustered: false,
    certificate_fingerprint: 'a',
  };
  const replies: Record<string, any> = {
    '/1.0': { api_version: '1.0', auth: 'trusted', environment },
    '/1.0/projects': [{ name: 'default' }],
    '/1.0/storage-pools': [pool],
    '/1.0/instances': [instance],
    [INSTANCE]: instance,
    [VOLUMES]: [volume],
  };
  const changes: string[] = [];
  const incus = createServer((request, response) => {
    const { pathname } = new URL(request.url!, 'http://incus');
    void text(request).then((body) => {
      if (pathname.endsWith('/console')) return void response.end('init started\r\nlogin: ');
      if (request.method !== 'GET') changes.push(`${request.method} ${pathname}`);
      if (request.method === 'POST') (replies[pathname] ??= []).push(`${pathname}/${JSON.parse(body).name}`);
      response.end(JSON.stringify({ type: 'sync', metadata: replies[pathname] ?? [] }));
    });
  });
  const events = new WebSocketServer({ server: incus });
  const socket = `${temporaryDirectory()}/unix.socket`;
  await once(incus.listen(socket), 'listening');
  onTestFinished(() => {
    events.close();
    incus.close();
  });
  const server = await startPortolan([], { runtime: [`lxd=${socket}`] });
  return { ...sandboxLookups(server), ...controlLookups(server), pool, volume, disk, changes };
}

const notCovered = (name: string, reason: string) => ({
  code: 'STRATEGY_UNAVAILABLE',
  message: expect.stringMatching(new RegExp(`^${name} is not kept: .*${reason}`)),
});

test.each(['zfs', 'truenas', 'linstor'])(
  'on %s no snapshot is taken, since a restore would delete later snapshots',
  async (driver) => {
    const { plan, take, mutationError, changes } = await start(driver);
    expect((await plan('web', 'data')).warnings).toEqual(
      expect.arrayContaining([
        notCovered('web', 'delete the later ones'),
        notCovered('data', 'delete the later ones'),
      ]),
    );
    expect(await mutationError(`snapshotRestore(id: "${await take('web', 'data')}")`)).toMatchObject({
      code: 'UNSUPPORTED',
    });
    expect(changes).toEqual([]);
  },
);

test.each(['web', 'data'])('an earlier snapshot of %s on such a pool is not restored', async (name) => {
  const { take, mutationError, pool, changes } = await start('dir');
  const snapshot = await take(name);
  expect(changes).toContain(`POST ${VOLUMES}/data/snapshots`);
  pool.driver = 'truenas';
  changes.length = 0;
  expect(await mutationError(`snapshotRestore(id: "${snapshot}")`)).toMatchObject({
    code: 'UNSUPPORTED',
    message: expect.stringContaining('delete the later ones'),
  });
  expect(changes).toEqual([]);
});

test('a dependent volume does not fail a snapshot, which warns that it and its instance are not covered', async () => {
  const { operate, changes } = await start('dir', 'true');
  expect(await operate('snapshotCreate(input: { resources: ["web", "data"] })')).toMatchObject({
    status: 'SUCCEEDED',
    warnings: expect.arrayContaining([
      notCovered('web', 'dependent volume'),
      notCovered('data', 'dependent volume'),
    ]),
  });
  expect(changes).toEqual([]);
});

test("the log is the console's output, which has no times and cannot be followed", async () => {
  const { logs, follow } = await start('dir');
  expect((await logs({})).lines).toMatchObject([{ text: 'init started', at: null }, { text: 'login: ' }]);
  await expect(logs({}, { since: '2026-01-01T00:00:00Z' })).rejects.toThrow('UNSUPPORTED');
  const stream = follow({}, { last: 1 });
  await expect
    .poll(() => [stream.texts(), stream.items.at(-1)?.problems])
    .toEqual([['login: '], [{ containerName: 'web', code: 'UNSUPPORTED' }]]);
});
