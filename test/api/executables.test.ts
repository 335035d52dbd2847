// Executables on the server's host, which is a temporary directory here.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import Database from 'libsql';
import { describe, expect, test } from 'vitest';
import { cliRunner } from '../support/cli.js';
import { executableLookups, WHERE } from '../support/executables.js';
import { fileLookups } from '../support/files.js';
import { FULL, reasonIfMissing, skipIf } from '../support/prerequisites.js';
import { ADD, startPortolan } from '../support/portolan.js';
import { simulate } from '../support/simulated/start.js';
import { sha256, temporaryTree } from '../support/temporary.js';

const digest = (algorithm: string, content: string, encoding: any = 'hex') =>
  createHash(algorithm).update(content).digest(encoding);
const prints = (text: string) => `#!/bin/sh\necho '${text}'\n`;

/** Nothing is run on such a host. */
async function hostAt(hostRoot: string) {
  const { onHost } = executableLookups(await startPortolan([], { hostRoot }));
  return async (command: string) => {
    const { version, versionSource } = (await onHost(command, 0)).executable;
    return version && `${version} ${versionSource}`;
  };
}

async function withPath(
  files: Record<string, string>,
  flags = {},
  engines: (root: string) => Promise<any[]> = async () => [],
) {
  const root = temporaryTree(files);
  const machine = { env: { PATH: `${root}/first:relative:${root}/second/` }, home: root, root };
  const server = await startPortolan(await engines(root), { noAutoDetect: 'true', ...flags }, machine);
  return { root, ...server, ...executableLookups(server) };
}

describe('a version comes from', () => {
  test('dpkg, if the file is unchanged since it was installed and the package is the tool itself', async () => {
    const root = temporaryTree({
      bin: '-> usr/bin',
      'usr/bin/git': 'git',
      'usr/bin/awk': '-> /etc/alternatives/awk',
      'etc/alternatives/awk': '-> /usr/bin/mawk',
      'usr/bin/mawk': 'mawk',
      'usr/bin/psql': 'wrapper',
      'var/lib/dpkg/status':
        'Package: git\nVersion: 1:2.39.5-0+deb12u2\n\nPackage: mawk\nVersion: 1.3.4-3\n\nPackage: postgresql-client-common\nVersion: 248\n',
      'var/lib/dpkg/info/git.md5sums': `${digest('md5', 'git')}  usr/bin/git\n`,
      'var/lib/dpkg/info/mawk:amd64.md5sums': `${digest('md5', 'mawk')}  bin/mawk\n`,
      'var/lib/dpkg/info/postgresql-client-common.md5sums': `${digest('md5', 'wrapper')}  usr/bin/psql\n`,
    });
    const versionOf = await hostAt(root);
    expect([await versionOf('git'), await versionOf('awk'), await versionOf('psql')]).toEqual([
      '2.39.5 PACKAGE',
      '1.3.4 PACKAGE',
      null,
    ]);
    writeFileSync(`${root}/usr/bin/git`, 'GIT');
    expect(await versionOf('git')).toBeNull();
  });

  test.each([
    [
      "distroless's status.d",
      {
        'var/lib/dpkg/status.d/nodejs': 'Package: nodejs\nVersion: 20.11.1-1\n',
        'var/lib/dpkg/status.d/nodejs.md5sums': `${digest('md5', 'node')}  usr/bin/node\n`,
      },
    ],
    [
      'apk',
      {
        'lib/apk/db/installed': `P:musl\nV:1.2.4-r2\nF:lib\nR:ld.so\nZ:Q1AAAA\n\nC:Q1x\nP:nodejs\nV:20.11.1-r0\nF:usr\nF:usr/bin\nR:node\na:0:0:755\nZ:Q1${digest('sha1', 'node', 'base64')}\n`,
      },
    ],
  ])('%s', async (_, database) => {
    const root = temporaryTree({ 'usr/bin/node': 'node', ...database });
    const versionOf = await hostAt(root);
    expect(await versionOf('node')).toBe('20.11.1 PACKAGE');
    writeFileSync(`${root}/usr/bin/node`, 'NODE');
    expect(await versionOf('node')).toBeNull();
  });

  test('a package.json that names the script, but not one that only bundles the tool', async () => {
    const script = '#!/usr/bin/env node\n';
    const versionOf = await hostAt(
      temporaryTree({
        'usr/bin/tsc': '-> ../lib/node_modules/typescript/bin/tsc',
        'usr/bin/yarn': '-> ../lib/node_modules/corepack/yarn.js',
        'usr/bin/loose': script,
        'usr/bin/env': '',
        'usr/bin/node': '',
        'usr/package.json': '{"name": "app", "version": "9.9.9", "bin": "main.js"}',
        'usr/lib/node_modules/typescript/bin/tsc': script,
        'usr/lib/node_modules/typescript/package.json':
          '\ufeff{"name": "typescript", "version": "5.4.2", "bin": {"tsc": "./bin/tsc"}}\r\n',
        'usr/lib/node_modules/corepack/yarn.js': script,
        'usr/lib/node_modules/corepack/package.json':
          '{"name": "corepack", "version": "0.23.0", "bin": {"yarn": "yarn.js"}}',
      }),
    );
    expect([await versionOf('tsc'), await versionOf('yarn'), await versionOf('loose')]).toEqual([
      '5.4.2 METADATA',
      null,
      null,
    ]);
  });

  test("a dist-info that has the script's hash, and Java's release file", async () => {
    const script = '#!/usr/local/bin/python3.12\n';
    const root = temporaryTree({
      'usr/local/bin/black': script,
      'usr/local/bin/python3.12': '',
      'usr/local/lib/python3.12/site-packages/black-24.3.0.dist-info/RECORD': `../../../bin/black,sha256=${digest('sha256', script, 'base64url')},28\r\n`,
      'usr/bin/java': '-> /opt/jdk/jre/bin/java',
      'opt/jdk/jre/bin/java': 'java',
      'opt/jdk/release': 'JAVA_VERSION="1.8.0_392"\r\n',
    });
    const versionOf = await hostAt(root);
    expect([await versionOf('black'), await versionOf('java')]).toEqual([
      '24.3.0 METADATA',
      '1.8.0_392 METADATA',
    ]);
    writeFileSync(`${root}/usr/local/bin/black`, `${script}# mine`);
    expect(await versionOf('black')).toBeNull();
  });

  test('nowhere, if the package database is damaged', async () => {
    const versionOf = await hostAt(
      temporaryTree({ 'usr/bin/git': 'git', 'var/lib/rpm/Packages': '\x07'.repeat(5000) }),
    );
    expect(await versionOf('git')).toBeNull();
  });
});

describe('rpm', () => {
  skipIf(reasonIfMissing('rpmbuild') || reasonIfMissing('db_load'));
  const SPEC = `Name: hello\nVersion: 2.12.1\nRelease: 3\nEpoch: 1\nSummary: x\nLicense: MIT\nBuildArch: noarch\nAutoReqProv: no
%description\n${'Long enough for a header to span pages.\n'.repeat(200)}
%install\nmkdir -p %{buildroot}/usr/bin; printf hello > %{buildroot}/usr/bin/hello; chmod 755 %{buildroot}/usr/bin/hello
%files\n/usr/bin/hello\n`;

  test.each(['sqlite', 'bdb'])('is read from %s', async (backend) => {
    const root = temporaryTree({ 'hello.spec': SPEC, 'usr/bin/hello': 'hello' });
    const [database, quiet] = [`${root}/var/lib/rpm`, { stdio: 'pipe' } as const];
    execFileSync('rpmbuild', ['--define', `_topdir ${root}`, '-bb', `${root}/hello.spec`], quiet);

    execFileSync(
      'rpm',
      [
        '--dbpath',
        database,
        '--justdb',
        '--nodeps',
        '--ignoresize',
        '-U',
        `${root}/RPMS/noarch/hello-2.12.1-3.noarch.rpm`,
      ],
      quiet,
    );
    if (backend === 'bdb') {
      // rpm no longer writes this format, so rpm's header is loaded with Berkeley DB's own tool.
      const { header } = new Database(`${database}/rpmdb.sqlite`)
        .prepare('SELECT hex(blob) AS header FROM Packages')
        .get() as any;
      const input = `VERSION=3\nformat=bytevalue\ntype=hash\ndb_pagesize=4096\nHEADER=END\n 01000000\n ${header.toLowerCase()}\nDATA=END\n`;
      execFileSync('db_load', [`${database}/Packages`], { input });
      rmSync(`${database}/rpmdb.sqlite`);
    }
    expect(await (await hostAt(root))('hello')).toBe('2.12.1 PACKAGE');
  });
});

test('a known tool is probed for its version, and no other script is run', async () => {
  const markerScript = '#!/bin/sh\necho > "$0.ran"\n';
  const files = { 'first/node': prints('v18.20.4'), 'first/deploy': markerScript, 'first/git': markerScript };
  const { onHost, root, client } = await withPath(files);
  expect(await onHost('node>=18')).toMatchObject({
    verdict: 'SATISFIED',
    executable: { versionSource: 'PROBE', interpreter: 'sh' },
  });
  expect(await onHost('node>=20')).toMatchObject({
    verdict: 'WRONG_VERSION',
    reason: `${root}/first/node is 18.20.4, and >=20 is needed.`,
  });
  expect(await onHost('deploy>=0')).toMatchObject({ verdict: 'VERSION_UNKNOWN' });
  await client.query('{ hostExecutables { nodes { version } } }');
  expect([existsSync(`${root}/first/deploy.ran`), existsSync(`${root}/first/git.ran`)]).toEqual([
    false,
    true,
  ]);

  const never = await withPath(files, { probeVersions: 'never' });
  expect(await never.onHost('git>=0')).toMatchObject({
    verdict: 'VERSION_UNKNOWN',
    reason: expect.stringContaining('turned off'),
  });
  expect(existsSync(`${never.root}/first/git.ran`)).toBe(false);
});

test('a result is cached for maxAgeSeconds, and executable resources match the latest lookup', async () => {
  const { onHost, root, list } = await withPath({ 'first/': '', 'second/tool': 'old' });
  const rows = async () =>
    (await list('executables', 'path shadowed')).map(
      ({ path, shadowed }) => path.slice(root.length) + (shadowed ? ' shadowed' : ''),
    );
  await onHost('tool');
  writeFileSync(`${root}/first/tool`, 'new', { mode: 0o755 });
  expect((await onHost('tool')).executable.contentHash).toBe(sha256('old'));
  expect((await onHost('tool', 0)).executable.contentHash).toBe(sha256('new'));
  expect(await rows()).toEqual(['/second/tool shadowed', '/first/tool']);

  chmodSync(`${root}/first/tool`, 0o644);
  await onHost('tool', 0);
  expect(await rows()).toEqual(['/second/tool']);
  rmSync(`${root}/second/tool`);
  expect(await onHost('tool', 0)).toMatchObject({
    verdict: 'NOT_FOUND',
    reason: `${root}/first/tool has no execute bit.`,
  });
  expect(await list('resources', 'id')).toEqual([]);
});

test('a PATH is paged by command, and only the requested page becomes resources', async () => {
  const { client, list, root } = await withPath({
    'first/b': '',
    'second/a': '',
    'second/b': '',
    'second/c': '',
    'second/sub/': '',
    'second/x': '-> nowhere',
  });
  const page = async (after?: string) =>
    (
      await client.query(
        'query ($after: String) { hostExecutables(first: 2, after: $after) { totalCount nodes { path shadowed } pageInfo { endCursor hasNextPage } } }',
        { after },
      )
    ).hostExecutables;
  const first = await page();
  expect(first).toMatchObject({
    totalCount: 4,
    nodes: [{ path: `${root}/second/a` }, { path: `${root}/first/b`, shadowed: false }],
  });
  expect(await list('executables', 'id')).toHaveLength(2);
  expect(await page(first.pageInfo.endCursor)).toMatchObject({
    nodes: [{ path: `${root}/second/b`, shadowed: true }, { path: `${root}/second/c` }],
    pageInfo: { hasNextPage: false },
  });
});

test("the host's PATH directories do not count as registered", async () => {
  const server = await withPath({ 'first/tool': '' }, {}, async (root) => {
    const engine = await simulate();
    engine.world.create('web', { HostConfig: { Binds: [`${root}/first:/tools`] } });
    return [engine];
  });
  const { equivalents, rootOf } = fileLookups(server);
  const { executable } = await server.onHost('tool');
  expect(await equivalents(await rootOf('web', '/tools'))).toEqual([]);
  const { id } = await server.add({ fsDirectory: { path: `${server.root}/first` } });
  expect(await equivalents(id)).toEqual(['web:/tools']);
  await server.remove(id);
  expect(await equivalents(await rootOf('web', '/tools'))).toEqual([]);
  expect(await server.resource(executable.id, 'parents { id origin }')).toEqual({
    parents: [{ id, origin: 'DISCOVERED' }],
  });
});

test('a 500 MB binary is hashed in constant memory', FULL, async () => {
  const { onHost, root } = await withPath({ 'first/huge': '' });
  truncateSync(`${root}/first/huge`, 500e6);
  let peak = 0;
  const timer = setInterval(() => (peak = Math.max(peak, process.memoryUsage().arrayBuffers)), 5);
  const { executable } = await onHost('huge').finally(() => clearInterval(timer));
  expect(executable.contentHash).toBe(
    execFileSync('openssl', ['sha256', '-r', `${root}/first/huge`])
      .toString()
      .slice(0, 64),
  );
  expect(peak).toBeLessThan(200e6);
});

test('a manually registered executable is found, with its declared fields', async () => {
  const { add, onHost, root, remove, client, where } = await withPath({
    'opt/run.sh': prints('never asked'),
    'opt/notes/': '',
  });
  expect(await onHost('deploy')).toMatchObject({ verdict: 'NOT_FOUND' });
  const { id } = await add({
    executable: { path: `${root}/opt/run.sh`, command: 'deploy', version: 'v2.1' },
  });
  expect(await onHost('deploy^2')).toMatchObject({
    verdict: 'SATISFIED',
    executable: { id, version: '2.1', versionSource: 'DECLARED' },
  });
  await remove(id);
  expect(await onHost('deploy')).toMatchObject({ verdict: 'NOT_FOUND' });

  const mutationError = async (spec: object) => (await client.error(ADD, { input: { spec } })).code;
  expect(await mutationError({ executable: { path: `${root}/nothing` } })).toBe('NOT_FOUND');
  expect(await mutationError({ executable: { path: `${root}/opt/notes` } })).toBe('BAD_INPUT');
  expect(await mutationError({ executable: { path: '/bin/sh', container: 'nobody' } })).toBe('NOT_FOUND');
  expect(await mutationError({ tool: { requirements: [] } })).toBe('BAD_INPUT');

  await add({ containerRuntime: { engineType: 'OTHER' } });
  await add({ containerInstance: { containerName: 'payroll' } });
  await add({ executable: { path: '/bin/cobc', version: '3.2', container: 'payroll' } });
  expect(await where('cobc>=3', { containers: { states: ['UNKNOWN'] } })).toMatchObject({
    payroll: { satisfied: true },
  });
});

test('a range that cannot be parsed is BAD_INPUT with an example', async () => {
  const { client } = await startPortolan();
  expect(await client.error(WHERE, { requirements: [{ command: 'node', version: 'newest' }] })).toMatchObject(
    {
      code: 'BAD_INPUT',
      field: 'version',
      message: expect.stringContaining('>=18'),
    },
  );
});

test('`where` lists where a tool can run and why not elsewhere, and exits with 1 if there is no match', async () => {
  const server = await withPath({ 'first/node': prints('v18.20.4') });
  const { run, json } = cliRunner(server);
  expect(await run('where', 'node@18')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/yes +here +\(the host\) +\S+\/node 18.20.4\n/),
  });
  expect(await run('where', 'node 18+', 'git')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('There is no git on its PATH.'),
  });
  expect(await run('where', 'node>=x.y')).toMatchObject({ code: 2 });

  const tool = await json(
    'resource',
    'add',
    'tool',
    'lsp',
    '--requires',
    'node>=18',
    '--requires',
    'git',
    '--kind',
    'LSP-server',
  );
  expect(tool.properties).toEqual({
    kind: 'lsp_server',
    requirements: [
      { command: 'node', version: '>=18' },
      { command: 'git', version: null },
    ],
  });
  expect(
    await json('resource', 'add', 'executable', '--path', `${server.root}/first/node`, '--name', 'js'),
  ).toMatchObject({ properties: { name: 'js' } });
});
