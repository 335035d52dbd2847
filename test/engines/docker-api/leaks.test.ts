// What the read token must not learn, and must not cause.
import { expect, test } from 'vitest';
import { onEachRealEngine } from '../../support/engines.js';
import { executableLookups } from '../../support/executables.js';
import { eventually, startPortolan } from '../../support/portolan.js';
import { fullOn } from '../../support/prerequisites.js';
import { FAST_STOP, HELPER } from '../../support/restores.js';
import { sandboxLookups } from '../../support/sandboxes.js';
import { IMAGE } from '../../support/simulated/world.js';
import { temporaryDirectory, temporaryTree } from '../../support/temporary.js';

const ENTRIES = 'mounts { target root { ... on FsDirectory { entries { nodes { displayName } } } } }';

onEachRealEngine((open, engineName) => {
  test.for([
    { server: 'sees the host', hostRoot: () => '/' },
    { server: 'does not see the host', hostRoot: temporaryDirectory },
  ])(
    'a mount source that its container has replaced with a link is not followed by a server that $server',
    fullOn('podman', engineName),
    async ({ hostRoot }) => {
      const [directory, other] = [temporaryTree({ 'sub/own': '' }), temporaryTree({ confidential: '' })];
      const engine = await open();
      await engine.run('web', {
        ...FAST_STOP,
        HostConfig: { Binds: [`${directory}:/a`, `${directory}/sub:/usr/local/bin`] },
      });
      const server = await startPortolan([engine], { hostRoot: hostRoot() });
      const list = async ({ client }) =>
        JSON.stringify(await client.request(`{ container(ref: "web") { ${ENTRIES} } }`));
      expect(await list(server)).toContain('own');

      async function expectNotFollowed(each) {
        expect(await list(each)).not.toContain('confidential');
        const { web } = await executableLookups(each).where(
          'confidential',
          { containers: { states: ['RUNNING', 'STOPPED'] } },
          0,
        );
        expect(web).toMatchObject({
          verdict: 'UNREADABLE',
          reason: expect.stringContaining('symbolic link'),
        });
      }
      await engine.sh('web', `mv /a/sub /a/old; ln -s ${other} /a/sub`);
      await expectNotFollowed(server);
      await engine.act('web', 'stop');
      await eventually(() => server.container('web', 'state')).toEqual({ state: 'STOPPED' });
      await expectNotFollowed(server);
      await expectNotFollowed(await startPortolan([engine], { hostRoot: hostRoot() }));
    },
  );

  test(
    'a link that was there before the container started is followed',
    fullOn('podman', engineName),
    async () => {
      const other = temporaryTree({ shared: '' });
      const directory = temporaryTree({ link: `-> ${other}` });
      const engine = await open();
      await engine.run('web', {
        ...FAST_STOP,
        HostConfig: { Binds: [`${directory}:/a`, `${directory}/link:/usr/local/bin`] },
      });
      const server = await startPortolan([engine]);
      for (const state of ['RUNNING', 'STOPPED']) {
        await eventually(() => server.container('web', 'state')).toEqual({ state });
        expect(JSON.stringify(await server.container('web', ENTRIES))).toContain('shared');
        expect(await executableLookups(server).which('web', 'shared', 0)).toMatchObject({
          path: '/usr/local/bin/shared',
        });
        if (state === 'RUNNING') await engine.act('web', 'stop');
      }
    },
  );

  test(
    'a link is not followed after the container that made it has been removed',
    fullOn('podman', engineName),
    async () => {
      const [directory, other] = [temporaryTree({ 'sub/own': '' }), temporaryTree({ confidential: '' })];
      const engine = await open();
      await engine.create('web', { HostConfig: { Binds: [`${directory}/sub:/usr/local/bin`] } });
      const server = await startPortolan([engine]);
      await engine.cli(
        'run',
        '--rm',
        '--network=none',
        `--volume=${directory}:/a`,
        IMAGE,
        'sh',
        '-c',
        `rm -r /a/sub; ln -s ${other} /a/sub`,
      );
      await eventually(() => server.list('containers', 'containerName')).toHaveLength(1);
      const where = () =>
        executableLookups(server).where('confidential', { containers: { states: ['CREATED'] } }, 0);
      expect((await where()).web.verdict).toBe('UNREADABLE');
      await server.refresh('web');
      expect([
        (await where()).web.verdict,
        (await server.client.error(`{ container(ref: "web") { ${ENTRIES} } }`)).code,
      ]).toEqual(['UNREADABLE', 'FORBIDDEN']);
    },
  );

  test(
    'a link that stays in the writable directory is followed by a server that does not see the host',
    fullOn('podman', engineName),
    async () => {
      const directory = temporaryTree({ 'releases/3/tool': '', current: '-> releases/3' });
      const engine = await open();
      await engine.run('web', {
        ...FAST_STOP,
        HostConfig: { Binds: [`${directory}:/a`, `${directory}/current:/usr/local/bin`] },
      });
      const server = await startPortolan([engine], { hostRoot: temporaryDirectory() });
      expect(await executableLookups(server).which('web', 'tool')).toMatchObject({
        path: '/usr/local/bin/tool',
      });
    },
  );

  test(
    "a volume's options are not in the error of a mount that fails",
    fullOn('podman', engineName),
    async () => {
      const engine = await open();
      await engine.importHelper();
      const DriverOpts = { type: 'ext4', device: '/dev/null', o: 'username=u,pass=hunter2' };
      await engine.call('POST', '/volumes/create', { Name: 'share', DriverOpts });
      const server = await startPortolan([engine], HELPER);
      const error = await sandboxLookups(server).mutationError(
        'snapshotCreate(input: { resources: ["share"] })',
      );
      expect(error.message).toMatch(/mount/);
      expect(
        JSON.stringify([error, await server.list('operations', 'error { message }'), server.logs]),
      ).not.toContain('hunter2');
    },
  );

  test('twenty aliases of a diff start one helper', fullOn('podman', engineName), async () => {
    const engine = await open();
    await engine.importHelper();
    await engine.call('POST', '/volumes/create', { Name: 'data' });
    const hostRoot = temporaryDirectory();
    const server = await startPortolan([engine], { ...HELPER, hostRoot });
    const { take, readSnapshot } = sandboxLookups(server);
    const [id, { stream }] = [await take('data'), await server.events()];
    await readSnapshot(
      id,
      Array.from({ length: 20 }, (_, index) => `d${index}: diff { totalCount }`).join(' '),
    );
    await engine.create('last');
    await eventually(() => stream.items.map(({ containerName }) => containerName)).toContain('last');
    expect(
      stream.items.filter(({ action, containerName }) => action === 'CREATED' && containerName !== 'last'),
    ).toHaveLength(1);
  });
});
