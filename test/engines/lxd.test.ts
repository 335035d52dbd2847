// Behaviour specific to LXD.
import { expect, test } from 'vitest';
import { DRIVERS, resetEngine, serveEngines } from '../support/drivers/all.js';
import { lxd } from '../support/drivers/lxd.js';
import { NO_LAB_REASON } from '../support/lab.js';
import { skipIf } from '../support/prerequisites.js';
import { eventually } from '../support/portolan.js';
import { FILL, MODIFY_ALL } from '../support/restores.js';
import { TREE } from '../support/sandboxes.js';
import { temporaryDirectory } from '../support/temporary.js';

skipIf(NO_LAB_REASON);

const engine = DRIVERS.lxd;
const command = (line: string) => lxd(...line.split(' '));

test('a name can be in two projects, and an instance keeps its id through a rename', async () => {
  const { list, container } = await serveEngines([await resetEngine(engine)]);
  await command('project create team -c features.images=false -c features.profiles=false');
  for (const project of ['default', 'team']) await command(`init busybox web --project ${project}`);
  const names = async () =>
    (await list('containers', 'namespace containerName state'))
      .map((each) => Object.values(each).join(' '))
      .toSorted();
  await eventually(names).toEqual(['default web CREATED', 'team web CREATED']);

  const { id } = (await list('containers', 'id namespace')).find(({ namespace }) => namespace === 'team');
  await command('rename web shop --project team');
  await eventually(() => container(id, 'containerName')).toEqual({ containerName: 'shop' });
  expect(await names()).toEqual(['default web CREATED', 'team shop CREATED']);
});

test('devices are added and removed as ports, mounts and networks', async () => {
  const { container, list } = await serveEngines([await resetEngine(engine)]);
  await command('network create front ipv4.address=none ipv6.address=none');
  await command('storage volume create default data');
  await command('init busybox web');
  await command(
    'config device add web http proxy listen=tcp:127.0.0.1:8080-8081 connect=tcp:127.0.0.1:80-81',
  );
  await command('config device add web data disk pool=default source=data path=/data');
  await command('config device add web eth0 nic network=front');
  const parts = () =>
    container(
      'web',
      'ports { hostIp hostPort containerPort } mounts { mountType target volume { volumeName } } networkAttachments { network { networkName } }',
    );
  await eventually(parts).toEqual({
    ports: [
      { hostIp: '127.0.0.1', hostPort: 8080, containerPort: 80 },
      { hostIp: '127.0.0.1', hostPort: 8081, containerPort: 81 },
    ],
    mounts: [{ mountType: 'VOLUME', target: '/data', volume: { volumeName: 'data' } }],
    networkAttachments: [{ network: { networkName: 'front' } }],
  });

  await command('config device remove web http data eth0');
  await command('network delete front');
  await command('storage volume delete default data');
  await eventually(async () => [
    await parts(),
    await list('volumes', 'id'),
    await list('networks', 'id'),
  ]).toEqual([{ ports: [], mounts: [], networkAttachments: [] }, [], []]);
});

test("a custom volume is rolled back with its instance, and the user's own snapshots stay", async () => {
  await resetEngine(engine);
  await engine.run('web');
  await command('storage volume create default data');
  await command('config device add web data disk pool=default source=data path=/data');
  const inVolume = (script: string) => engine.sh('web', `cd /data; ${script}`);
  await inVolume(FILL);
  const { take, restore, diff, drop, list, plan, entries, rootOf } = await serveEngines([engine]);
  expect((await plan('web')).warnings).toEqual([]);
  expect(Object.keys(await entries(await rootOf('web', '/data')))).toContain('.dot');
  const [before, snapshot] = [await inVolume(TREE), await take('web')];

  await inVolume(MODIFY_ALL);
  await command('snapshot web mine');
  const later = await inVolume(TREE);
  const changes = (await diff(snapshot)).join();
  expect(changes).toMatch(/ADDED \S*since\/new/);
  expect(changes).not.toContain('large');
  const undo = await restore(snapshot);
  expect(await inVolume(TREE)).toBe(before);
  await restore(undo);
  expect(await inVolume(TREE)).toBe(later);

  for (const { id } of await list('snapshots', 'id')) await drop(id);
  await eventually(() => engine.listEngineSnapshots()).toEqual(['mine']);
  await eventually(() => list('volumes', 'volumeName')).toEqual([{ volumeName: 'data' }]);
});

test("an imported copy never takes its original's id, although it has the same UUID", async () => {
  await resetEngine(engine);
  await command('init busybox web');
  const first = await serveEngines([engine]);
  const web = await first.container('web', 'id containerName');
  await first.kill('SIGTERM');
  const file = `${temporaryDirectory()}/web.tar.gz`;
  await command(`export web ${file}`);
  await command(`import ${file} backup`);

  const { container, list } = await serveEngines([engine], { dataDir: first.dataDir });
  expect(await container('web', 'id containerName')).toEqual(web);
  const backup = await container('backup', 'id containerName');
  await engine.remove('web');
  await eventually(() => list('containers', 'id containerName')).toEqual([backup]);
});

test('an ephemeral instance is not restored, since stopping it would delete it', async () => {
  await resetEngine(engine);
  await command('launch busybox web --ephemeral');
  const { take, mutationError } = await serveEngines([engine]);
  expect((await mutationError(`snapshotRestore(id: "${await take('web')}")`)).message).toContain('ephemeral');
  expect(await engine.names()).toEqual(['web']);
});
