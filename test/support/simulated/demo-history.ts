// The demo's first hour. A server watches it happen under a clock that jumps, so all that it stores is its own work.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { defaultDatabaseFile } from '../../../src/server/data-directory.js';
import { startServer } from '../../../src/server/server.js';
import type { Settings } from '../../../src/server/settings.js';
import { connect } from '../../../src/store/open.js';
import { crashMailer, HOST_DIRECTORIES, openDemo, serveOrder } from './demo-stack.js';
import type { Disks } from './disks.js';
import { labelsOf } from './shop.js';
import type { World } from './world.js';

const MINUTES = 55;
/** For an event to cross the socket. */
const EVENT_DELAY_MS = 25;

interface Stage {
  world: World;
  disks: Disks;
  mutate: (field: string) => Promise<void>;
  writeHostFile: (path: string, content: string) => void;
}

const checkout = (total: string) => `export function totalOf(cart) {\n  return ${total};\n}\n`;

const STEPS: [minutesAgo: number, step: (stage: Stage) => unknown][] = [
  [
    46,
    ({ mutate }) =>
      mutate('snapshotCreate(input: { resources: ["shop-db-1"], label: "before the migration" })'),
  ],
  [42, ({ world }) => world.run('shop-migrate-1', { Image: 'python:3.12', ...inShop('migrate') })],
  [
    40,
    ({ world, disks }) => {
      disks.writeToVolume('shop_db', 'schema.sql', 'CREATE TABLE orders (id int, total int, coupon text);\n');
      world.print('shop-migrate-1', 'Applying 0007_coupons\n');
      world.print('shop-migrate-1', 'ERROR: relation "coupons" does not exist\n', { stream: 2 });
      world.stop('shop-migrate-1', 1);
    },
  ],
  [
    33,
    ({ world }) => {
      const { config, hostConfig } = world.container('shop-web-1');
      world.remove('shop-web-1');
      world.run('shop-web-1', { ...config, HostConfig: hostConfig });
    },
  ],
  [28, ({ world }) => world.run('docs-index-1', { ...inDocs, HostConfig: { Memory: 256 * 2 ** 20 } })],
  [
    26,
    ({ world }) => {
      world.print('docs-index-1', 'Indexing 48,210 pages\n');
      world.runOutOfMemory('docs-index-1');
    },
  ],
  [21, ({ mutate }) => mutate('containerRestart(ref: "shop-cache-1")')],
  [
    16,
    async ({ mutate, writeHostFile }) => {
      await mutate(
        'resourceAdd(input: { spec: { fsDirectory: { path: "/srv/shop/api" } }, sandboxStrategy: COPY_ON_WRITE })',
      );
      await mutate('sandboxOpen(input: { resources: ["agent"], label: "add coupons" })');
      writeHostFile('/srv/shop/api/src/checkout.js', checkout('cart.subtotal - discountOf(cart.coupon)'));
      writeHostFile('/srv/shop/api/src/coupons.js', 'export const discountOf = (code) => (code ? 5 : 0);\n');
    },
  ],
  [
    11,
    ({ world }) => {
      world.create('docs-search-1', inDocs);
      world.failToStart('docs-search-1', 'exec: "meilisearch": executable file not found in $PATH');
    },
  ],
  [5, ({ world }) => world.run('shop-mailer-1', { Image: 'python:3.12', ...inShop('mailer') })],
  [4, ({ world }) => crashMailer(world)],
  [2, ({ world }) => crashMailer(world)],
];

const inShop = (service: string) => ({ Labels: labelsOf(service), HostConfig: { NetworkMode: 'shop_back' } });
const inDocs = { Image: 'node:16', Labels: { 'com.docker.compose.project': 'docs', simulated: 'true' } };

/** Creates the stack, and leaves its history, a snapshot and an open sandbox in the data directory. */
export async function recordHistory(world: World, disks: Disks, settings: Settings) {
  const writeHostFile = (path: string, content: string) => {
    mkdirSync(dirname(join(settings.hostRoot, path)), { recursive: true });
    writeFileSync(join(settings.hostRoot, path), content);
  };
  for (const path of HOST_DIRECTORIES) writeHostFile(`${path}/README.md`, 'Simulated.\n');
  writeHostFile('/srv/shop/api/src/checkout.js', checkout('cart.subtotal'));
  const clock = replaceClock();
  clock.setBack(MINUTES);
  openDemo(world, disks);
  disks.writeToVolume('shop_db', 'schema.sql', 'CREATE TABLE orders (id int, total int);\n');

  const machine = { env: {}, home: settings.dataDir, root: settings.dataDir };
  const server = await startServer(settings, machine, pino({ level: 'error' }, process.stderr));
  async function mutate(field: string) {
    const response = await fetch(`${server.url}/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', authorization: `Bearer ${server.tokens!.admin}` },
      body: JSON.stringify({ query: `mutation { ${field} { __typename } }` }),
    });
    const { errors }: any = await response.json();
    if (errors) throw new Error(`${field}: ${errors[0].message}`);
  }
  try {
    await server.ready;
    for (const [turn, [minutesAgo, step]] of STEPS.entries()) {
      clock.setBack(minutesAgo);
      serveOrder(world, disks, turn + 1);
      await step({ world, disks, mutate, writeHostFile });
      await sleep(EVENT_DELAY_MS);
      await mutate('resourceRefresh(ref: "docker")');
    }
  } finally {
    await server.stop();
    clock.restore();
  }
  await joinWatchSpans(settings.dataDir);
}

export const RECORDED_ORDERS = STEPS.length;

/** A clock that keeps running, some minutes behind the real one. */
function replaceClock() {
  const [RealDate, offset] = [Date, { ms: 0 }];
  const now = () => RealDate.now() - offset.ms;
  globalThis.Date = new Proxy(RealDate, {
    construct: (_, args) => Reflect.construct(RealDate, args.length > 0 ? args : [now()]),
    get: (_, name) => (name === 'now' ? now : Reflect.get(RealDate, name)),
  });
  return {
    setBack: (minutes: number) => void (offset.ms = minutes * 60_000),
    restore: () => void (globalThis.Date = RealDate),
  };
}

/** The server takes each jump for a time in which it slept. The engine did nothing then, so nothing was missed. */
async function joinWatchSpans(dataDir: string) {
  const database = await connect({ provider: 'sqlite', file: defaultDatabaseFile(dataDir) });
  await database
    .write(async ({ watchSpan }) => {
      const first = await watchSpan.findFirstOrThrow({ orderBy: { since: 'asc' } });
      await watchSpan.deleteMany();
      await watchSpan.create({ data: { ...first, until: Date.now(), isOpen: false } });
    })
    .finally(() => database.close());
}
