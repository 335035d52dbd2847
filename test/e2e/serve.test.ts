import { chmodSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { connect, openStore } from '../../src/store/open.js';
import { portolan, ROOT, spawnNode, spawnServer, untilReady } from '../support/cli.js';
import { Client, TRANSPORTS } from '../support/client.js';
import { serveInProcess } from '../support/in-process.js';
import { eventually, lookups, startPortolan } from '../support/portolan.js';
import { Replica } from '../support/replica.js';
import { simulate } from '../support/simulated/start.js';
import { temporaryDirectory, temporaryTree } from '../support/temporary.js';

/** Root may open any socket, so the process switches to `nobody`, after loading code that this user may not be able to read. */
const AS_PLAIN_USER = `
  const { runDoctor } = await import('./dist/cli/doctor.js');
  const { connectEngine } = await import('./dist/engines/connect.js');
  // Loads Docker's client, and connects to nothing.
  await connectEngine({ engineType: 'docker' }, { signal: AbortSignal.abort() }).catch(() => {});
  if (process.getuid() === 0) process.seteuid(65534);
  const runtime = [{ engineType: 'docker', endpoint: process.argv[1], tlsDirectory: null }];
  await runDoctor({ runtime, noAutoDetect: true, engineTimeout: 30000 }, false);`;

describe('a one-line error for', () => {
  async function refusal(args: string[], dataDir = temporaryDirectory()) {
    const { code, stdout, stderr } = await portolan(['serve', '--port', '0', '--data-dir', dataDir, ...args]);
    expect([code === 0, stdout, stderr.split('\n').length]).toEqual([false, '', 2]);
    return stderr;
  }

  test('a bad flag', async () => {
    expect(await refusal(['--prot', '80'])).toMatch(/unknown option '--prot'.*--port/);
    expect(await refusal(['--runtime', 'incus=/run/incus.sock'])).toMatch(/docker, podman.*lxd for Incus/);
    expect(await refusal(['--port', 'eighty'])).toMatch(/--port must be a whole number/);
  });

  test('a busy port', async () => {
    const { url } = await startPortolan();
    expect(await refusal(['--port', new URL(url).port])).toMatch(/port is in use.*--port/);
  });

  test('an unreadable database', async () => {
    const [garbled, blocked] = [temporaryDirectory(), temporaryDirectory()];
    writeFileSync(join(garbled, 'portolan.db'), 'not a database, '.repeat(100));
    mkdirSync(join(blocked, 'portolan.db'));
    expect(await refusal([], garbled)).toMatch(/Cannot open the database.*not a database.*backup/);
    expect(await refusal([], blocked)).toMatch(/Cannot open the database.*EISDIR/);
  });

  test('a database that another program has locked', async () => {
    const dataDir = temporaryDirectory();
    const address = { provider: 'sqlite', file: join(dataDir, 'portolan.db') } as const;
    await (await openStore(address)).close();
    const other = await connect(address);
    expect(await other.write(() => refusal([], dataDir))).toMatch(
      /Another program has locked .*portolan\.db/,
    );
    await other.close();
  });

  test('an unreachable PostgreSQL', async () => {
    const line = await refusal([
      '--database-url',
      `postgresql://me:hunter2@localhost/db?host=${temporaryDirectory()}`,
    ]);
    expect(line).toMatch(/Cannot open the database.*that PostgreSQL is running/);
    expect(line).not.toContain('hunter2');
  });

  test('a database from a newer version', async () => {
    const dataDir = temporaryDirectory();
    const address = { provider: 'sqlite', file: join(dataDir, 'portolan.db') } as const;
    await (await openStore(address)).close();
    const database = await connect(address);
    await database.runScript("INSERT INTO portolan_migration (name) VALUES ('9999_future.sql')");
    await database.close();
    expect(await refusal([], dataDir)).toMatch(/newer Portolan\. Upgrade/);
  });

  test('a second server on one SQLite file', async () => {
    const { dataDir, client } = await startPortolan();
    expect(await refusal([], dataDir)).toMatch(/Another Portolan server is using.*--data-dir/);
    expect(await client.query('{ runtimes { id } }')).toEqual({ runtimes: [] });
  });

  test('a socket without permission', async () => {
    const engine = await simulate();
    chmodSync(dirname(engine.socketPath), 0o755);
    chmodSync(engine.socketPath, 0);
    const args = ['--input-type=module', '--eval', AS_PLAIN_USER, engine.endpoint];
    const { code, stdout } = await spawnNode(args, { cwd: ROOT }).ended;
    expect(stdout).toMatch(/^No permission to use \S+engine.sock\. .*usermod -aG docker/m);
    expect(code).toBe(1);
  });
});

test('with no engine the server runs, lists the locations it checked, and points to the demo', async () => {
  const socket = join(temporaryDirectory(), 'absent.sock');
  const { output, runtimes } = await spawnServer(['--runtime', `docker=${socket}`]);
  await eventually(() => output.stdout).toMatch(
    new RegExp(`keeps looking at:\\s+${socket}\\s.*npm run demo`),
  );
  expect(await runtimes('connection problem')).toEqual([
    { connection: 'UNREACHABLE', problem: expect.stringContaining('There is no socket') },
  ]);
});

test.each(['SIGTERM', 'SIGINT'] as const)(
  '%s stops the server cleanly, with subscribers connected',
  async (signal) => {
    const engine = await simulate();
    const { client, kill, dataDir } = await spawnServer(['--runtime', `docker=${engine.endpoint}`]);
    const streams = TRANSPORTS.map((transport) => new Replica().follow(client, transport));
    await eventually(() => streams.every(({ items }) => items.length > 0)).toBe(true);

    expect(await kill(signal)).toMatchObject({ code: 0, stderr: expect.not.stringMatching(/error/i) });
    // A client resumes after an error, but not after a normal completion.
    for (const stream of streams) expect((await stream.untilEnded()).errors).toHaveLength(1);
    expect(existsSync(join(dataDir, 'server.url'))).toBe(false);
  },
);

test('`token` prints the tokens that the server accepts', async () => {
  const dataDir = temporaryDirectory();
  const token = async (...flags: string[]) =>
    (await portolan(['token', '--data-dir', dataDir, ...flags])).stdout.trim();
  const printed = { admin: await token(), read: await token('--read') };
  expect((await startPortolan([], { dataDir })).tokens).toEqual(printed);
});

test('`doctor` reports the result for each engine', async () => {
  const engine = await simulate();
  const runtimes = [engine.endpoint, `${engine.endpoint}.absent`].flatMap((at) => [
    '--runtime',
    `docker=${at}`,
  ]);
  const { code, stdout } = await portolan(['doctor', '--json', ...runtimes]);
  expect(JSON.parse(stdout).engines).toMatchObject([
    { status: 'ok', detail: expect.stringContaining('29.0.0') },
    { status: 'failed', detail: expect.stringContaining('There is no socket') },
  ]);
  expect(code).toBe(0);
});

test('the demo says that it is simulated, has a past and each kind of failure, and keeps changing', async () => {
  const demo = spawnNode(['--import', 'tsx', 'test/support/demo.ts', '--port', '0'], { cwd: ROOT });
  const url = await untilReady(demo);
  const client = new Client(url, /#token=(\w+)/.exec(demo.output.stdout)![1]);
  const server = lookups(client);
  expect((await server.list('containers', 'attention')).map(({ attention }) => attention)).toEqual(
    expect.arrayContaining(['CRASHED', 'OUT_OF_MEMORY', 'START_FAILED', 'RESTART_LOOP']),
  );
  const time = new Date(Date.now() - 30 * 60_000).toISOString();
  expect(
    await client.query(
      `query @asOf(time: "${time}") { moment { gaps { since } } containers { totalCount } }`,
    ),
  ).toEqual({ moment: { gaps: [] }, containers: { totalCount: 10 } });
  const { stream } = await server.events();
  await eventually(() => stream.items.length).toBeGreaterThan(0);
  expect(await server.runtimes('host')).toEqual([{ host: 'simulated' }]);
  expect(await demo.kill('SIGINT')).toMatchObject({ code: 0, stdout: expect.stringContaining('SIMULATED') });
});

test('the log is JSON with levels, or text, and the debug level logs each operation', async () => {
  const engine = await simulate();
  const logOf = async (...flags: string[]) => {
    const server = await spawnServer(['--runtime', `docker=${engine.endpoint}`, ...flags]);
    await server.client.query('query Mine { revision }');
    return (await server.kill('SIGTERM')).stderr.trim().split('\n');
  };
  const watching = {
    level: 'info',
    time: expect.stringMatching(/^\d{4}-.*Z$/),
    runtimeId: expect.any(String),
  };
  expect((await logOf()).map((line) => JSON.parse(line))).toMatchObject([watching]);
  expect((await logOf('--log-level', 'debug')).map((line) => JSON.parse(line))).toMatchObject([
    watching,
    { level: 'debug', operationName: 'Mine', outcome: 'ok' },
  ]);
  expect(await logOf('--log-format', 'text')).toEqual([
    expect.stringMatching(/^\[.*\] INFO: Watching docker at \S+$/),
  ]);
});

test.each(['far\n', '\uFEFF# its name\r\n\r\n  far \r\n'])(
  "under --host-root the host's name is read from %j",
  async (content) => {
    const { client } = await serveInProcess([
      '--host-root',
      temporaryTree({ 'etc/hostname': '-> /etc/name', 'etc/name': content }),
    ]);
    expect(await client.query('{ servers { host } }')).toEqual({ servers: [{ host: 'far' }] });
  },
);
