// The demo's containers: the shop, its docs and an agent, with tools in them and simulated activity.
import type { Disks } from './disks.js';
import { labelsOf, createShopStack } from './shop.js';
import { Refusal, type World } from './world.js';

const SCENE_MS = 1500;

const GIT = { '/usr/bin/git': 'git version 2.39.5' };

const withOpenssl = (version: string, name = 'libssl3') => ({
  '/var/lib/dpkg/status': `Package: ${name}\nSource: openssl\nVersion: ${version}`,
});

/** Each file. A command's has what it prints when it is asked for its version. */
const IMAGES = {
  'nginx:1.27': withOpenssl('3.0.15-1~deb12u1'),
  'node:22': {
    '/usr/local/bin/node': 'v22.11.0',
    '/usr/bin/python3': 'Python 3.11.2',
    ...GIT,
    ...withOpenssl('3.0.17-1~deb12u2'),
  },
  'node:16': {
    '/usr/local/bin/node': 'v16.20.2',
    '/usr/bin/python3': 'Python 3.7.3',
    ...GIT,
    ...withOpenssl('1.1.1n-0+deb10u6', 'libssl1.1'),
  },
  'python:3.12': { '/usr/local/bin/python3': 'Python 3.12.7', ...GIT, ...withOpenssl('3.5.1-1') },
  'postgres:16': { '/usr/bin/psql': 'psql (PostgreSQL) 16.4' },
  'redis:7': withOpenssl('3.5.1-1'),
};

/** Of images, volumes and writable layers. */
export const MEGABYTES = {
  'nginx:1.27': 192,
  'node:22': 1120,
  'node:16': 909,
  'python:3.12': 1020,
  'postgres:16': 435,
  'redis:7': 117,
  shop_db: 1640,
  shop_uploads: 380,
  'shop-api-1': 64,
  'docs-build-1': 212,
  agent: 148,
};

/** The cores and the megabytes of memory that each uses at most. */
const LOADS = {
  'shop-web-1': [0.12, 140],
  'shop-api-1': [0.45, 310],
  'shop-worker-1': [0.8, 95],
  'shop-db-1': [0.3, 620],
  agent: [1.2, 480],
};

export const HOST_DIRECTORIES = ['/srv/shop/web', '/srv/shop/api', '/srv/docs'];

export function openDemo(world: World, disks: Disks) {
  createShopStack(world);
  world.addImage('node:16');
  for (const [tag, commands] of Object.entries(IMAGES)) {
    world.image(tag).Size = MEGABYTES[tag] * 1e6;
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

const isRunning = (world: World, name: string) => world.container(name).state.Status === 'running';

/** The lines that one order leaves in the logs, and the files that it writes, so that a snapshot has something to undo. */
export function serveOrder(world: World, disks: Disks, order: number) {
  const lines = {
    'shop-proxy-1': `172.20.0.1 "GET /orders/${order} HTTP/1.1" 200`,
    'shop-web-1': `GET /orders/${order} \u001b[32m200\u001b[0m ${12 + (order % 7)} ms`,
    'shop-api-1': `order ${order} accepted`,
    'shop-db-1': `LOG:  statement: INSERT INTO orders VALUES (${order})`,
  };
  for (const [name, line] of Object.entries(lines))
    if (isRunning(world, name)) world.print(name, `${line}\n`);
  if (!isRunning(world, 'shop-db-1')) return;
  disks.writeToVolume('shop_db', `orders/${order % 50}.dat`, `order ${order}\n`);
  disks.writeToVolume('shop_db', 'totals.csv', `table,rows\ncustomers,120\norders,${order}\nproducts,48\n`);
  disks.ofContainer('shop-db-1').set('/var/log/postgresql.log', `${order} orders\n`);
}

export function crashMailer(world: World) {
  world.print('shop-mailer-1', "KeyError: 'SMTP_HOST'\n", { stream: 2 });
  world.crashAndRestart('shop-mailer-1');
}

function varyUsage(world: World, turn: number) {
  for (const [index, [name, [cores, megabytes]]] of Object.entries(LOADS).entries()) {
    if (!isRunning(world, name)) continue;
    const [{ usage }, share] = [world.container(name), Math.abs(Math.sin(turn / 4 + index))];
    usage.burstMs = (usage.burstMs ?? 0) + cores * share * SCENE_MS;
    usage.memoryBytes = Math.round(megabytes * 1e6 * (0.85 + 0.15 * share));
  }
}

/** Repeats the same few scenes, and returns the function that stops them. What the user has stopped stays so. */
export function keepBusy(world: World, disks: Disks, earlierOrders: number) {
  const job = {
    Image: 'python:3.12',
    Labels: labelsOf('report'),
    HostConfig: { AutoRemove: true, NetworkMode: 'shop_back' },
  };
  const ifRunning = (name: string, scene: (name: string) => unknown) => () =>
    isRunning(world, name) && scene(name);
  const scenes = [
    () => world.run('shop-report-run', job),
    ifRunning('shop-api-1', (name) =>
      world.setHealth(name, 'unhealthy', 'GET /health: 503 Service Unavailable\n'),
    ),
    () => world.stop('shop-report-run', 0),
    ifRunning('shop-worker-1', (name) => {
      world.print(name, 'Error: connection to the queue was reset\n', { stream: 2 });
      world.stop(name, 1);
    }),
    ifRunning('shop-api-1', (name) => world.setHealth(name, 'healthy')),
    () => world.container('shop-worker-1').state.ExitCode === 1 && world.start('shop-worker-1'),
    ifRunning('shop-mailer-1', () => crashMailer(world)),
  ];
  let turn = 0;
  const timer = setInterval(() => {
    const steps = [
      scenes[turn++ % scenes.length],
      () => serveOrder(world, disks, earlierOrders + turn),
      () => varyUsage(world, turn),
    ];
    for (const step of steps)
      try {
        step();
      } catch (error) {
        // A snapshot or a restore is using the container.
        if (!(error instanceof Refusal)) throw error;
      }
  }, SCENE_MS);
  return () => clearInterval(timer);
}
