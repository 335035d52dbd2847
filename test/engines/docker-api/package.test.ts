// The package as a user gets it: installed outside the checkout, from a tarball and from a git URL.
import { exec } from 'node:child_process';
import { cpSync, existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ROOT, spawnNode, untilReady } from '../../support/cli.js';
import { Client } from '../../support/client.js';
import { NO_POSTGRES_REASON, newPostgres } from '../../support/databases.js';
import { labEngine } from '../../support/engines.js';
import { NO_LAB_REASON } from '../../support/lab.js';
import { example } from '../../support/manual.js';
import { reasonIfMissing, skipIf, FULL } from '../../support/prerequisites.js';
import { eventually, lookups } from '../../support/portolan.js';
import { temporaryDirectory, temporaryTree } from '../../support/temporary.js';

skipIf(NO_LAB_REASON || NO_POSTGRES_REASON || reasonIfMissing('git'));

const NEEDED =
  /^(package\.json|README\.md|CHANGELOG\.md|schema\.graphql|proto\/\w+\.proto|prisma\/migrations\/\w+\/\w+\.sql|dist\/.+\.c?js|dist\/client\/[\w-]+\.d\.ts|dist\/web\/.+\.(html|css|svg|txt))$/;
const FOR_BUILDING = ['typescript', 'prisma', 'vite', 'vitest', 'react', 'tsx'];

/** Without the checkout's own tools, which `npm test` puts on the PATH. */
const PATH = process.env
  .PATH!.split(':')
  .filter((directory) => !directory.endsWith('node_modules/.bin'))
  .join(':');

async function runIn(cwd: string, script: string, variables = {}) {
  const env = {
    ...process.env,
    PATH,
    NODE_ENV: undefined,
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    ...variables,
  };
  return (await promisify(exec)(script, { cwd, env })).stdout.trim();
}

/** A repository of the working tree, so that what is not committed yet is tested too. */
async function freshClone() {
  const clone = temporaryDirectory();
  const files = await runIn(
    ROOT,
    `git -c 'safe.directory=*' ls-files -z --cached --others --exclude-standard`,
  );
  for (const file of files.split('\0').filter((each) => each && existsSync(join(ROOT, each))))
    cpSync(join(ROOT, file), join(clone, file));
  const git = 'git -c user.name=Test -c user.email=test@example.invalid -c commit.gpgSign=false';
  await runIn(clone, `git init && git add . && ${git} commit --message All`);
  return clone;
}

async function fromTarball() {
  const prefix = temporaryDirectory();
  await runIn(await freshClone(), example('README.md', 'npm pack'), { npm_config_prefix: prefix });
  const installed = join(prefix, 'lib/node_modules/portolan');
  return { command: join(prefix, 'bin/portolan'), installed, modules: join(installed, 'node_modules') };
}

async function fromGit() {
  const project = temporaryTree({ 'package.json': '{}' });
  await runIn(project, 'npm install "git+$URL"', { URL: pathToFileURL(await freshClone()).href });
  const installed = join(project, 'node_modules/portolan');
  return { command: join(project, 'node_modules/.bin/portolan'), installed, modules: dirname(installed) };
}

// Each uses a different database, because each database has its own driver and migrations that must be packed.
test.for([
  ['a tarball', fromTarball, async () => []],
  ['a git URL', fromGit, async () => ['--database-url', (await newPostgres()).url]],
] as const)(
  'installed from %s, the package has only runtime files, watches Docker and serves the dashboard',
  FULL,
  async ([, install, database]) => {
    const { command, installed, modules } = await install();
    const files = readdirSync(installed, { recursive: true, encoding: 'utf8' }).filter(
      (file) => !file.startsWith('node_modules') && statSync(join(installed, file)).isFile(),
    );
    expect(files.filter((file) => !NEEDED.test(file))).toEqual([]);
    expect(files).toEqual(expect.arrayContaining(['proto/containerd.proto', 'proto/cri.proto']));
    expect([...FOR_BUILDING, 'graphql'].filter((name) => existsSync(join(modules, name)))).toEqual([
      'graphql',
    ]);
    expect(await runIn(dirname(command), './portolan --version')).toMatch(/^\d+\.\d+\.\d+/);

    const docker = await labEngine('docker');
    await docker.run('before');
    const [, ...serve] = example('README.md', 'portolan serve').split(' ');
    const server = spawnNode(
      [command, ...serve, '--port', '0', '--runtime', `docker=${docker.endpoint}`, ...(await database())],
      { cwd: temporaryDirectory() },
    );
    const url = await untilReady(server);
    const { list } = lookups(new Client(url, /#token=(\S+)/.exec(server.output.stdout)![1]));
    await docker.run('after');
    await eventually(() => list('containers', 'containerName state')).toEqual([
      { containerName: 'before', state: 'RUNNING' },
      { containerName: 'after', state: 'RUNNING' },
    ]);

    const page = await (await fetch(url)).text();
    expect(page).toContain('<title>Portolan');
    const assets = [...page.matchAll(/"\.(\/assets\/[^"]+)"/g)].map(([, path]) => path!);
    expect(assets).toContainEqual(expect.stringMatching(/\.js$/));
    for (const path of [...assets, '/graphql']) {
      const response = await fetch(url + path, { headers: { accept: 'text/html,*/*' } });
      expect([path, response.status, (await response.text()).length > 0]).toEqual([path, 200, true]);
    }
  },
);
