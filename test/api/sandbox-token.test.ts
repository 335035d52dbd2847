import { once } from 'node:events';
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import {
  getNamedType,
  isEnumType,
  isLeafType,
  isListType,
  isNonNullType,
  isObjectType,
  type GraphQLInputType,
} from 'graphql';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sandboxRuleOf } from '../../src/api/agents/open-fields.js';
import { schema } from '../../src/api/schema.js';
import { cliRunner, MAIN } from '../support/cli.js';
import { Client } from '../support/client.js';
import { actionOf, controlLookups, EXEC, textsOf } from '../support/control.js';
import { connectOverHttp, connectOverStdio, idsIn } from '../support/mcp.js';
import { eventually } from '../support/portolan.js';
import { STANDARD } from '../support/prerequisites.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { Disks } from '../support/simulated/disks.js';
import { simulate } from '../support/simulated/start.js';
import { temporaryTree } from '../support/temporary.js';
import { startProject } from './project.js';

const createToken = (id: string, more = '') =>
  `mutation { sandboxTokenCreate(id: "${id}" ${more}) { token } }`;

/** `web` has the directory `project`, and is in a sandbox. `stranger` is not. */
async function start(flags = {}) {
  const engine = await simulate();
  const [{ world }, disks] = [engine, new Disks(engine)];
  const server = await startProject(flags, [engine]);
  world.run('web', { HostConfig: { Binds: [`${server.root}:/app`] } });
  world.run('stranger', {
    Image: world.addImage('stranger:1').Id,
    HostConfig: { Binds: ['stranger-data:/data'] },
  });
  for (const name of ['web', 'stranger']) world.print(name, `${name} says hello\n`);
  const sandbox = await server.openSandbox(['web']);
  const { token } = (await server.client.query(createToken(sandbox.id))).sandboxTokenCreate;
  const client = new Client(server.url, token);
  return {
    ...server,
    world,
    disks,
    sandbox,
    token,
    agent: { client, ...controlLookups({ client }), ...sandboxLookups({ client }) },
  };
}

const OPEN_ROOT_FIELDS = {
  Query: `container containers images logs lookup mayReadLogs networks node operations ownSandbox pathViews resource resources role
    sandboxes snapshots usage volume volumes whereCanRun`,
  Mutation:
    'containerExec containerRestart containerStart sandboxCheckpoint sandboxRollback snapshotFork snapshotRestore',
  Subscription: 'logs operation usage',
};

function sampleOf(type: GraphQLInputType): string {
  if (isNonNullType(type)) return sampleOf(type.ofType);
  if (isListType(type)) return `[${sampleOf(type.ofType)}]`;
  if (isEnumType(type)) return type.getValues()[0].name;
  if (isLeafType(type))
    return (
      { Int: '1', Boolean: 'true', DateTime: '"2026-01-01T00:00:00Z"' }[type.name] ??
      '"01ARZ3NDEKTSV4RRFFQ69G5FAV"'
    );
  const fields = Object.values(type.getFields());
  return `{ ${requiredArgsOf(type.isOneOf ? [{ name: fields[0].name, type: fields[0].type, isRequired: true }] : fields)} }`;
}

const requiredArgsOf = (args: readonly any[]) =>
  args
    .flatMap(({ name, type, isRequired }) =>
      isRequired || isNonNullType(type) ? `${name}: ${sampleOf(type)}` : [],
    )
    .join(' ');

test('the past is closed to the token, since an earlier graph is not limited to its sandbox', async () => {
  const { agent } = await start();
  const query = `query @asOf(time: "${new Date().toISOString()}") { containers { totalCount } }`;
  expect(await agent.client.error(query)).toMatchObject({ code: 'FORBIDDEN' });
});

test('every field of the schema is closed to the token, but for those that were opened', async () => {
  const { agent } = await start();
  for (const [typeName, names] of Object.entries(OPEN_ROOT_FIELDS)) {
    const opened: string[] = [];
    for (const { name, args, type } of Object.values(
      (schema.getType(typeName) as any).getFields(),
    ) as any[]) {
      const field = `${name}${requiredArgsOf(args).replace(/.+/s, '($&)')} ${isLeafType(getNamedType(type)) ? '' : '{ __typename }'}`;
      const stream = agent.client.subscribe(`${typeName.toLowerCase()} { ${field} }`, {}, 'SSE');
      await eventually(() => stream.items.length + stream.errors.length).toBeGreaterThan(0);
      stream.close();
      if (stream.errors[0]?.message !== `${typeName}.${name} is closed to a sandbox token.`)
        opened.push(name);
    }
    expect(opened.toSorted()).toEqual(names.split(/\s+/));
  }

  // The other types are not all within reach of a query, so their resolvers are called.
  const unguarded: string[] = [];
  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || type.name.startsWith('__') || type.name in OPEN_ROOT_FIELDS) continue;
    for (const { name, resolve } of Object.values(type.getFields())) {
      if ([type, ...type.getInterfaces()].some((each) => sandboxRuleOf(each.name, name))) continue;
      const call = async () =>
        resolve!({}, {}, { scope: {}, budget: { spend() {} } }, { parentType: type } as any);
      if ((await call().catch(({ code }) => code)) !== 'FORBIDDEN') unguarded.push(`${type.name}.${name}`);
    }
  }
  expect(unguarded).toEqual([]);
});

test('it sees its sandbox and nothing else, by any way', async () => {
  const { agent, container, take, root, url, token, sandbox, addDirectory } = await start();
  await addDirectory('elsewhere', {});
  const [{ id: strangerId }, foreign] = [await container('stranger'), await take('elsewhere')];
  const all = await agent.client.query(
    `query ($root: String!) {
      role ownSandbox { id } snapshots { nodes { id } } operations { totalCount }
      resources { nodes { displayName ... on ContainerNetwork { containers { nodes { containerName } } } } }
      byId: node(id: "${strangerId}") { id } byName: container(ref: "stranger") { id } foreign: node(id: "${foreign}") { id }
      usage { container { containerName } }
      whereCanRun(requirements: [{ command: "sh" }], filter: { includeUnsatisfied: true, includeHosts: true }) { container { containerName } }
      own: pathViews(path: $root) { path } other: pathViews(path: "/etc") { path }
    }`,
    { root },
  );
  const web = [{ container: { containerName: 'web' } }];
  expect(all).toMatchObject({
    role: 'SANDBOX',
    ownSandbox: { id: sandbox.id },
    byId: null,
    byName: null,
    foreign: null,
    usage: web,
    whereCanRun: web,
  });
  expect(all).toMatchObject({
    snapshots: { nodes: [{ id: sandbox.base }] },
    operations: { totalCount: 1 },
    own: [{ path: root }, { path: '/app' }],
    other: [],
  });
  expect(JSON.stringify(all)).not.toContain('stranger');
  expect([textsOf(await agent.logs({})), textsOf(await agent.logs({ ids: [strangerId] }))]).toEqual([
    ['web says hello'],
    [],
  ]);

  const codeOf = async (query: string, variables = {}) => (await agent.client.error(query, variables))?.code;
  expect([
    await codeOf(EXEC, { input: { container: strangerId, command: ['sh'] } }),
    await codeOf(actionOf('Restart', 'stranger')),
    await codeOf(`mutation { snapshotRestore(id: "${foreign}") { id } }`),
    await codeOf(`mutation { sandboxRollback(id: "${sandbox.id}", checkpoint: "${foreign}") { id } }`),
    await codeOf(`{ ownSandbox { base { diff(to: "${foreign}") { totalCount } } } }`),
  ]).toEqual(Array(5).fill('NOT_FOUND'));
  expect([
    await codeOf('{ container(ref: "web") { execEnv { envVars(reveal: true) { value } } } }'),
    await codeOf('{ container(ref: "web") { runtime { properties } } }'),
    await codeOf(
      '{ whereCanRun(requirements: [{ command: "sh" }], filter: { sees: { path: "/etc" } }) { host } }',
    ),
    await codeOf(`mutation { sandboxRollback(id: "${sandbox.id}", force: true) { id } }`),
  ]).toEqual(Array(4).fill('FORBIDDEN'));
  expect((await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } })).status).toBe(401);
});

test('its rollback leaves the sandbox open, it is stored hashed, and it ends with the sandbox or its time', async () => {
  const { agent, sandbox, read, write, token, dataDir, client, url, operate, list, world } = await start();
  write('changed');
  const { sandbox: after, undo } = await agent.rollBack(sandbox.id);
  expect([after.sandboxState, read()]).toEqual(['OPEN', 'base']);
  await agent.restore(undo.id);
  expect(read()).toBe('changed');
  await agent.act('Restart', 'web');
  expect(await list('controlEvents', 'role')).toEqual([{ role: 'SANDBOX' }]);
  const stored = readdirSync(dataDir).filter((name) => name.startsWith('portolan.db'));
  expect(stored.map((name) => readFileSync(join(dataDir, name), 'latin1')).join()).not.toContain(
    token.slice(-64),
  );
  expect(
    (
      await new Client(
        url,
        token.replace(/.$/, (last) => (last === '0' ? '1' : '0')),
      ).error('{ role }')
    ).code,
  ).toBe('UNAUTHENTICATED');

  const brief = new Client(
    url,
    (await client.query(createToken(sandbox.id, 'ttlSeconds: 600'))).sandboxTokenCreate.token,
  );
  expect(await brief.query('{ role }')).toEqual({ role: 'SANDBOX' });
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 601_000);
  expect((await brief.error('{ role }').finally(() => clock.mockRestore())).code).toBe('UNAUTHENTICATED');

  const stream = agent.follow({}, { last: 0 });
  await eventually(() => stream.items).toHaveLength(1);
  await operate(`sandboxCommit(id: "${sandbox.id}")`);
  world.print('web', 'too late\n');
  expect((await stream.untilEnded()).errors).toMatchObject([{ extensions: { code: 'UNAUTHENTICATED' } }]);
  expect([stream.texts(), (await agent.client.error('{ role }')).code]).toEqual([[], 'UNAUTHENTICATED']);
});

test('it is refused for each way to the host, and at the next call where one appears later', async () => {
  const { agent, world, client, openSandbox, operate, addDirectory, dataDir, root, container } =
    await start();
  const listen = async (path: string) => {
    const server = createServer().listen(path);
    onTestFinished(() => void server.close());
    await once(server, 'listening');
  };
  const [plain, withSocket, kept] = [
    temporaryTree({ file: '' }),
    temporaryTree({ 'a/file': '' }),
    await addDirectory('kept', { 'inner/file': '' }),
  ];
  // So that only a search finds it.
  await listen(`${withSocket}/first`);
  renameSync(`${withSocket}/first`, `${withSocket}/a/agent.sock`);

  const withSubpath = (Name: string, device: string, Subpath: string) => {
    world.createVolume({ Name, DriverOpts: { type: 'none', o: 'bind', device } });
    const part = { Type: 'volume', Source: Name, Target: '/part', VolumeOptions: { Subpath } };
    return { Binds: [`${kept.root}:/rw`], Mounts: [part] };
  };
  const cases: [object, RegExp | null][] = [
    [
      {
        SecurityOpt: ['no-new-privileges'],
        Binds: [`${plain}:/ro:ro`, `${kept.root}:/rw`],
        Tmpfs: { '/tmp': '' },
      },
      null,
    ],
    [{ Privileged: true }, /is privileged/],
    [{ CapAdd: ['SYS_ADMIN'] }, /added capabilities \(SYS_ADMIN\)/],
    [{ SecurityOpt: ['seccomp=unconfined'] }, /is unconfined/],
    [{ MaskedPaths: [] }, /is unconfined/],
    [{ PidMode: 'host' }, /host's PID namespace/],
    [{ NetworkMode: 'host' }, /host's network namespace/],
    [{ IpcMode: `container:${world.container('stranger').id}` }, /shares a namespace with stranger/],
    [{ Devices: [{ PathOnHost: '/dev/sda' }] }, /has a device/],
    [{ Binds: [`${withSocket}:/ro:ro`] }, /shows the socket .*agent\.sock/],
    [{ Binds: [`${withSocket}/a/agent.sock:/ro:ro`] }, /shows the socket/],
    [{ Binds: [`${dataDir}/admin.token:/ro:ro`] }, /Portolan's own data/],
    [{ Binds: ['/proc/sys:/ro:ro'] }, /shows the host's \/proc/],
    [{ Binds: [`${plain}:/rw`] }, /is writable, and is not kept/],
    [{ Binds: [`${kept.root}:/rw`, `${kept.root}/inner:/ro:ro`] }, /replaced by a link/],
    [withSubpath('at-mount', kept.root, 'inner'), null],
    [withSubpath('below-mount', `${kept.root}/inner`, 'deeper'), /replaced by a link/],
    [{ Binds: ['stranger-data:/ro:ro'] }, /shared with stranger/],
  ];
  for (const [index, [HostConfig, reason]] of cases.entries()) {
    world.run(`case-${index}`, { HostConfig });
    const { id } = await openSandbox([`case-${index}`], 'allowUncovered: true');
    const { code, reasons = [] } = (await client.error(createToken(id))) ?? {};
    expect([code, reasons.map((each) => reason?.test(each) || each)]).toEqual(
      reason ? ['FORBIDDEN', [true]] : [undefined, []],
    );
    await operate(`sandboxCommit(id: "${id}")`);
    world.remove(`case-${index}`);
    await eventually(() => container(`case-${index}`)).toBeNull();
  }
  const { sandbox } = await operate('sandboxOpen(input: { resources: ["kept"], exclude: ["inner"] })');
  expect((await client.error(createToken(sandbox.id))).message).toContain('inner is excluded');

  world.run('stopped', { HostConfig: { Binds: [`${root}/src:/src:ro`] } });
  world.stop('stopped');
  await eventually(async () => (await agent.client.error('{ role }'))?.message).toMatch(
    /in stopped comes from inside/,
  );
  world.remove('stopped');
  await eventually(() => agent.client.error('{ role }')).toBeFalsy();

  await listen(`${root}/src/later.sock`);
  expect(await agent.client.error('{ role }')).toMatchObject({
    code: 'FORBIDDEN',
    message: expect.stringContaining('later.sock'),
  });
});

test('of a directory it has only the part that its containers mount', async () => {
  const { world, client, url, openSandbox, addDirectory } = await start();
  const { root } = await addDirectory('site', { 'public/page': 'base', secret: 'base' });
  world.run('site-web', { HostConfig: { Binds: [`${root}/public:/www`] } });
  const { id, base } = await openSandbox(['site-web']);
  const agent = sandboxLookups({
    client: new Client(url, (await client.query(createToken(id))).sandboxTokenCreate.token),
  });
  for (const path of ['public/page', 'secret']) writeFileSync(join(root, path), 'changed');

  const { nodes } = (await agent.readSnapshot(base, 'diff { nodes { boundaryId path } }')).diff;
  expect(nodes).toMatchObject([{ path: 'public/page' }]);
  const only = `only: [{ boundaryId: "${nodes[0].boundaryId}", paths: ["secret"] }]`;
  expect((await agent.mutationError(`sandboxRollback(id: "${id}", ${only})`)).code).toBe('FORBIDDEN');
  await agent.operate(`sandboxRollback(id: "${id}")`);
  expect(['public/page', 'secret'].map((path) => readFileSync(join(root, path), 'utf8'))).toEqual([
    'base',
    'changed',
  ]);
});

test('its checkpoints stop at the limit on disk, which counts shared content once, and a rollback still works', async () => {
  const { agent, sandbox, write, read } = await start({ maxTokenDisk: '1mb' });
  const checkpoint = async () => (await agent.mutationError(`sandboxCheckpoint(id: "${sandbox.id}")`))?.code;
  const writeRandom = (name: string) =>
    write(
      Buffer.concat(Array.from({ length: 10 }, () => crypto.getRandomValues(Buffer.alloc(60_000)))),
      name,
    );
  writeRandom('first');
  expect([await checkpoint(), await checkpoint(), await checkpoint()]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  writeRandom('second');
  expect(await Promise.all([checkpoint(), checkpoint()])).toEqual(
    expect.arrayContaining([undefined, 'LIMIT_EXCEEDED']),
  );
  write('changed');
  await agent.rollBack(sandbox.id);
  expect(read()).toBe('base');
});

const READ_TOOLS = ['look_around', 'where_can_run', 'translate_path', 'diff'];

test('MCP offers each token its tools, bounds their results, and reports errors to the model', async () => {
  const { url, tokens, token, world, write, read, root } = await start();
  const [admin, reader, agent] = await Promise.all(
    [tokens!.admin, tokens!.read, token].map((each) => connectOverHttp(url, each)),
  );
  const own = await agent.listTools();
  expect(await reader.listTools()).toEqual(READ_TOOLS);
  expect(own.filter((name) => !READ_TOOLS.includes(name))).toEqual([
    'read_logs',
    'exec',
    'restart',
    'checkpoint',
    'rollback',
    'fork',
  ]);
  expect((await admin.listTools()).filter((name) => !own.includes(name))).toEqual([
    'open_sandbox',
    'apply_fork',
    'discard_fork',
  ]);
  await expect(connectOverHttp(url, undefined)).rejects.toThrow(/Bearer TOKEN|401|Unauthorized/);

  expect([await agent.call('look_around'), await admin.call('look_around')]).toEqual([
    expect.not.stringContaining('stranger'),
    expect.stringContaining('stranger: running'),
  ]);
  expect(await agent.call('translate_path', { container: 'web', path: '/app/src' })).toBe(
    `web: /app/src\nthe host: ${root}/src`,
  );
  world.print('web', `\u001b[31m${'x'.repeat(5000)}\n`.repeat(100));
  const logs = await agent.call('read_logs', { container: 'web' });
  expect([logs.length <= 16_000, logs.includes('\u001b'), logs.includes('characters left out')]).toEqual([
    true,
    false,
    true,
  ]);
  expect(await agent.attempt('read_logs', { container: 'stranger' })).toEqual({
    isError: true,
    text: expect.stringMatching(/^NOT_FOUND/),
  });

  write('changed\n');
  write('new\n', 'other');
  expect(await agent.call('diff', { patches: true, include: ['file'] })).toMatch(
    new RegExp(`^updated ${root}/src/file\n.*\\+changed$`, 's'),
  );
  expect((await agent.attempt('rollback', { path: ['web:/app/src/file'] })).isError).toBe(true);
  const [undo] = idsIn(await agent.call('rollback', { paths: ['web:/app/src/file'] }));
  expect([read(), read('other')]).toEqual(['base', 'new\n']);
  await agent.call('rollback', { to: undo, paths: [`${root}/src/file`] });
  expect(read()).toBe('changed\n');
});

test('the commands work with the token, and `portolan mcp` without one can only read', STANDARD, async () => {
  const { dataDir, sandbox, write, read } = await start();
  const { mcpServers } = JSON.parse(
    (await cliRunner({ dataDir }).run('sandbox', 'token', sandbox.id, '--mcp', '--ttl', '1H')).stdout,
  );
  const [agent, reader] = await Promise.all([
    connectOverStdio(mcpServers.portolan),
    connectOverStdio({ command: process.execPath, args: [MAIN, 'mcp'], env: { PORTOLAN_DATA_DIR: dataDir } }),
  ]);
  expect([await agent.call('look_around'), await reader.listTools()]).toEqual([
    expect.stringContaining(`${sandbox.id}, yours`),
    READ_TOOLS,
  ]);

  const { run } = cliRunner({ dataDir: '/nonexistent' }, { env: mcpServers.portolan.env });
  write('changed');
  const commands = [
    ['ps'],
    ['logs', 'web'],
    ['sandbox', 'list'],
    ['snapshot', 'diff', sandbox.base, '--patch'],
  ];
  for (const result of await Promise.all(commands.map((args) => run(...args))))
    expect(result).toEqual({ code: 0, stderr: '', stdout: expect.stringMatching(/web|changed/) });
  expect([(await run('sandbox', 'rollback', sandbox.id, '--yes')).code, read()]).toEqual([0, 'base']);
});
