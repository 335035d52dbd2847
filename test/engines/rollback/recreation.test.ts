// A container that is gone, or has been replaced, is made again.
// oxlint-disable vitest/no-standalone-expect -- it does not know the `test` of `onLanes`
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { execFileSync } from 'node:child_process';
import { request } from 'node:http';
import { expect } from 'vitest';
import { OWN_IMAGE, OWN_IMAGE_LABEL, type LabEngine } from '../../support/engines.js';
import { ALL_LANES, DOCKER, onLanes } from '../../support/lanes.js';
import { eventually } from '../../support/portolan.js';
import { FILL, listContainerStates, listRepository, MODIFY_ALL } from '../../support/restores.js';
import { TREE } from '../../support/sandboxes.js';
import { IMAGE } from '../../support/simulated/world.js';
import { temporaryTree } from '../../support/temporary.js';

/** Without ids, times and what recreation changes: how the image is named, and the anonymous volume becoming a named one. */
function settingsIn({ Id, Name, Image, State, Config, HostConfig, Mounts, NetworkSettings }) {
  const { 'portolan.snapshot': _, ...Labels } = Config.Labels;
  const isOwnName = (alias: string) => /^[\da-f]{12}$/.test(alias);
  return JSON.parse(
    JSON.stringify({
      Name,
      Image,
      Status: State.Status,
      Config: { ...Config, Labels, Image: null, Env: Config.Env.toSorted() },
      HostConfig: {
        ...HostConfig,
        Binds: HostConfig.Binds.filter((bind) => !bind.includes(':/anonymous')).toSorted(),
      },
      Mounts: Mounts.map(({ Type, Name: volume, Source, Destination, RW }) =>
        [Destination, Type, volume, Source, RW].join(),
      ).toSorted(),
      Ports: NetworkSettings.Ports,
      Networks: Object.entries<any>(NetworkSettings.Networks).map(([name, each]) => [
        name,
        each.IPAddress,
        each.IPAMConfig,
        each.Aliases.filter((alias) => !isOwnName(alias)),
      ]),
    }).replaceAll(Id, 'ID'),
  );
}

/** The containerd store gives a loaded image another id, so there its layers stand for it. */
async function readSettings(engine: LabEngine, name: string) {
  const settings = settingsIn(await engine.inspect(name));
  if (engine.daemon !== 'docker-containerd') return settings;
  return { ...settings, Image: (await engine.call('GET', `/images/${settings.Image}/json`)).RootFS };
}

/** Builds OWN_IMAGE with BuildKit, which on the containerd store deletes the image that had the tag, even if it is in use. */
async function buildOwnImage({ socketPath }: LabEngine, version: string) {
  const Dockerfile = `FROM ${IMAGE}\nLABEL ${OWN_IMAGE_LABEL}=${version}\nCOPY version /\n`;
  const context = execFileSync('tar', ['-c', '.'], { cwd: temporaryTree({ Dockerfile, version }) });
  const options = { socketPath, method: 'POST', path: `/build?version=2&t=${OWN_IMAGE}`, agent: false };
  const [response] = await once(request(options).end(context), 'response');
  await once(response.resume(), 'end');
}

onLanes((test) => {
  test(
    'a container comes back after a prune of everything, with its settings, and deleting the snapshots leaves no copy',
    { on: ALL_LANES, standard: 'docker, as a user' },
    async ({ engine, run, take, operate, container, list, drop, dataDir }) => {
      await engine.importOwnImage('1');
      await engine.cli('network', 'create', '--subnet', '10.77.1.0/24', 'front');
      await engine.cli('network', 'create', '--subnet', '10.77.2.0/24', 'back');
      await run(
        'web',
        `--network front --ip 10.77.1.50 --network-alias www -p 18099:80 --restart unless-stopped --cap-add NET_ADMIN
         -e PASSWORD=hunter2 -l tier=front -v named:/named -v /anonymous -v seeded:/sbin`,
        { image: OWN_IMAGE },
      );
      await engine.cli('network', 'connect', '--alias', 'api', 'back', 'web');
      const everywhere = (script: string) =>
        engine.sh(
          'web',
          ['/own', '/named', '/anonymous'].map((at) => `mkdir -p ${at}; cd ${at}; ${script}`).join('\n'),
        );
      const state = async () => ({
        trees: await everywhere(`${TREE}; cat /version; ls -A /bin /sbin`),
        settings: await readSettings(engine, 'web'),
      });
      // The volume that is emptied must not be filled from the image again.
      await everywhere(`${FILL}; rm -f /bin/vi /sbin/init`);
      const [{ images }, { Image }] = [await engine.listing(), await engine.inspect('web')];
      const [before, snapshot, { id }] = [await state(), await take('web'), await container('web')];

      await engine.clear();
      await expect(engine.cli('image', 'inspect', OWN_IMAGE)).rejects.toThrow(
        /no such image|not known|failed to find/i,
      );
      await eventually(() => list('volumes', 'id')).toEqual([]);
      await operate(`snapshotRestore(id: "${snapshot}")`);
      expect(await state()).toEqual(before);
      expect(await container('web', 'id containerId')).toEqual({
        id,
        containerId: (await engine.inspect('web')).Id,
      });
      for (const file of readdirSync(dataDir).filter((name) => name.includes('.db')))
        expect(readFileSync(`${dataDir}/${file}`).includes('hunter2')).toBe(false);

      for (const each of await list('snapshots', 'id')) await drop(each.id);
      await eventually(() => listRepository(dataDir)).toEqual({ snapshots: [], packs: [] });
      const withoutOwn = (ids: string[], own: string) => ids.filter((each) => !own.endsWith(each));
      expect(withoutOwn((await engine.listing()).images, (await engine.inspect('web')).Image)).toEqual(
        withoutOwn(images, Image),
      );
    },
  );

  test(
    'a --rm container is rolled back with its anonymous volume, and that can be undone',
    { on: ALL_LANES, standard: 'docker, as a user' },
    async ({ engine, run, openSandbox, rollBack, restore, container }) => {
      await run('brief', '--rm -v /anonymous');
      const everywhere = (script: string) =>
        engine.sh('brief', `mkdir -p /own; for d in /own /anonymous; do cd $d; ${script}; done`);
      const state = async () => ({
        trees: await everywhere(TREE),
        resource: await container('brief', 'id state'),
        isRemovedOnStop: (await engine.inspect('brief')).HostConfig.AutoRemove,
      });
      await everywhere(FILL);
      const { id } = await openSandbox(['brief']);
      await eventually(() => container('brief', 'state')).toEqual({ state: 'RUNNING' });
      const before = await state();
      await everywhere(MODIFY_ALL);
      const later = await state();

      const { undo } = await rollBack(id);
      expect(await state()).toEqual(before);
      await restore(undo.id);
      expect(await state()).toEqual(later);
      await eventually(() => listContainerStates(engine)).toEqual(['brief running']);
    },
  );

  test(
    "a sidecar on a container's network reaches it after a restore, also one that replaces the container",
    { on: ALL_LANES, standard: 'docker, as a user' },
    async ({ engine, run, take, restore, readSnapshot }) => {
      async function deploy(version: string) {
        await run('web', '', { script: 'mkdir -p /own; exec httpd -f -h /own' });
        await run('sidecar', '--network container:web');
        await engine.sh('web', `echo ${version} > /own/page`);
        await engine.sh('sidecar', `echo ${version} > /note`);
      }
      const read = () => engine.sh('sidecar', 'wget -qO- 127.0.0.1/page; cat /note');
      await deploy('first');
      const snapshot = await take('web');
      await engine.sh('web', 'echo later > /own/page');
      const { restorePlan } = await readSnapshot(
        snapshot,
        'restorePlan { needsForce restarts { containerName } }',
      );
      expect([
        restorePlan.needsForce,
        restorePlan.restarts.map(({ containerName }) => containerName).toSorted(),
      ]).toEqual([false, ['sidecar', 'web']]);
      await restore(snapshot);
      await eventually(read).toBe('first\nfirst');

      for (const name of ['sidecar', 'web']) await engine.act(name, 'stop').then(() => engine.remove(name));
      await deploy('second');
      const undo = await restore(snapshot);
      // The sidecar is not in the snapshot, so it keeps its own files.
      await eventually(read).toBe('first\nsecond');
      await restore(undo);
      await eventually(read).toBe('second\nsecond');
      await eventually(() => listContainerStates(engine)).toEqual(['sidecar running', 'web running']);
    },
  );

  // Podman removes no container that another depends on.
  test(
    'a sidecar whose container has been removed under it is joined to the recreated one',
    { on: DOCKER },
    async ({ engine, run, take, restore }) => {
      await run('web', '', { script: 'mkdir -p /own; echo page > /own/page; exec httpd -f -h /own' });
      await run('sidecar', '--network container:web');
      const snapshot = await take('web', 'sidecar');
      await engine.remove('web');
      await restore(snapshot);
      await eventually(() => engine.sh('sidecar', 'wget -qO- 127.0.0.1/page')).toBe('page');
    },
  );

  test(
    'a --rm container outside the sandbox is reported when it opens, and blocks neither the rollback nor its undo',
    { on: DOCKER },
    async ({ engine, run, mutationError, openSandbox, rollBack, restore }) => {
      await run('brief', '--rm -v data:/data --network none');
      await engine.sh('brief', 'echo early > /data/file');
      expect((await mutationError('sandboxOpen(input: { resources: ["data"] })')).message).toContain(
        'brief uses the same storage',
      );
      const { id } = await openSandbox(['data'], 'allowUncovered: true');
      await engine.sh('brief', 'echo later > /data/file');
      const { undo } = await rollBack(id);
      expect(await engine.sh('brief', 'cat /data/file')).toBe('early');
      await restore(undo.id);
      expect(await engine.sh('brief', 'cat /data/file')).toBe('later');
    },
  );

  test(
    'a container comes back although a rebuild deleted its image while it ran, before or after the snapshot',
    { on: ['docker with the containerd store'] },
    async ({ engine, run, take, operate }) => {
      const names = ['before', 'after'];
      for (const name of names) {
        await buildOwnImage(engine, name);
        await run(name, '', { image: OWN_IMAGE });
        await engine.sh(name, 'echo " kept" > /own');
      }
      const snapshot = await take(...names);
      await buildOwnImage(engine, 'latest');
      for (const name of names) {
        await expect(
          engine.call('GET', `/images/${(await engine.inspect(name)).Image}/json`),
        ).rejects.toThrow('404');
        await engine.remove(name);
      }

      await operate(`snapshotRestore(id: "${snapshot}")`);
      for (const name of names) expect(await engine.sh(name, 'cat /version /own')).toBe(`${name} kept`);
    },
  );
});
