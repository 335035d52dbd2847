// Packages on a simulated engine. test/engines/docker-api/insight.test.ts compares with dpkg and rpm.
import { expect, test } from 'vitest';
import { cliRunner } from '../support/cli.js';
import { example } from '../support/manual.js';
import { packageLookups } from '../support/packages.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { Disks } from '../support/simulated/disks.js';
import { simulate } from '../support/simulated/start.js';

const STATUS = '/var/lib/dpkg/status';
const statusWith = (
  version: string,
) => `Package: libssl3\nStatus: install ok installed\nSource: openssl\nVersion: ${version}

Package: openssl\nStatus: deinstall ok config-files\nVersion: 1.0.0-1

Package: libdevmapper1.02.1\nSource: lvm2 (2.03.16-2)\nVersion: 2:1.02.185-2\nDescription: text\n Package: no\n`;

/** Each container has an image of its own with these files. */
async function start(images: Record<string, Record<string, string>>) {
  const engine = await simulate();
  const [{ world }, disks] = [engine, new Disks(engine)];
  for (const [name, files] of Object.entries(images)) {
    const Image = world.addImage(`${name}:1`).Id;
    for (const [path, text] of Object.entries(files)) disks.ofImage(Image).set(path, text);
    world.create(name, { Image });
  }
  const server = await startPortolan([engine]);
  return { engine, world, disks, ...server, ...packageLookups(server) };
}

test('a package is found by its source in each kind of database, and what is not known is named', async () => {
  const { search } = await start({
    debian: { [STATUS]: statusWith('3.0.20-1~deb12u1') },
    newer: { [STATUS]: statusWith('3.5.1-1') },
    alpine: {
      '/lib/apk/db/installed': 'P:musl\nV:1.2.5-r0\n\nP:libssl3\nV:3.0.8-r3\nA:x86_64\no:openssl\n\n',
    },
    distroless: { [`${STATUS}.d/libssl3`]: statusWith('3.0.1-1'), [`${STATUS}.d/libssl3.md5sums`]: '' },
    both: {
      [STATUS]: statusWith('3.5.1-1'),
      '/root/.conda/environments.txt': '/envs/old\n',
      '/envs/old/conda-meta/openssl-1.1.1w-hd590300_0.json': '{}',
      '/envs/old/conda-meta/history': '',
    },
    scratch: { '/app': '' },
    damaged: { [STATUS]: 'noise\n' },
    truncated: { [STATUS]: 'Package: zlib1g\nVersion: 1' },
    endless: { [STATUS]: `Package: a\nVersion: 1\n${'Source:\n'.repeat(700_000)}` },
    conda: { [STATUS]: '', '/opt/conda/envs/app/conda-meta/openssl-1.1.1k-h0.json': '{}' },
    cut: { [STATUS]: 'Package: zlib1g\nVersion: 1\n\nPackage: libssl3\n' },
    partly: { [STATUS]: statusWith('3.0.2-1'), '/var/lib/rpm/rpmdb.sqlite': 'SQLite noise' },
    suse: { '/usr/lib/sysimage/rpm/Packages.db': 'RpmP' },
    odd: { [STATUS]: statusWith('git1-1') },
  });
  expect(await search(' OpenSSL', '<3.1')).toEqual({
    found: [
      'alpine libssl3 3.0.8-r3',
      'both openssl 1.1.1w',
      'conda openssl 1.1.1k',
      'debian libssl3 3.0.20-1~deb12u1',
      'distroless libssl3 3.0.1-1',
      'partly libssl3 3.0.2-1',
    ],
    unknown: {
      scratch: expect.stringContaining('no package database'),
      damaged: expect.stringContaining('lists no package'),
      truncated: expect.stringContaining('cut off'),
      endless: expect.stringContaining('damaged'),
      conda: expect.stringContaining('only its conda'),
      cut: expect.stringContaining('damaged'),
      partly: expect.stringContaining('rpmdb.sqlite is damaged'),
      suse: expect.stringContaining('ndb'),
      odd: expect.stringContaining('cannot be compared'),
    },
  });
  const inDebian = async (name: string, range: string) =>
    (await search(name, range, { names: ['debian'] })).found.length;
  expect([
    await inDebian('lvm2', '2.3'),
    await inDebian('lvm2', '<2'),
    await inDebian('libdevmapper1.02.1:amd64', '<2'),
  ]).toEqual([1, 0, 1]);
});

test("an image's database is read once, on request, and a changed one by itself", async () => {
  const { engine, world, disks, search, list, runtimes } = await start({
    a: { [STATUS]: statusWith('3.0.9-1') },
  });
  for (const name of ['b', 'c', 'patched']) world.run(name, { Image: 'a:1' });
  await eventually(() => list('containers', 'id')).toHaveLength(4);
  const reads = () => engine.requests.filter(({ line }) => /^GET .*archive/.test(line)).length;
  expect(reads()).toBe(0);
  expect((await search('openssl', '<3.0.10')).found).toHaveLength(4);
  expect(reads()).toBe(1);

  disks.ofContainer('patched').set(STATUS, statusWith('3.0.10-1'));
  expect((await search('libssl3', '>=3.0.10')).found).toEqual(['patched libssl3 3.0.10-1']);
  expect(reads()).toBe(2);

  await engine.stop();
  await eventually(runtimes).toEqual([{ connection: 'UNREACHABLE' }]);
  const { found, unknown } = await search('openssl');
  expect([found, Object.keys(unknown).toSorted()]).toEqual([[], ['a', 'b', 'c', 'patched']]);
});

test('an engine that is not live, or a name that nothing has, does not read as clean', async () => {
  const many = Array.from({ length: 1001 }, (_, n) => `Package: m${n}\nSource: many\nVersion: 1\n\n`).join(
    '',
  );
  const server = await start({ debian: { [STATUS]: many + statusWith('3.0.20-1') } });
  const { run } = cliRunner(server);
  const [similar, newer, group] = await Promise.all([
    run('packages', 'ssl<3.1'),
    run('packages', 'openssl<3'),
    run('packages', 'openssl', '--group', 'none'),
  ]);
  expect([similar.stderr, newer.stderr, group.code]).toEqual([
    expect.stringMatching(/None has.*\n.*Similar names: libssl3/),
    expect.stringContaining('With another version: 1.'),
    3,
  ]);
  expect(await server.search('many')).toMatchObject({
    found: { length: 1000 },
    unknown: { debian: expect.stringContaining('first 1000') },
  });

  server.world.remove('debian');
  await eventually(() => server.list('containers', 'id')).toEqual([]);
  await server.engine.stop();
  await eventually(server.runtimes).toEqual([{ connection: 'UNREACHABLE' }]);
  expect(await run('packages', 'openssl')).toMatchObject({
    code: 6,
    stderr: expect.stringContaining('is not live'),
  });
});

test('bad input is refused, and the command never exits as if unknown were clean', async () => {
  const server = await start({ debian: { [STATUS]: statusWith('3.0.20-1') }, scratch: {} });
  for (const [args, field] of [
    ['name: " "', 'name'],
    ['name: "lib*"', 'name'],
    ['name: "a", version: "old"', 'version'],
  ])
    expect(await server.client.error(`{ packages(${args}) { searchedCount } }`)).toMatchObject({
      code: 'BAD_INPUT',
      field,
    });

  const { run } = cliRunner(server);
  const [found, unsure, none] = await Promise.all([
    run(...example('docs/insight.md', 'portolan packages ').replaceAll("'", '').split(' ').slice(1)),
    run('packages', 'openssl<3'),
    run('packages', 'openssl', '--running'),
  ]);
  expect(found.stdout).toMatch(/debian +created +libssl3 +3.0.20-1 +openssl +deb/);
  expect([found, unsure].map(({ stderr }) => stderr.includes('Not known for scratch'))).toEqual([true, true]);
  expect([found.code, unsure.code, none.code]).toEqual([0, 6, 1]);
});
