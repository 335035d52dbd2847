// `portolan/client` as a project gets it: from the packed package, with the manual's examples.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ROOT, spawnNode } from '../support/cli.js';
import { example } from '../support/manual.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { FULL, STANDARD } from '../support/prerequisites.js';
import { simulate } from '../support/simulated/start.js';
import { startTcpProxy } from '../support/tcp-proxy.js';
import { temporaryTree } from '../support/temporary.js';

const run = promisify(execFile);

test("the manual's examples follow the containers across a cut connection", STANDARD, async () => {
  const engine = await simulate();
  engine.world.run('web');
  const server = await startPortolan([engine]);
  const proxy = await startTcpProxy(server.url);
  // Inside the package, Node resolves its name through its own `exports`.
  const options = { cwd: ROOT, env: { PORTOLAN_URL: proxy.url, PORTOLAN_TOKEN: server.tokens!.read } };
  const address = { 'http://127.0.0.1:4000': proxy.url };
  const [list, events] = [
    example('docs/client.md', 'client.replicate', address),
    example('docs/client.md', 'client.subscribe', address),
  ].map((code) => spawnNode(['--input-type=module', '-e', code], options).output);
  const apollo = spawnNode(['--import', 'tsx', 'docs/examples/apollo.ts'], options).output;
  const lastLines = () => [list, apollo].map(({ stdout }) => stdout.trim().split('\n').at(-1));
  await eventually(lastLines).toEqual(["live [ 'web' ]", '["web"]']);
  await eventually(
    () => (engine.world.create(`job-${engine.world.containers.size}`), events.stdout),
  ).toContain('CREATED');

  proxy.cut();
  engine.world.stop('web');
  engine.world.run('db');
  await eventually(() => server.list('containers', 'containerName state')).toContainEqual({
    containerName: 'db',
    state: 'RUNNING',
  });
  proxy.repair();
  await eventually(lastLines).toEqual(["live [ 'db' ]", '["db"]']);
  await eventually(() => events.stdout).toContain('db STARTED');
  expect(events.stdout.match(/web EXITED/g)).toHaveLength(1);
  expect(apollo.stderr).toMatch(/^(The connection to the server was lost\.\n)+$/);
});

const CONSUMER = `
  import { ApiError, createClient, type TypedDocument } from 'portolan/client';
  const client = createClient({ url: 'http://127.0.0.1:1' });
  export async function neverCalled(document: TypedDocument<{ role: string }, { id: string }>) {
    const { role }: { role: string } = await client.request(document, { id: '' });
    // @ts-expect-error A variable of the wrong type.
    await client.request(document, { id: 1 });
    // @ts-expect-error A type that does not exist.
    client.replicate({ filter: { types: ['NONSENSE'] }, fragment: role });
  }
  console.log(client.state.status, new ApiError({ message: '' }).extensions.code);
`;

test('the packed package exports the client with its types, which need no other package', FULL, async () => {
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [] };
  const project = temporaryTree({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['main.ts'] }),
    'main.ts': CONSUMER,
  });
  const installed = join(project, 'node_modules/portolan');
  mkdirSync(installed, { recursive: true });
  const packed = await run('npm', ['pack', '--silent', '--pack-destination', project], { cwd: ROOT });
  await run('tar', ['-xf', join(project, packed.stdout.trim()), '--strip-components=1', '-C', installed]);
  const check = (...args: string[]) =>
    spawnNode([join(ROOT, 'node_modules/.bin/tsc'), ...args], { cwd: project }).ended;
  expect(await check()).toEqual({ code: 0, stdout: '', stderr: '' });

  const link = (name: string) => {
    mkdirSync(dirname(join(project, 'node_modules', name)), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), join(project, 'node_modules', name));
  };
  Object.keys(JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8')).dependencies).forEach(link);
  expect(await spawnNode(['main.js'], { cwd: project }).ended).toMatchObject({ stdout: 'idle UNKNOWN\n' });

  ['@apollo/client', '@types/node'].forEach(link);
  cpSync(join(ROOT, 'docs/examples/apollo.ts'), join(project, 'main.ts'));
  expect(await check('--types', 'node', '--skipLibCheck')).toEqual({ code: 0, stdout: '', stderr: '' });
});
