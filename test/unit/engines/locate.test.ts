import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parseEndpoint } from '../../../src/engines/endpoint.js';
import { locateEngines } from '../../../src/engines/locate.js';
import { temporaryDirectory } from '../../support/temporary.js';

async function locate(env = {}, files: Record<string, string> = {}) {
  const home = temporaryDirectory();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), content);
  }
  const { candidates, problems } = await locateEngines([], { env, home, root: home });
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

test('a broken setting is a problem that quotes no secret, and the search goes on', async () => {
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

test("each of Colima's profiles is a usual place", async () => {
  const { home, candidates } = await locate({}, { '.colima/work/docker.sock': '' });
  expect(candidates.filter(({ exists }) => exists)).toMatchObject([
    { address: { endpoint: `unix://${home}/.colima/work/docker.sock` }, expected: false },
  ]);
});
