// The manual's examples that a simulated engine is enough for, taken from their pages.
import { copyFileSync, cpSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer } from 'node:tls';
import { describe, expect, test } from 'vitest';
import { untilReady } from '../support/cli.js';
import { Client } from '../support/client.js';
import { NO_POSTGRES_REASON } from '../support/databases.js';
import { listenOnFreePort } from '../support/lab.js';
import { example } from '../support/manual.js';
import { reasonIfMissing, skipIf } from '../support/prerequisites.js';
import { eventually, lookups, startPortolan } from '../support/portolan.js';
import { certificateDirectory, startSshd } from '../support/remote.js';
import { openShell, rowsOf } from '../support/shell.js';
import { simulate } from '../support/simulated/start.js';
import { listContainerNames, newCluster } from '../support/cluster.js';
import { temporaryTree } from '../support/temporary.js';

/** A server that watches one container of the project in ~/shop, and its user's shell in that project. */
async function createShopStack() {
  const [engine, home] = [await simulate(), temporaryTree({ 'shop/src/main.ts': '' })];
  const project = join(home, 'shop');
  engine.world.run('shop-api-1', { HostConfig: { Binds: [`${project}:/app`] } });
  const server = await startPortolan([engine]);
  const shell = openShell({ home, cwd: project, env: { PORTOLAN_DATA_DIR: server.dataDir } });
  return { ...server, ...shell, engine, home, project };
}

describe('api.md', () => {
  skipIf(reasonIfMissing('curl'));

  test('curl lists the containers', async () => {
    const { run, url } = await createShopStack();
    expect(JSON.parse(await run(example('docs/api.md', 'curl', { 'http://127.0.0.1:4000': url })))).toEqual({
      data: { containers: { nodes: [{ containerName: 'shop-api-1', state: 'RUNNING' }] } },
    });
  });
});

test('files.md: both forms of `path` list every place where the file is visible', async () => {
  const { run, engine, project, container } = await createShopStack();
  engine.world.create('docs', { HostConfig: { Binds: [`${project}/src:/source:ro`] } });
  await eventually(() => container('docs')).not.toBeNull();
  for (const command of [example('docs/files.md', 'path shop-api-1:'), example('docs/files.md', 'path ./')]) {
    expect(
      rowsOf(await run(command))
        .map((row) => row.join(' | '))
        .toSorted(),
    ).toEqual([
      `here | (the host) | ${project}/src/main.ts | read-write`,
      'here | docs | created | /source/main.ts | read-only',
      'here | shop-api-1 | running | /app/src/main.ts | read-write',
    ]);
  }
});

describe('registry.md', () => {
  skipIf(reasonIfMissing('sshd') || reasonIfMissing('docker'));

  test('a container, a directory and a runtime are registered, and the project is listed', async () => {
    const [build] = [await simulate(), await startSshd()];
    build.world.run('builder');
    const shop = await createShopStack();
    const { run, resource, project } = shop;
    const { id } = await shop.container('shop-api-1');

    await run(example('docs/registry.md', 'add container-instance'));
    await run(example('docs/registry.md', 'add fs-directory'));
    await run(example('docs/registry.md', 'add container-runtime', { 'ci@build': `box${build.socketPath}` }));
    expect(await resource('shop/source', 'displayName')).toEqual({ displayName: project });
    await eventually(() => shop.container('builder', 'runtime { name }')).toEqual({
      runtime: { name: 'local/build' },
    });

    const listed = await run(example('docs/registry.md', 'resource list'));
    expect(rowsOf(listed)).toContainEqual([
      id,
      'container-instance',
      'shop-api-1',
      'shop/api',
      'running',
      'shop',
    ]);
    expect(listed).not.toContain('builder');
  });
});

describe('engines.md', () => {
  skipIf(reasonIfMissing('openssl'));

  test('Docker is added with the certificates in ~/.docker', async () => {
    const [build, own, client] = [await simulate(), certificateDirectory(), certificateDirectory()];
    const [key, cert, ca] = [`${own}/key.pem`, `${own}/cert.pem`, `${client}/cert.pem`].map((file) =>
      readFileSync(file),
    );
    const port = await listenOnFreePort(
      createServer({ key, cert, ca, requestCert: true }, (socket) =>
        pipeline(socket, connect(build.socketPath), socket, () => {}),
      ),
    );
    build.world.run('builder');
    const shop = await createShopStack();
    cpSync(client, `${shop.home}/.docker`, { recursive: true });
    copyFileSync(`${own}/cert.pem`, `${shop.home}/.docker/ca.pem`);

    await shop.run(example('docs/engines.md', '--engine-type docker', { 'build:2376': `127.0.0.1:${port}` }));
    await eventually(() => listContainerNames(shop)).toEqual(['builder', 'shop-api-1']);
  });
});

describe('several-servers.md', () => {
  skipIf(NO_POSTGRES_REASON);

  test('each of two servers serves the containers of both, for the same token', async () => {
    const { url } = await newCluster();
    const script = [
      example('docs/several-servers.md', 'PORTOLAN_DATABASE_URL', {
        'postgresql://portolan:PASSWORD@db.example.com/portolan?sslmode=verify-full': url,
      }),
      example('docs/several-servers.md', 'PORTOLAN_ADMIN_TOKEN', {
        'ADMIN_TOKEN=...': 'ADMIN_TOKEN=for-admins',
        'READ_TOKEN=...': 'READ_TOKEN=for-readers',
      }),
      example('docs/several-servers.md', 'portolan serve'),
    ].join('\n');
    const serveOn = async (host: string) => {
      const { world, endpoint } = await simulate();
      world.run(`on-${host}`);
      const env = { PORTOLAN_PORT: '0', PORTOLAN_HOST_NAME: host, PORTOLAN_RUNTIME: `docker=${endpoint}` };
      return lookups(new Client(await untilReady(openShell({ env }).start(script)), 'for-readers'));
    };
    for (const server of [await serveOn('a'), await serveOn('b')])
      await eventually(() => listContainerNames(server)).toEqual(['on-a', 'on-b']);
  });
});
