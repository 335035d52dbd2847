// The demo's containers: the shop, its docs and an agent, with tools in them and simulated activity.
import type { Disks } from './disks.js';
import { labelsOf, createShopStack } from './shop.js';
import { Refusal, type World } from './world.js';

const GIT = { '/usr/bin/git': 'git version 2.39.5' };

const withOpenssl = (version: string) => ({
  '/var/lib/dpkg/status': `Package: libssl3\nSource: openssl\nVersion: ${version}`,
});

/** Each file. A command's has what it prints when it is asked for its version. */
const IMAGES = {
  'nginx:1.27': withOpenssl('3.0.15-1~deb12u1'),
  'node:22': { '/usr/local/bin/node': 'v22.11.0', '/usr/bin/python3': 'Python 3.11.2', ...GIT },
  'node:16': { '/usr/local/bin/node': 'v16.20.2', '/usr/bin/python3': 'Python 3.7.3', ...GIT },
  'python:3.12': { '/usr/local/bin/python3': 'Python 3.12.7', ...GIT },
  'postgres:16': { '/usr/bin/psql': 'psql (PostgreSQL) 16.4' },
  'redis:7': withOpenssl('3.5.1-1'),
};

export const HOST_DIRECTORIES = ['/srv/shop/web', '/srv/shop/api', '/srv/docs'];

export function openDemo(world: World, disks: Disks) {
  createShopStack(world);
  world.addImage('node:16');
  for (const [tag, commands] of Object.entries(IMAGES)) {
    for (const [path, output] of Object.entries({ '/bin/sh': 'sh', ...commands }))
      disks.ofImage(tag).set(path, `${output}\n`);
  }
  const docs = { Labels: { 'com.docker.compose.project': 'docs', simulated: 'true' } };
  world.run('docs-build-1', {
    ...docs,
    Image: 'node:16',
    Cmd: ['exit 0'],
    HostConfig: { Binds: ['/srv/docs:/src'] },
  });
  world.run('docs-preview-1', { ...docs, Image: 'node:16', HostConfig: { Binds: ['/srv/docs:/site:ro'] } });
  world.run('agent', {
    Image: 'node:22',
    Labels: { simulated: 'true' },
    HostConfig: { Binds: ['/srv/shop/api:/workspace'] },
  });
}

function printLogs(world: World, turn: number) {
  const lines = {
    'shop-web-1': `GET /orders/${turn} \u001b[32m200\u001b[0m ${12 + (turn % 7)} ms`,
    'shop-api-1': `order ${turn} accepted`,
    'shop-db-1': `LOG:  statement: INSERT INTO orders VALUES (${turn})`,
  };
  for (const [name, line] of Object.entries(lines))
    if (world.container(name).state.Status === 'running') world.print(name, `${line}\n`);
}

/** Repeats the same few scenes, and returns the function that stops them. */
export function keepBusy(world: World, disks: Disks, intervalMs = 1500) {
  const job = {
    Image: 'python:3.12',
    Labels: labelsOf('report'),
    HostConfig: { AutoRemove: true, NetworkMode: 'shop_back' },
  };
  const scenes = [
    () => world.run('shop-report-run', job),
    () => world.setHealth('shop-api-1', 'unhealthy', 'GET /health: 503 Service Unavailable\n'),
    () => world.stop('shop-report-run', 0),
    () => world.setHealth('shop-api-1', 'healthy'),
    () => {
      world.print('shop-worker-1', 'Error: connection to the queue was reset\n', { stream: 2 });
      world.stop('shop-worker-1', 1);
    },
    () => world.start('shop-worker-1'),
    () => world.pause('shop-cache-1'),
    () => world.unpause('shop-cache-1'),
  ];
  let turn = 0;
  const timer = setInterval(() => {
    try {
      scenes[turn++ % scenes.length]();
      printLogs(world, turn);
      if (world.container('shop-db-1').state.Status !== 'running') return;
      // So that a snapshot has something to undo.
      disks.writeToVolume('shop_db', `orders/${turn % 50}.dat`, `order ${turn}\n`);
      disks.writeToVolume(
        'shop_db',
        'totals.csv',
        `table,rows\ncustomers,120\norders,${turn}\nproducts,48\n`,
      );
      disks.ofContainer('shop-db-1').set('/var/log/postgresql.log', `${turn} orders\n`);
    } catch (error) {
      // A snapshot or a restore is using the container.
      if (!(error instanceof Refusal)) throw error;
    }
  }, intervalMs);
  return () => clearInterval(timer);
}
