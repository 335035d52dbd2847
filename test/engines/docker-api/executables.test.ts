import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { knownTool } from '../../../src/executables/probe-table.js';
import { ROOT, spawnNode } from '../../support/cli.js';
import { DEBIAN, onEachRealEngine } from '../../support/engines.js';
import { executableLookups } from '../../support/executables.js';
import { FULL, fullOn } from '../../support/prerequisites.js';
import { eventually, startPortolan } from '../../support/portolan.js';
import { sha256, temporaryTree } from '../../support/temporary.js';

const prints = (text: string) => `#!/bin/sh\necho ${text}\n`;

/** For each command, the first file on the PATH that can run, and its hash. `command -v` hides a builtin's file. */
const LIST_COMMANDS = `for name in $(IFS=:; for d in $PATH; do ls -A $d 2>/dev/null; done | sort -u); do
  path=$(command -v "$name") || continue
  case $path in /*) ;; *) path=$(which.debianutils "$name") ;; esac
  [ -f "$path" ] && sha256sum "$path"
done; true`;

onEachRealEngine((open, engineName) => {
  async function start(containers: Record<string, object>, flags = {}, machine?: any) {
    const engine = await open();
    for (const [name, config] of Object.entries(containers)) await engine.run(name, config);
    const server = await startPortolan([engine], flags, machine);
    const sh = engine.sh.bind(engine);
    const install = (name: string, path: string, content: string) =>
      engine.cli(
        'exec',
        name,
        'sh',
        '-c',
        'mkdir -p "${1%/*}"; printf %s "$2" > "$1"; chmod +x "$1"',
        '-',
        path,
        content,
      );
    return { engine, sh, install, ...server, ...executableLookups(server) };
  }

  describe('in a Debian image', fullOn('podman', engineName), () => {
    test(
      'every command has the path and hash that its shell finds, and a known tool the version that it prints',
      // On Podman it takes up to 15 minutes beside the other tests.
      { ...FULL, timeout: 1_800_000 },
      async () => {
        const { engine, sh, wholePath, which } = await start({ debian: { Image: DEBIAN } });
        const expected = (await sh('debian', `set -f +e; ${LIST_COMMANDS}`)).split('\n').toSorted();
        const spell = (all: any[]) =>
          all
            .filter(({ shadowed }) => !shadowed)
            .map(({ contentHash, path }) => `${contentHash}  ${path}`)
            .toSorted();
        const running = await wholePath('debian');
        expect(spell(running)).toEqual(expected);
        expect(running.filter(({ version }) => version).length / running.length).toBeGreaterThan(0.98);

        const known = running.filter(({ command }) => knownTool(command));
        expect(known.map(({ command }) => command)).toEqual(
          expect.arrayContaining(['node', 'python3', 'git', 'perl', 'bash']),
        );
        for (const { command, version } of known) {
          expect(
            (await sh('debian', `${command} ${knownTool(command)!.args.join(' ')}`)).match(/\d+(\.\d+)+/g),
          ).toContain(version);
        }

        await engine.act('debian', 'stop');
        const unprobed = executableLookups(await startPortolan([engine], { probeVersions: 'never' }));
        const withoutIds = (all: any[]) => all.map((each) => ({ ...each, id: null }));
        expect(withoutIds(await unprobed.wholePath('debian'))).toEqual(withoutIds(running));
        for (const command of ['awk', 'perl5.36.0', '['])
          expect(await which('debian', command, 0)).toEqual(running.find((each) => each.command === command));
      },
    );

    test.for([
      { layers: 'in reach', hostRoot: () => '/' },
      { layers: 'out of reach', hostRoot: () => temporaryTree({}) },
    ])(
      'containers of one image share no result for files that differ, even at the same size and time, with layers $layers',
      async ({ hostRoot }) => {
        const { sh, where } = await start(
          {
            plain: { Image: DEBIAN },
            patched: { Image: DEBIAN },
            upgraded: { Image: DEBIAN },
          },
          { hostRoot: hostRoot() },
        );
        const patch = (file: string, offset: number) =>
          sh(
            'patched',
            `cp -p ${file} /tmp/ref; printf PATCH | dd of=${file} bs=1 seek=${offset} conv=notrunc 2>/dev/null; touch -r /tmp/ref ${file}; sha256sum < ${file}`,
          );
        const [early, late] = [await patch('/usr/bin/git', 500_000), await patch('/usr/bin/perl', 3_000_000)];
        // The stub stays the same while its library changes.
        await sh(
          'upgraded',
          "sed -i '/^Package: nodejs$/,/^$/ s/^Version: .*/Version: 99.0.0-1/' /var/lib/dpkg/status",
        );

        const git = await where('git');
        expect(git.patched.executable.contentHash).toBe(early.slice(0, 64));
        expect([git.plain.executable.versionSource, git.patched.executable.versionSource]).toEqual([
          'PACKAGE',
          'PROBE',
        ]);
        const perl = await where('perl');
        expect(perl.patched.executable.contentHash).toBe(late.slice(0, 64));
        expect(perl.plain.executable.contentHash).toBe(
          (await sh('plain', 'sha256sum /usr/bin/perl')).slice(0, 64),
        );
        const node = await where('node>=99');
        expect(node.upgraded.executable.contentHash).toBe(node.plain.executable.contentHash);
        expect([node.upgraded.verdict, node.plain.verdict]).toEqual(['SATISFIED', 'WRONG_VERSION']);
      },
    );

    test("files that are mounted through a symlink are not mistaken for the image's", async () => {
      const root = temporaryTree({ one: prints('one'), two: prints('two') });
      execFileSync('touch', ['-r', `${root}/one`, `${root}/two`]);
      const mounting = (name: string) => ({
        Image: DEBIAN,
        HostConfig: { Binds: [`${root}/${name}:/bin/tac`] },
      });
      const { which } = await start({ one: mounting('one'), two: mounting('two') });
      for (const name of ['one', 'two'])
        expect((await which(name, 'tac')).contentHash).toBe(sha256(prints(name)));
    });
  });

  test('starting the server and containers scans nothing', async () => {
    const since = String(Date.now() / 1000);
    const { engine, list, container, which } = await start({ early: {} });
    await engine.run('late');
    await eventually(() => container('late', 'state')).toEqual({ state: 'RUNNING' });
    expect(
      await engine
        .call('GET', `/events?since=${since}&until=${Date.now() / 1000}&stream=false`)
        .then(JSON.stringify, String),
    ).not.toMatch(/archive|exec|copy/);
    expect(await list('executables', 'id')).toEqual([]);
    await which('late', 'sh');
    expect(await list('executables', 'command')).toEqual([{ command: 'sh' }]);
  });

  test(
    'a file that cannot run is skipped or reported with a reason, in running, paused and stopped containers',
    fullOn('podman', engineName),
    async () => {
      const { engine, sh, install, where, which, container } = await start({ odd: {} });
      await install('odd', '/usr/local/bin/closed', '');
      await sh(
        'odd',
        'cd /usr/local/bin; chmod -x closed; ln -s gone dangling; ln -s ring loop; ln -s loop ring; mkfifo -m 755 fifo; ln -s gone ls; touch /usr/bin',
      );
      for (const [action, state] of [
        [null, 'RUNNING'],
        ['pause', 'PAUSED'],
        ['unpause', 'RUNNING'],
        ['stop', 'STOPPED'],
      ] as const) {
        if (action) await engine.act('odd', action);
        await eventually(() => container('odd', 'state')).toEqual({ state });
        const { odd } = await where('closed dangling loop fifo absent', { containers: { states: [state] } });
        expect(odd.findings.map(({ verdict, reason }) => `${verdict} ${reason}`)).toEqual([
          'NOT_FOUND /usr/local/bin/closed has no execute bit.',
          'NOT_FOUND /usr/local/bin/dangling is a link to /usr/local/bin/gone, which does not exist.',
          'NOT_FOUND /usr/local/bin/loop is a loop of links.',
          'NOT_FOUND /usr/local/bin/fifo is not a regular file.',
          'NOT_FOUND There is no absent on its PATH.',
        ]);
        for (const command of ['ls', '['])
          expect(await which('odd', command)).toMatchObject({
            path: `/bin/${command}`,
            realPath: '/bin/busybox',
          });
      }
    },
  );

  test('an unset PATH means the default, an image needs no shell, and mounted files are found', async () => {
    const tools = temporaryTree({ mounted: 'mounted' });
    const { engine, sh, which, container } = await start({
      bare: { Env: ['PATH'], Cmd: ['/bin/sleep', '999'], HostConfig: { Binds: [`${tools}:/usr/local/bin`] } },
    });
    await engine.cli('exec', 'bare', '/bin/rm', '/bin/sh');
    await expect(sh('bare', 'true')).rejects.toThrow(/sh/);
    expect((await container('bare', 'execEnv { pathDirs }')).execEnv.pathDirs).toContain('/usr/local/bin');
    expect(await which('bare', 'mounted')).toMatchObject({ contentHash: sha256('mounted') });
  });

  test(
    'a probe that hangs or floods its output is not retried, and the others succeed',
    fullOn('podman', engineName),
    async () => {
      const { install, where, sh } = await start({ hung: {}, loud: {}, fine: {} }, { probeTimeout: '3s' });
      await install('hung', '/usr/local/bin/node', '#!/bin/sh\necho run >> /runs; sleep 999');
      await install('loud', '/usr/local/bin/node', '#!/bin/sh\nyes v20.0.0 | head -c 20000000');
      await install('fine', '/usr/local/bin/node', prints('v20.1.0'));
      const unfinished = { verdict: 'VERSION_UNKNOWN', reason: expect.stringContaining('did not finish') };
      for (const maxAge of [60, 0]) {
        expect(await where('node>=18', {}, maxAge)).toMatchObject({
          fine: { verdict: 'SATISFIED', executable: { versionSource: 'PROBE' } },
          hung: unfinished,
          loud: { verdict: 'VERSION_UNKNOWN', reason: expect.stringContaining('printed too much') },
        });
      }
      expect(await sh('hung', 'cat /runs')).toBe('run');
    },
  );

  test('an unreadable container is reported as such, and a stale one never satisfies a requirement', async () => {
    const source = temporaryTree({ file: '' });
    const { engine, where, container } = await start({
      orphan: { HostConfig: { Mounts: [{ Type: 'bind', Source: `${source}/file`, Target: '/file' }] } },
      fine: {},
    });
    await engine.act('orphan', 'stop');
    await eventually(() => container('orphan', 'state')).toEqual({ state: 'STOPPED' });
    rmSync(`${source}/file`);
    const filter = { containers: { states: ['RUNNING', 'STOPPED'] } };
    expect(await where('sh', filter)).toMatchObject({
      fine: { verdict: 'SATISFIED' },
      orphan: { verdict: expect.stringMatching(/UNREADABLE|SATISFIED/) },
    });

    await engine.act('fine', 'stop');
    await engine.stop();
    await eventually(() => container('fine', 'presence')).toEqual({ presence: 'STALE' });
    expect(await where('sh', filter)).toMatchObject({ fine: { satisfied: false, verdict: 'UNREADABLE' } });
  });

  test(
    'a binary copied from the host shares a virtual parent with the original, and applets alone create none',
    fullOn('podman', engineName),
    async () => {
      const bin = temporaryTree({ deploy: prints('hello') });
      const { engine, which, resource, list, wholePath } = await start(
        { web: {} },
        { noAutoDetect: 'true' },
        { env: { PATH: bin }, home: bin, root: bin },
      );
      await engine.cli('cp', `${bin}/deploy`, 'web:/bin/deploy');
      await wholePath('web');
      expect((await list('resources', 'type')).filter(({ type }) => type === 'FILE')).toEqual([]);

      const { id } = await which('web', 'deploy');
      const [copy] = (await resource(id, '... on Executable { elsewhere { id path inContainer { id } } }'))
        .elsewhere;
      expect(copy).toMatchObject({ path: `${bin}/deploy`, inContainer: null });
      const equivalents = 'equivalents { nodes { coherence resource { id } through { type } } }';
      expect((await resource(copy.id, equivalents)).equivalents.nodes).toEqual([
        { coherence: 'INDEPENDENT', resource: { id }, through: { type: 'FILE' } },
      ]);
      await engine.remove('web');
      await eventually(() => resource(copy.id, 'parents { type }')).toEqual({
        parents: [{ type: 'FS_DIRECTORY' }],
      });
    },
  );

  test("a tool's links and the `placements` subscription follow containers and installs", FULL, async () => {
    const [old, modern] = ['v16.0.0', 'v20.1.0'].map((version) => ({
      HostConfig: { Binds: [`${temporaryTree({ node: prints(version) })}:/usr/local/bin`] },
    }));
    const { engine, add, resource, client, install } = await start({ old, one: modern, bare: {} });
    const { id } = await add({
      tool: { kind: 'LSP_SERVER', requirements: [{ command: 'node', version: '18+' }] },
    });
    const linked = async () =>
      (
        await resource(
          id,
          'links(kinds: [REFERENCES]) { nodes { to { ... on Executable { inContainer { containerName } } } } }',
        )
      ).links.nodes.map(({ to }) => to.inContainer.containerName);
    expect(await linked()).toEqual(['one']);
    await engine.run('two', modern);
    await eventually(linked).toEqual(['one', 'two']);

    const stream = client.subscribe(
      'subscription { placements(requirements: [{ command: "node", version: ">=18" }]) { container { containerName } } }',
    );
    const published = () =>
      stream.items.map((all) => all.map(({ container }) => container.containerName).join());
    await eventually(published).toEqual(['one,two']);
    await engine.remove('one');
    await eventually(linked).toEqual(['two']);
    await install('bare', '/usr/local/bin/node', prints('v22.0.0'));
    await eventually(published, { timeout: 90_000 }).toEqual(['one,two', 'two', 'bare,two']);
  });

  test("the manual's agent example finds the container that has both the tool and its project", async () => {
    const [tools, work] = [
      temporaryTree({ node: '#!/bin/sh\n[ "$1" = --version ] && echo v20.1.0 || cat "$1"' }),
      temporaryTree({ 'shop/main.js': 'the shop' }),
    ];
    const binds = (...all: string[]) => ({ HostConfig: { Binds: all } });
    const { url, tokens } = await start({
      blind: binds(`${tools}:/usr/local/bin`),
      reader: binds(`${tools}:/usr/local/bin`, `${work}:/work:ro`),
      toolless: binds(`${work}:/work`),
      worker: binds(`${tools}:/usr/local/bin`, `${work}:/work`),
    });
    const env = { PORTOLAN_URL: url, PORTOLAN_TOKEN: tokens!.read };
    const { stdout } = await spawnNode(
      ['--import', 'tsx', 'docs/examples/agent.ts', `${work}/shop`, 'node', '>=18'],
      { cwd: ROOT, env },
    ).ended;
    const [program, ...args] = JSON.parse(stdout);
    expect(args.slice(-3)).toEqual(['/work/shop', 'worker', '/usr/local/bin/node']);
    expect(execFileSync(program, [...args, 'main.js']).toString()).toBe('the shop');
  });
});
