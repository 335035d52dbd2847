// whereCanRun beside what each container's own shell does, on tools that their real installers have laid out.
import { execSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../../support/cli.js';
import { DEBIAN, labEngine, onEachRealEngine, type LabEngine } from '../../support/engines.js';
import { executableLookups } from '../../support/executables.js';
import { NO_LAB_REASON } from '../../support/lab.js';
import { eventually, startPortolan } from '../../support/portolan.js';
import { FULL, fullOn, reasonIfMissing, skipIf } from '../../support/prerequisites.js';
import { FAST_STOP } from '../../support/restores.js';
import { temporaryDirectory, temporaryTree } from '../../support/temporary.js';

const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin';
const prints = (text: string) => `#!/bin/sh\necho ${text}\n`;

function createReadableDirectory(script: string) {
  const directory = temporaryDirectory();
  chmodSync(directory, 0o755);
  execSync(script, { cwd: directory, stdio: 'pipe', shell: 'bash' });
  return directory;
}

/** The path and output of the command. Null if the shell cannot start it. */
async function askShell(engine: LabEngine, container: string, command: string) {
  const script = `set +e; path=$(command -v ${command}); output=$(${command} --version 2>&1 </dev/null); code=$?
    case $code:$output in 12[67]:* | *"yntax error"*) ;; *) echo "$path"; echo "$output" ;; esac`;
  const [path, ...output] = (await engine.sh(container, script)).split('\n');
  // BusyBox's shell runs its own applets without looking for them.
  return path ? { path: path.startsWith('/') ? path : `/bin/${path}`, output: output.join('\n') } : null;
}

describe('on real docker', () => {
  skipIf(NO_LAB_REASON || reasonIfMissing('micromamba'));

  test('over 50 pairs of a container and a tool, none differs from what its shell does', FULL, async () => {
    const conda =
      createReadableDirectory('micromamba create -q -y -p $PWD/env -c conda-forge ruby ripgrep jq fd-find') +
      '/env';
    const debs = createReadableDirectory(
      'apt-get download postgresql-client-common postgresql-client-15 libpq5',
    );
    const npm =
      createReadableDirectory(`mkdir -p node_modules/.bin; cp -rL ${ROOT}/node_modules/{esbuild,@esbuild,prettier,semver} node_modules
      node node_modules/esbuild/install.js; cd node_modules/.bin
      ln -s ../esbuild/bin/esbuild esbuild; ln -s ../prettier/bin/prettier.cjs prettier; ln -s ../semver/bin/semver.js semver`);
    const foreign = createReadableDirectory('cp /usr/bin/tac foreign; cp /usr/bin/tac glibc');
    const binary = readFileSync(`${foreign}/foreign`);
    // The ELF machine of s390x, which no machine that runs this test emulates.
    binary.writeUInt16LE(22, 18);
    writeFileSync(`${foreign}/foreign`, binary);

    const withTools = (directory: string, bin: string) => ({
      Env: [`PATH=${directory}${bin}:${SYSTEM_PATH}`],
      HostConfig: { Binds: [`${directory}:${directory}:ro`] },
    });
    const layouts: Record<string, { config: any; prepare?: string; versioned?: string; others?: string }> = {
      debian: {
        config: { HostConfig: { Binds: [`${debs}:/debs:ro`] } },
        prepare: 'dpkg -i --force-depends /debs/*.deb',
        versioned: 'node python3 git perl bash tar grep sed psql pg_dump pg_restore createdb',
        others: 'vacuumdb reindexdb ruby',
      },
      conda: {
        config: withTools(conda, '/bin'),
        versioned: 'ruby gem rake irb bundle rdoc rg jq fd openssl node',
        others: 'cargo',
      },
      npm: {
        config: withTools(npm, '/node_modules/.bin'),
        versioned: 'esbuild prettier node git',
        others: 'tsc',
      },
      platform: {
        config: withTools(npm, `/node_modules/@esbuild/linux-${process.arch}/bin`),
        versioned: 'esbuild',
      },
      user: {
        config: {
          User: 'nobody',
          Env: [`PATH=/root/bin:/opt/team:${SYSTEM_PATH}`],
          HostConfig: { GroupAdd: ['staff'] },
        },
        prepare: `mkdir -p /root/bin /opt/team; chmod 700 /root; chown :staff /opt/team; chmod 750 /opt/team
          put() { printf '#!/bin/sh\\necho %s\\n' "$3" > $1; chmod $2 $1; }
          put /root/bin/git 755 'git version 1.0'; put /root/bin/hidden 755; put /usr/local/bin/node 700 v16.0.0
          put /usr/local/bin/private 700; put /usr/local/bin/own 700; chown nobody /usr/local/bin/own
          put /opt/team/yarn 750 1.22.0; chown :staff /opt/team/yarn; put /usr/local/bin/others 070; chown :mail /usr/local/bin/others`,
        versioned: 'node git yarn python3',
        others: 'hidden private own others',
      },
      busybox: {
        config: {
          Image: 'lab/busybox:1',
          HostConfig: { Binds: [`${foreign}:/usr/local/bin:ro`, `${npm}:/npm:ro`] },
          Env: [`PATH=/npm/node_modules/.bin:${SYSTEM_PATH}`],
        },
        versioned: 'esbuild',
        others: 'glibc prettier semver tar awk git',
      },
      broken: {
        config: {
          HostConfig: { Binds: [`${foreign}:/usr/local/sbin:ro`] },
          Env: [`PATH=/usr/local/sbin:${SYSTEM_PATH}`],
        },
        prepare: `cd /usr/local/bin; printf '#!/usr/bin/python2\\n' > old; cp old sed; printf '#!/usr/bin/env ruby\\n' > rake
          printf '#!/bin/sh\\r\\n' > windows; printf '#!/usr/bin/env bash\\n' > fine; chmod +x *`,
        versioned: 'sed',
        others: 'foreign glibc old rake windows fine',
      },
    };
    const engine = await labEngine('docker');
    for (const [name, { config, prepare }] of Object.entries(layouts)) {
      await engine.run(name, { Image: DEBIAN, ...FAST_STOP, ...config });
      if (prepare) await engine.cli('exec', '--user', '0', name, 'sh', '-ec', prepare);
    }
    const server = await startPortolan([engine]);

    const [wrong, pairs]: [string[], string[]] = [[], []];
    for (const [name, { versioned = '', others = '' }] of Object.entries(layouts)) {
      const [{ id }, commands] = [await server.container(name), `${versioned} ${others}`.trim()];
      const { findings } = (await executableLookups(server).where(commands, { containers: { ids: [id] } }))[
        name
      ];
      for (const [index, command] of commands.split(' ').entries()) {
        const [shell, { executable, reason }] = [await askShell(engine, name, command), findings[index]];
        const { path, version } = executable ?? {};
        // `command -v` names the first file on the PATH, even if the shell then runs a later one.
        const expectedPath = name === 'broken' && command === 'sed' ? '/usr/bin/sed' : shell?.path;
        const isRight =
          path === expectedPath &&
          (version ? shell!.output.includes(version) : !versioned.split(' ').includes(command));
        if (!isRight)
          wrong.push(`${name} ${command}: ${path ?? reason} ${version}, but ${JSON.stringify(shell)}`);
        pairs.push(command);
      }
    }
    expect(wrong).toEqual([]);
    expect(pairs.length).toBeGreaterThanOrEqual(50);
  });
});

onEachRealEngine((open, engineName) => {
  async function start(containers: Record<string, object>) {
    const engine = await open();
    for (const [name, config] of Object.entries(containers))
      await engine.run(name, { ...FAST_STOP, ...config });
    const server = await startPortolan([engine]);
    return { engine, ...server, ...executableLookups(server) };
  }

  test(
    "a command that the container's user may not run, or that cannot start, has the reason",
    fullOn('podman', engineName),
    async () => {
      const tools =
        createReadableDirectory(`mkdir -m 700 closed; cp /usr/bin/tac glibc; for f in closed/inner private ls; do echo '#!/bin/sh' > $f; done
      echo '#!/usr/bin/env python3' > orphan; printf '#!/bin/sh\\r\\n' > windows; chmod 755 closed/inner orphan windows; chmod 700 private ls`);
      const { where } = await start({
        web: { User: '12:34', Env: ['PATH=/t:/t/closed:/bin'], HostConfig: { Binds: [`${tools}:/t`] } },
      });
      const { findings } = (await where('ls /bin/sh private inner orphan windows glibc /bin/absent')).web;
      expect(findings.map(({ executable, reason }) => executable?.path ?? reason)).toEqual([
        '/bin/ls',
        '/bin/sh',
        'The user 12:34 may not run /t/private.',
        '/t/closed/inner is below /t/closed, which the user 12:34 may not enter.',
        expect.stringMatching(
          /^\/t\/orphan cannot start: its interpreter (python3|\/usr\/bin\/env) is missing\.$/,
        ),
        '/t/windows cannot start: its interpreter /bin/sh\\r is missing, since the script has Windows line ends.',
        expect.stringMatching(/^\/t\/glibc cannot start: its loader \/lib\S+ is missing/),
        'There is no /bin/absent.',
      ]);
    },
  );

  test(
    'a command on a tmpfs is found while its container runs, unless nothing may run there',
    fullOn('podman', engineName),
    async () => {
      const on = (options: string) => ({ HostConfig: { Tmpfs: { '/usr/local/bin': options } } });
      const { engine, where, container } = await start({ open: on('exec'), closed: on('noexec') });
      for (const name of ['open', 'closed'])
        await engine.sh(
          name,
          `printf '${prints('v20.1.0')}' > /usr/local/bin/node; chmod +x /usr/local/bin/node`,
        );
      expect(await where('node>=18')).toMatchObject({
        open: { verdict: 'SATISFIED' },
        closed: { verdict: 'NOT_FOUND' },
      });
      for (const [action, state, verdict] of [
        ['pause', 'PAUSED', 'UNREADABLE'],
        ['unpause', 'RUNNING', 'SATISFIED'],
        ['stop', 'STOPPED', 'NOT_FOUND'],
      ] as const) {
        await engine.act('open', action);
        await eventually(() => container('open', 'state')).toEqual({ state });
        expect((await where('node', { containers: { states: [state] } })).open).toMatchObject({ verdict });
      }
    },
  );

  test('no container sees a directory that does not exist', fullOn('podman', engineName), async () => {
    const work = temporaryTree({ 'shop/': '' });
    const { where } = await start({ web: { HostConfig: { Binds: [`${work}:/work`] } } });
    expect(await where('sh', { sees: { path: `${work}/shop` } })).toMatchObject({
      web: { view: { path: '/work/shop' } },
    });
    await expect(where('sh', { sees: { path: `${work}/shpo` } })).rejects.toThrow(/There is nothing at/);
  });
});
