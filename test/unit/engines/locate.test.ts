import { createHash } from 'node:crypto';
import { chmodSync, chownSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parseEndpoint } from '../../../src/engines/endpoint.js';
import { locateEngines } from '../../../src/engines/discovery/locate.js';
import { configuredLocation, REGISTRY } from '../../../src/engines/discovery/locations.js';
import { ROOT, spawnNode } from '../../support/cli.js';
import { temporaryDirectory } from '../../support/temporary.js';

async function locate(env = {}, files: Record<string, string> = {}, configured: any[] = []) {
  const home = temporaryDirectory();
  env = JSON.parse(JSON.stringify(env).replaceAll('$HOME', home));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), content);
  }
  const { candidates, problems } = await locateEngines(configured, { env, home, root: home });
  return {
    home,
    problems,
    candidates,
    named: candidates.filter(({ expected }) => expected).map(({ address }) => address),
  };
}

const CONTEXT = createHash('sha256').update('work').digest('hex');
const META = {
  [`.docker/contexts/meta/${CONTEXT}/meta.json`]: '{"Endpoints":{"docker":{"Host":"ssh://me@box"}}}',
};

test.each([
  [' UNIX:///run/docker.sock/ ', 'unix:///run/docker.sock'],
  ['/run/docker.sock', 'unix:///run/docker.sock'],
  ['~/d.sock', `unix://${homedir()}/d.sock`],
  ['Box:2375', 'tcp://box:2375'],
  ['http://box:80/', 'tcp://box:80'],
  ['https://box', 'https://box:2376'],
  ['tcp://[::1]:2375', 'tcp://[::1]:2375'],
  ['ssh://me@Box:22/run/d.sock/', 'ssh://me@box:22/run/d.sock'],
])('the endpoint %j is %s', (typed, clean) => {
  expect(parseEndpoint(typed, '--runtime')).toBe(clean);
});

test.each([
  '',
  'box',
  'unix://',
  'ftp://box',
  'tcp://box/path',
  'ssh://-oProxyCommand=x',
  'ssh://box/a;b',
  'tcp://me:hunter2@box',
])('the endpoint %j is refused with an example and without its password', (typed) => {
  expect(() => parseEndpoint(typed, '--runtime')).toThrow(/^(?!.*hunter2)--runtime: .* Write it like unix:/);
});

test('DOCKER_HOST comes with its certificates, and CONTAINER_HOST is Podman', async () => {
  const env = {
    DOCKER_HOST: 'tcp://box:2376',
    DOCKER_TLS_VERIFY: '1',
    DOCKER_CERT_PATH: '/certs',
    CONTAINER_HOST: 'unix:///p.sock',
  };
  expect((await locate(env)).named).toEqual([
    { engineType: 'docker', endpoint: 'tcp://box:2376', tlsDirectory: '/certs' },
    { engineType: 'podman', endpoint: 'unix:///p.sock', tlsDirectory: null },
  ]);
});

test('the current Docker context is found, also in a file that Windows saved', async () => {
  const { named } = await locate(
    {},
    { ...META, '.docker/config.json': '\uFEFF{\r\n"currentContext": "work"\r\n}\r\n' },
  );
  expect(named).toMatchObject([{ endpoint: 'ssh://me@box' }]);
});

test('a broken setting is a problem that quotes no secret, and discovery continues', async () => {
  const { problems, named } = await locate(
    { DOCKER_HOST: 'nonsense', CONTAINER_HOST: '/p.sock' },
    { '.docker/config.json': '{"auths": hunter2' },
  );
  expect(problems).toEqual([
    expect.stringContaining('DOCKER_HOST'),
    expect.stringMatching(/^(?!.*hunter2).*config\.json/),
  ]);
  expect(named).toHaveLength(1);
});

test("each of Colima's profiles is a default location", async () => {
  const { home, candidates } = await locate({}, { '.colima/work/docker.sock': '' });
  expect(candidates.filter(({ exists }) => exists)).toMatchObject([
    { address: { endpoint: `unix://${home}/.colima/work/docker.sock` }, expected: false },
  ]);
});

test.each([
  [{ DOCKER_TLS: '1' }, { skipTlsVerify: true }],
  [{ DOCKER_TLS: '1', DOCKER_TLS_VERIFY: '1' }, undefined],
])('%j turns TLS on, and only DOCKER_TLS_VERIFY verifies the certificate', async (env, access) => {
  const { named, home } = await locate({ DOCKER_HOST: 'tcp://box:2376', ...env });
  expect(named).toEqual([
    { engineType: 'docker', endpoint: 'tcp://box:2376', tlsDirectory: `${home}/.docker`, access },
  ]);
});

test("a context's SkipTLSVerify is applied", async () => {
  const [Host, access] = ['tcp://box:2376', { skipTlsVerify: true }];
  const meta = JSON.stringify({ Endpoints: { docker: { Host, SkipTLSVerify: true } } });
  const { named } = await locate({ DOCKER_CONTEXT: 'work' }, { [Object.keys(META)[0]!]: meta });
  expect(named).toEqual([{ engineType: 'docker', endpoint: Host, tlsDirectory: null, access }]);
});

test('CONTAINER_SSHKEY is the key of CONTAINER_HOST, also once that runtime is registered', async () => {
  const address = { engineType: 'podman', endpoint: 'ssh://me@box/run/p.sock', tlsDirectory: null } as const;
  const env = { CONTAINER_HOST: address.endpoint, CONTAINER_SSHKEY: '/keys/box' };
  for (const configured of [[], [{ address, source: REGISTRY, expected: true }]])
    expect((await locate(env, {}, configured)).named).toEqual([
      { ...address, access: { sshKeyFile: '/keys/box' } },
    ]);
});

test('DOCKER_TLS keeps verification on for an engine named with --runtime or with its own certificates', async () => {
  const address = { engineType: 'docker', endpoint: 'tcp://box:2376', tlsDirectory: '/own' } as const;
  const env = { DOCKER_HOST: address.endpoint, DOCKER_TLS: '1', DOCKER_CERT_PATH: '/certs' };
  for (const named of [
    configuredLocation({ ...address, tlsDirectory: '/certs' }),
    { address, source: REGISTRY, expected: true },
  ])
    expect((await locate(env, {}, [named])).named).toEqual([named.address]);
});

const connections = (work: object) =>
  JSON.stringify({ Connection: { Default: 'other', Connections: { work } }, Farm: {} });
const WORK = { URI: 'ssh://me@box:2222/run/p.sock', Identity: '/keys/box' };
const CONF = `\uFEFF[engine]\r\n[engine.service_destinations.work]\r\nuri = "${WORK.URI}"\r\nidentity = "/keys/box"\r\n`;

test.each([
  [{}, '.config/containers/podman-connections.json', connections(WORK)],
  [{ XDG_CONFIG_HOME: '$HOME/xdg' }, 'xdg/containers/podman-connections.json', connections(WORK)],
  [{ PODMAN_CONNECTIONS_CONF: '$HOME/own.json' }, 'own.json', connections(WORK)],
  [{}, '.config/containers/containers.conf', CONF],
  [{}, 'etc/containers/containers.conf', CONF],
  [{ CONTAINERS_CONF: '$HOME/own.conf' }, 'own.conf', CONF],
])('with %j, CONTAINER_CONNECTION is looked up in %s', async (env, file, content) => {
  expect((await locate({ CONTAINER_CONNECTION: 'work', ...env }, { [file]: content })).named).toMatchObject([
    {
      engineType: 'podman',
      endpoint: WORK.URI,
      access: { sshKeyFile: '/keys/box', skipHostKeyCheck: false },
    },
  ]);
});

test.each([
  [{ URI: 'ssh://core@127.0.0.1:5022/run/p.sock', IsMachine: true }, { skipHostKeyCheck: true }],
  [{ URI: 'ssh://core@box:5022/run/p.sock', IsMachine: true }, { skipHostKeyCheck: false }],
  [
    { URI: 'tcp://box:8443', TLSCA: '/ca', TLSCert: '/cert', TLSKey: '/key' },
    { tlsFiles: { ca: '/ca', cert: '/cert', key: '/key' } },
  ],
])('the Podman connection %j is reached with %j', async (work, access) => {
  const files = { '.config/containers/podman-connections.json': connections(work) };
  expect((await locate({ CONTAINER_CONNECTION: 'work' }, files)).named).toMatchObject([{ access }]);
});

test.each(['absent', 'constructor'])(
  'the Podman connection %s, which does not exist, is a problem',
  async (name) => {
    const files = { '.config/containers/podman-connections.json': connections(WORK) };
    expect(await locate({ CONTAINER_CONNECTION: name }, files)).toMatchObject({
      named: [],
      problems: [expect.stringContaining(`"${name}" does not exist`)],
    });
  },
);

test.each(['TMPDIR', 'XDG_RUNTIME_DIR'])(
  "each Podman machine's socket below %s is a default location",
  async (name) => {
    const files = { 'tmp/podman/work-api.sock': '', 'tmp/podman/work-gvproxy.sock': '' };
    const { home, candidates } = await locate({ [name]: '$HOME/tmp' }, files);
    expect(candidates.filter(({ exists }) => exists)).toMatchObject([
      {
        address: { engineType: 'podman', endpoint: `unix://${home}/tmp/podman/work-api.sock` },
        expected: false,
      },
    ]);
  },
);

test("another user's Podman machine is ignored", async ({ skip }) => {
  skip(process.geteuid!() !== 0, 'Only root can make a file of another user');
  const { home } = await locate({}, { 'podman/work-api.sock': '' });
  chownSync(`${home}/podman/work-api.sock`, 4242, 4242);
  const { candidates } = await locateEngines([], { env: { TMPDIR: home }, home, root: home });
  expect(candidates.filter(({ exists }) => exists)).toEqual([]);
});

test.each(['INCUS_SOCKET', 'LXD_SOCKET'])('%s names a socket', async (name) => {
  expect((await locate({ [name]: '/run/own.socket' })).named).toEqual([
    { engineType: 'lxd', endpoint: 'unix:///run/own.socket', tlsDirectory: null },
  ]);
});

test("Incus's user socket is chosen only if its main socket is not writable", async () => {
  const files = { 'var/lib/incus/unix.socket': '', 'var/lib/incus/unix.socket.user': '' };
  const { home, candidates } = await locate({}, files);
  const socket = `${home}/var/lib/incus/unix.socket`;
  expect(candidates.filter(({ exists }) => exists)).toMatchObject([{ resolvedEndpoint: socket }]);

  // Root may write to any file, so the search runs as another user.
  for (const [path, mode] of [
    [home, 0o755],
    [socket, 0o444],
    [`${socket}.user`, 0o666],
  ] as const)
    chmodSync(path, mode);
  const script = `const { locateEngines } = await import('${ROOT}dist/engines/discovery/locate.js');
    if (process.getuid() === 0) process.setuid(4242);
    const { candidates } = await locateEngines([], { env: {}, home: '${home}', root: '${home}' });
    console.log(candidates.flatMap(({ exists, resolvedEndpoint }) => (exists ? resolvedEndpoint : [])).join());`;
  expect((await spawnNode(['--input-type=module', '--eval', script]).ended).stdout).toBe(`${socket}.user\n`);
});
