import { expect, test } from 'vitest';
import { cliRunner, portolan } from '../support/cli.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { simulate } from '../support/simulated/start.js';
import { temporaryDirectory, temporaryTree } from '../support/temporary.js';

async function start() {
  const [engine, home] = [await simulate(), temporaryTree({ 'app/main.js': 'main' })];
  engine.world.run('web', { HostConfig: { Binds: [`${home}/app:/app:ro`] } });
  const server = await startPortolan([engine]);
  return { engine, home, server, ...cliRunner(server, { cwd: `${home}/app`, env: { HOME: home } }) };
}

test('different spellings of a path refer to the same resource', async () => {
  const { json, run, home } = await start();
  for (const path of ['.', '~/app/', '../app', `${home}/app//`]) {
    expect(await json('resource', 'add', 'FS_Directory', '--path', path)).toMatchObject({
      location: `${home}/app`,
    });
    expect(await run('resource', 'remove', path)).toMatchObject({ code: 0 });
  }
});

test('each type is added with its flags', async () => {
  const { json, engine } = await start();
  const add = (...args: string[]) => json('resource', 'add', ...args);
  expect(
    await add('container-runtime', 'main', '--engine-type', 'Docker', '--socket-path', engine.socketPath),
  ).toMatchObject({ name: 'local/main', connection: 'LIVE' });
  expect(await add('container-image', '--image-ref', 'redis', '--runtime', 'main')).toMatchObject({
    presence: 'MISSING',
  });
  expect(await add('container-volume', '--volume-name', 'db', '--driver', 'nfs')).toMatchObject({
    properties: { driver: 'nfs' },
  });
  expect(await add('fs-file', '--path', 'main.js')).toMatchObject({ properties: { size_bytes: 4 } });
  expect(
    await add(
      'container-instance',
      'shop/front',
      '--name',
      'web',
      '--project',
      'a',
      '--project',
      'b',
      '--description',
      'Front',
      '--sandbox-strategy',
      'None',
    ),
  ).toMatchObject({
    name: 'shop/front',
    state: 'RUNNING',
    linkedProjects: ['a', 'b'],
    description: 'Front',
    sandboxStrategy: 'NONE',
  });
  expect(await json('resource', 'update', 'web', '--no-description', '--unlink-project', 'a')).toMatchObject({
    name: 'shop/front',
    description: null,
    linkedProjects: ['b'],
  });
  expect(await json('resource', 'list', '--registered')).toHaveLength(5);
  expect(await json('resource', 'list', '--project', 'b', '--type', 'mount')).toMatchObject([
    { displayName: '/app' },
  ]);
});

test('help and the list of types need no server', async () => {
  const { stdout, code } = await portolan(['resource', 'add', 'container-volume', '--help']);
  expect(stdout).toMatch(/--volume-name .*required.*--driver.*--engine-type.*--runtime.*--project/s);
  expect(code).toBe(0);
  expect((await portolan(['resource', 'types'])).stdout).toMatch(/^fs-file +yes/m);
});

test('failures are one line and have their exit codes', async () => {
  const { run, engine, server } = await start();
  engine.world.createVolume({ Name: 'web' });
  await eventually(() => server.list('volumes', 'id')).toHaveLength(1);
  const expected: [number, RegExp, string][] = [
    [2, /only discovered/, 'add container-port'],
    [2, /must be one of/, 'add spaceship'],
    [2, /--volume-name/, 'add container-volume'],
    [2, /unknown option '--runtime'/, 'add fs-file --path . --runtime x'],
    [2, /--engine-type must be one of/, 'add container-runtime --engine-type dokcer'],
    [3, /nothing at/, 'add fs-file --path nothing'],
    [4, /could mean 2 things.*container-instance.*container-volume/s, 'show web'],
    [5, /not registered/, 'remove docker'],
  ];
  for (const [code, message, line] of expected) {
    expect(await run('resource', ...line.split(' '))).toEqual({
      code,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  }
  const withToken = (token: string) =>
    cliRunner(
      { dataDir: temporaryDirectory() },
      { env: { PORTOLAN_URL: `${server.url}/graphql/`, PORTOLAN_TOKEN: token } },
    );
  expect(await withToken(server.tokens!.read).run('resource', 'show', 'docker')).toMatchObject({ code: 0 });
  expect(await withToken(server.tokens!.read).run('resource', 'remove', 'docker')).toMatchObject({ code: 8 });
  await server.stop();
  expect(await withToken('x').run('resource', 'list')).toMatchObject({
    code: 7,
    stderr: expect.stringContaining('portolan serve'),
  });
});

test('the tree is drawn, with no colour and no control characters from names', async () => {
  const { run, engine, server } = await start();
  engine.world.rename('web', 'web\u001b[2J');
  await eventually(() => server.container('web')).toBeNull();
  expect((await run('resource', 'tree')).stdout).toBe(`docker on here  container-runtime  live
├── lab/busybox:1  container-image
├── web\\u001b[2J  container-instance  running
│   ├── exec-env  container-exec-env
│   └── /app  container-mount
│       └── /app  fs-directory
├── bridge  container-network
├── host  container-network
└── none  container-network
`);
});

test('`path` maps from host to container and back', async () => {
  const { run, json, home } = await start();
  expect((await run('path', 'main.js')).stdout).toMatch(
    /\(the host\) +\S+\/app\/main.js +read-write\nhere +web +running +\/app\/main.js +read-only\n$/,
  );
  expect((await json('path', 'web:/app/new')).map(({ path }) => path)).toEqual([
    '/app/new',
    `${home}/app/new`,
  ]);
});

test('`watch` prints each change once, also across a restart of the server', async () => {
  const { engine, server, start: spawn } = await start();
  const { output } = spawn('watch', '--type', 'container', '--json');
  const lines = () =>
    output.stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line))
      .map(({ kind, displayName }) => `${kind} ${displayName}`);
  await eventually(() => output.stderr).toContain('Watching');
  engine.world.create('db');
  await eventually(lines).toEqual(['ADDED db']);
  await server.stop();
  engine.world.remove('web');
  await startPortolan([engine], { dataDir: server.dataDir });
  await eventually(lines).toEqual(['ADDED db', 'REMOVED web']);
});
