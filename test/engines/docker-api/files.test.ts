import { readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { onEachRealEngine } from '../../support/engines.js';
import { fileLookups } from '../../support/files.js';
import { HAS_CURRENT_ENGINES } from '../../support/lab.js';
import { fullOn } from '../../support/prerequisites.js';
import { eventually, startPortolan } from '../../support/portolan.js';
import { sandboxLookups } from '../../support/sandboxes.js';
import { IMAGE } from '../../support/simulated/world.js';
import { sha256, temporaryTree } from '../../support/temporary.js';

const TREE = {
  'app/src/main.js': 'main',
  'app/config.json': '{}',
  'app/cache/hidden': 'on the host only',
  'app-old/': '',
  alias: '-> app',
};

onEachRealEngine((open, engineName) => {
  /** With `elsewhere`, the server treats the engine as remote, and so has to read files through its API. */
  async function start(containers: Record<string, (root: string) => string[]>, { elsewhere = false } = {}) {
    const [engine, root] = [await open(), temporaryTree(TREE)];
    const usesBacked = Object.values(containers).some((binds) => binds(root).join().includes('backed:'));
    if (usesBacked)
      await engine.call('POST', '/volumes/create', {
        Name: 'backed',
        DriverOpts: { type: 'none', o: 'bind', device: `${root}/alias` },
      });
    for (const [name, binds] of Object.entries(containers))
      await engine.run(name, { HostConfig: { Binds: binds(root) } });
    const server = await startPortolan(elsewhere ? [] : [engine]);
    if (elsewhere)
      await server.add({
        containerRuntime: { engineType: engine.engineType, endpoint: engine.endpoint, host: 'there' },
      });
    const register = (path: string) => server.add({ fsDirectory: { path: `${root}/${path}` } });
    return { engine, root, register, ...server, ...fileLookups(server) };
  }

  test.each([
    ['the directory itself', 'app:/m', 'app'],
    ['a source below the directory', 'app/src:/m', 'app/src'],
    ['a source behind a symbolic link', 'alias/src:/m', 'app/src'],
    ['a single file', 'app/config.json:/m', 'app/config.json'],
    ['a read-only mount', 'app:/m:ro', 'app'],
    ['a bind-backed volume', 'backed:/m', 'app'],
  ])('%s is linked to the host while that is registered', async (_, bind, onHost) => {
    const { root, rootOf, equivalents, register, remove, list, resource } = await start({
      web: (at) => [bind.startsWith('backed') ? bind : `${at}/${bind}`],
    });
    const id = await rootOf('web', '/m');
    const [before, all] = [await equivalents(id), await list('resources', 'id')];
    // A volume's mount is always the same as the volume's own root.
    expect(before).toHaveLength(bind.startsWith('backed') ? 1 : 0);

    const directory = await register('app');
    expect(await equivalents(id)).toEqual([...before, `${root}/${onHost}`].toSorted());
    expect(await resource(id, 'isReadOnly')).toEqual({ isReadOnly: bind.endsWith(':ro') });
    await remove(directory.id);
    expect(await equivalents(id)).toEqual(before);
    expect(await list('resources', 'id')).toEqual(all);
  });

  test('a directory below the bind source is linked inside containers, as they are created and removed', async () => {
    const { engine, root, register, equivalents, remove, list } = await start({
      web: (at) => [`${at}:/all`],
    });
    const { id } = await register('alias/src');
    expect(await equivalents(id)).toEqual(['web:/all/app/src']);
    await engine.run('db', { HostConfig: { Binds: [`${root}/app:/app`] } });
    await eventually(() => equivalents(id)).toEqual(['db:/app/src', 'web:/all/app/src']);
    await engine.remove('web');
    await eventually(() => equivalents(id)).toEqual(['db:/app/src']);
    await remove(id);
    expect(
      (await list('resources', 'type displayName')).filter(({ displayName }) => displayName.endsWith('/src')),
    ).toEqual([]);
  });

  test('a mount hides what it covers, and app is no parent of app-old', async () => {
    const { root, register, equivalents, entries, rootOf, views } = await start({
      web: (at) => [`${at}/app:/app`, 'cache:/app/cache', `${at}/app-old:/old`],
    });
    await register('app');
    expect(await equivalents((await register('app/cache')).id)).toEqual([]);
    expect(await equivalents(await rootOf('web', '/old'))).toEqual([]);
    expect(await views(`${root}/app/cache/hidden`)).toEqual([`${root}/app/cache/hidden`]);

    const { cache, ...others } = await entries(await rootOf('web', '/app'));
    expect(cache.id).toBe(await rootOf('web', '/app/cache'));
    expect(await entries(cache.id)).toEqual({});
    expect(await equivalents(others['config.json'].id)).toEqual([`${root}/app/config.json`]);
  });

  test("a remote engine's path is not treated as a path on the server's host", async () => {
    const { root, register, equivalents, rootOf, views, add } = await start(
      { web: (at) => [`${at}/app:/app`] },
      { elsewhere: true },
    );
    await register('app');
    expect(await equivalents(await rootOf('web', '/app'))).toEqual([]);
    expect(await views(`${root}/app`)).toEqual([`${root}/app`]);
    expect(await views(`${root}/app`, { host: 'there' })).toEqual([`${root}/app`, 'web:/app']);
    expect(
      await equivalents((await add({ fsDirectory: { path: `${root}/app`, host: 'there' } })).id),
    ).toEqual(['web:/app']);
  });

  test('a write is visible at each path that `pathViews` returns', async () => {
    const { engine, root, views } = await start({
      one: (at) => [`${at}/alias:/app`, 'shared:/data'],
      two: (at) => [`${at}/app/src:/code:ro`, 'shared:/mnt', 'backed:/backed'],
    });
    const expected = {
      '/app/src/new': ['one:/app/src/new', `${root}/app/src/new`, 'two:/backed/src/new', 'two:/code/new ro'],
      '/data/new': ['one:/data/new', 'two:/mnt/new'],
      '/tmp/new': ['one:/tmp/new'],
    };
    for (const [path, places] of Object.entries(expected)) {
      expect(await views(path, { container: 'one' })).toEqual(places);
      await engine.cli('exec', 'one', 'sh', '-c', `printf ${path} > ${path}`);
      for (const place of places) {
        const [name, inside] = place.replace(' ro', '').split(':');
        expect(inside ? await engine.cli('exec', name, 'cat', inside) : readFileSync(name, 'utf8')).toBe(
          path,
        );
      }
    }
    expect((await views(`${root}/alias/src/new`)).toSorted()).toEqual(expected['/app/src/new'].toSorted());
  });

  test('a bind-mounted file is INDEPENDENT once an editor has replaced it, until a restart', async () => {
    const { engine, root, register, equivalents, rootOf, views, refresh, resource } = await start({
      web: (at) => [`${at}/app/config.json:/config.json`],
    });
    const [file, id] = [`${root}/app/config.json`, await rootOf('web', '/config.json')];
    await register('app');
    await eventually(() => resource(id, 'contentHash')).toEqual({ contentHash: sha256('{}') });
    writeFileSync(file, 'in place');
    expect(await views(file)).toEqual([file, 'web:/config.json']);

    writeFileSync(`${file}.tmp`, 'replaced');
    renameSync(`${file}.tmp`, file);
    expect(await engine.cli('exec', 'web', 'cat', '/config.json')).toBe('in place');
    expect(await views(file)).toEqual([file, 'web:/config.json~']);
    expect(await equivalents(id)).toEqual([`${file}~`]);
    // Docker's archive mounts the source afresh, so it would show the host's new file.
    expect(await refresh(id, 'contentHash')).toEqual({ contentHash: null });
    expect(await fileLookups(await startPortolan([engine])).views(file)).toEqual([file, 'web:/config.json~']);

    await engine.act('web', 'stop');
    await engine.act('web', 'start');
    await eventually(() => equivalents(id)).toEqual([file]);
  });

  test.runIf(HAS_CURRENT_ENGINES)(
    "a volume's subpath shows that part alone, also through a link and once it has been replaced",
    async () => {
      const { engine, root, views, rootOf, entries, client, container } = await start({
        web: () => ['backed:/all', 'data:/data'],
      });
      const part = (volume: string, target: string, subpath: string) => [
        '--mount',
        `type=volume,src=${volume},dst=${target},${engineName === 'docker' ? 'volume-' : ''}subpath=${subpath}`,
      ];
      await engine.sh('web', 'ln -s src /all/link; cd /data; mkdir logs; touch outer logs/inner');
      const mounts = [...part('backed', '/code', 'link'), ...part('data', '/logs', 'logs')];
      await engine.cli('run', '--detach', '--name=parts', '--stop-signal=KILL', ...mounts, IMAGE);
      await eventually(() => container('parts', 'state')).toEqual({ state: 'RUNNING' });
      expect((await views('/code/main.js', { container: 'parts' })).toSorted()).toEqual([
        `${root}/app/src/main.js`,
        'parts:/code/main.js',
        'web:/all/src/main.js',
      ]);
      expect(Object.keys(await entries(await rootOf('parts', '/logs')))).toEqual(['inner']);

      await engine.sh('web', 'cd /data; mv logs old; mkdir logs; touch logs/inner');
      expect(await views('/data/logs/inner', { container: 'web' })).toEqual([
        'web:/data/logs/inner',
        'parts:/logs/inner~',
      ]);
      expect((await sandboxLookups({ client }).plan('parts')).domains).toContainEqual(
        expect.objectContaining({ displayName: 'data' }),
      );

      await engine.act('parts', 'stop');
      const remote = await startPortolan([]);
      await remote.add({
        containerRuntime: { engineType: engine.engineType, endpoint: engine.endpoint, host: 'there' },
      });
      const there = fileLookups(remote);
      const names = await there.entries(await there.rootOf('parts', '/logs')).then(Object.keys, String);
      expect(String(names)).toMatch(engineName === 'docker' ? /^inner$/ : /only while the container runs/);
    },
  );

  describe.each([false, true])('with a remote engine: %s', (elsewhere) => {
    test(
      'entries are paged, with size and hash, and cannot escape their directory',
      fullOn('podman', engineName),
      async () => {
        const { engine, root, rootOf, entries, resource, client, equivalents, container } = await start(
          { web: (at) => [`${at}/app:/app`, 'data:/data', `${at}/app/config.json:/single`] },
          { elsewhere },
        );
        await engine.cli(
          'exec',
          'web',
          'sh',
          '-c',
          'cd /data; printf hello > a; ln a "b [1]"; ln -s /etc out; mkfifo pipe; mkdir "sub[1]"; ln a "sub[1]/a"; touch "x*"',
        );
        await engine.act('web', 'stop');
        expect(await resource(await rootOf('web', '/single'), 'type')).toEqual({ type: 'FS_FILE' });

        const hello = { type: 'FS_FILE', sizeBytes: 5, contentHash: sha256('hello') };
        const unread = { type: 'FS_FILE', sizeBytes: null, contentHash: null };
        const data = await rootOf('web', '/data');
        const { mounts } = await container('web', 'mounts { volume { root { id } } }');
        for (const id of [data, mounts[1].volume.root.id]) {
          expect(await entries(id)).toMatchObject({
            a: hello,
            'b [1]': hello,
            out: unread,
            pipe: unread,
            'sub[1]': { type: 'FS_DIRECTORY' },
            'x*': { sizeBytes: 0 },
          });
        }
        expect(await equivalents((await entries(data)).a.id)).toEqual([expect.stringMatching(/_data\/a$/)]);
        expect(await entries((await entries(data))['sub[1]'].id)).toMatchObject({ a: hello });
        const first = await resource(
          data,
          '... on FsDirectory { entries(first: 2) { totalCount pageInfo { endCursor } } }',
        );
        expect(first.entries.totalCount).toBe(6);
        expect(
          Object.keys(await entries(data, `(first: 2, after: "${first.entries.pageInfo.endCursor}")`)),
        ).toEqual(['out', 'pipe']);

        const { src } = await entries(await rootOf('web', '/app'));
        rmSync(`${root}/app/src`, { recursive: true });
        symlinkSync('/etc', `${root}/app/src`);
        const query = `{ resource(ref: "${src.id}") { ... on FsDirectory { entries { totalCount } } } }`;
        expect(await client.error(query)).toMatchObject({ code: 'NOT_FOUND' });
        expect(await resource(src.id)).toBeNull();
      },
    );
  });
});
