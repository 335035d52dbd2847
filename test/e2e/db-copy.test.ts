/** @module-tag standard */
// `portolan db copy`, into a real PostgreSQL.
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyDatabase } from '../../src/store/copy.js';
import { connect, openStore } from '../../src/store/open.js';
import { OPEN, startProject } from '../api/project.js';
import { cliRunner, ROOT } from '../support/cli.js';
import { Client } from '../support/client.js';
import { newCluster } from '../support/cluster.js';
import { NO_POSTGRES_REASON } from '../support/databases.js';
import { example } from '../support/manual.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { FULL, skipIf } from '../support/prerequisites.js';
import { readGraphState, Replica } from '../support/replica.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { openShell } from '../support/shell.js';
import { simulate } from '../support/simulated/start.js';
import { sha256, temporaryDirectory, temporaryTree } from '../support/temporary.js';

skipIf(NO_POSTGRES_REASON);

const TABLES = [
  ...readFileSync(join(ROOT, 'prisma/schema.prisma'), 'utf8').matchAll(/@@map\("(\w+)"\)/g),
].map(([, table]) => table!);

const copy = (file: string, url: string) =>
  copyDatabase({
    source: { provider: 'sqlite', file },
    target: { provider: 'postgresql', url },
    oldServerId: 'sole',
    ensureNewServerId: async () => 'new',
  });

/** A data directory whose database has had `sql` run on it. */
async function createSource(sql = 'SELECT 1') {
  const dataDir = temporaryDirectory();
  const address = { provider: 'sqlite', file: join(dataDir, 'portolan.db') } as const;
  await (await openStore(address)).close();
  const database = await connect(address);
  await database.runScript(sql).finally(() => database.close());
  return { ...address, dataDir };
}

const insertLog = (count: number, documentBytes = 10) => `
  WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})
  INSERT INTO portolan_log (sequence, revision, kind, topic, logged_at, happened_at, document)
  SELECT i, i, 'event', 'started', 1790000000000 + i, i, hex(randomblob(${documentBytes / 2})) FROM n`;

test('a server on the copy has the same ids, history and tokens, and rolls back a sandbox that was open', async () => {
  const [engine, { url, sql }] = [await simulate(), await newCluster()];
  engine.world.run('web', { Labels: { odd: 'a\u0000b \ud800 \\u0000 \'"ü' } });
  const old = await startProject({}, [engine]);
  const { revision } = await old.client.query('{ revision }');
  engine.world.stop('web', 3);
  await eventually(() => old.container('web', 'state')).toEqual({ state: 'STOPPED' });
  const { sandbox } = await old.operate(OPEN);
  const { sandboxTokenCreate } = await old.client.query(
    `mutation { sandboxTokenCreate(id: "${sandbox.id}") { token } }`,
  );
  old.write('changed');
  const read = async (client: Client) => [
    await client.query(`query @asOf(revision: "${revision}") { revision containers { nodes { id state } } }`),
    await client.query(`{ runtimes { id } snapshots { nodes { id } } sandboxes { nodes { id } }
      containers { nodes { id state labels { key value } } } }`),
    (await readGraphState(client)).links,
  ];
  const before = await read(old.client);
  await old.stop();

  const { run } = openShell({ env: { PORTOLAN_DATA_DIR: old.dataDir } });
  const command = example('docs/deploying.md', 'db copy', {
    'postgresql://portolan@db.example.com/portolan': `'${url}'`,
  });
  expect(await run(command)).toMatch(/^Copied \d+ resources and \d+ log entries/);
  // A runtime that named the old id would seem to belong to a server that is gone.
  const serverId = readFileSync(join(old.dataDir, 'server.id'), 'utf8').trim();
  const [{ document }] = await sql("SELECT document FROM portolan_resource WHERE type = 'container-runtime'");
  expect(JSON.parse(document).facts.vantage.serverId).toBe(serverId);

  const server = await startPortolan([engine], { dataDir: old.dataDir, databaseUrl: url });
  expect(await read(new Client(server.url, old.tokens!.admin))).toEqual(before);
  const replica = new Replica({ types: ['CONTAINER_INSTANCE'] });
  replica.revision = revision;
  replica.follow(server.client);
  await eventually(() => replica.changes).toMatchObject([{ kind: 'UPDATED' }]);
  expect(replica.resets).toBe(0);

  const agent = sandboxLookups({ client: new Client(server.url, sandboxTokenCreate.token) });
  expect(await agent.readSandbox(sandbox.id, 'sandboxState')).toEqual({ sandboxState: 'OPEN' });
  await sandboxLookups(server).rollBack(sandbox.id);
  expect(old.read()).toBe('base');
});

test('every row of every table in the model is copied', async () => {
  const { url, sql } = await newCluster();
  const { file } = await createSource(`${insertLog(2500)};
    UPDATE portolan_log SET host = 'a' || char(0) || 'b', count_change = 1 WHERE sequence = 1;
    INSERT INTO portolan_resource VALUES ('r', 'tool', '{"serverId":"sole"}');
    INSERT INTO portolan_record VALUES ('s', 'snapshot', 'sole', '{}');
    INSERT INTO portolan_lease VALUES ('l', 'other', 'n', 'h', 1, 2);
    INSERT INTO portolan_watch_span VALUES ('w', 'r', 1, 1790000000000, true)`);
  const counts = await copy(file, url);

  // A new table fails here until it has a row above. Check then whether it holds a server's id.
  expect(TABLES.filter((table) => !counts.get(table))).toEqual(['portolan_migration']);
  for (const [table, count] of counts) expect(await sql(`SELECT FROM ${table}`)).toHaveLength(count);
  expect(counts.get('portolan_log')).toBe(2500);
  expect(
    await sql('SELECT host, count_change, logged_at FROM portolan_log ORDER BY sequence LIMIT 2'),
  ).toEqual([
    { host: 'a\uFFFDb', count_change: 1, logged_at: '1790000000001' },
    { host: null, count_change: null, logged_at: '1790000000002' },
  ]);
  expect(
    await sql(
      'SELECT is_open, server_id, r.document FROM portolan_watch_span, portolan_record, portolan_resource r',
    ),
  ).toEqual([{ is_open: true, server_id: 'new', document: '{"serverId":"sole"}' }]);
  // The copy would have to advance one.
  expect(await sql("SELECT FROM pg_sequences WHERE schemaname = 'public'")).toEqual([]);
});

test('a failure after some tables leaves no row, and a table that the target lacks is one', async () => {
  const { url, sql } = await newCluster();
  const { file } = await createSource('CREATE TABLE portolan_later (id TEXT)');
  await expect(copy(file, url)).rejects.toThrow(/"portolan_later" does not exist.*no partial copy/);
  expect(await sql('SELECT FROM portolan_head')).toEqual([]);
  expect((await copy((await createSource()).file, url)).get('portolan_head')).toBe(1);
});

test('a source in use, a file that is no database, and a target that has been used are refused', async () => {
  const [source, used, empty] = [await createSource(), await newCluster(), await newCluster()];
  const store = await openStore(source);
  await expect(copy(source.file, empty.url)).rejects.toThrow(/server or another copy is using/);
  await store.close();

  const directory = temporaryTree({ empty: '', text: 'x'.repeat(5000) });
  await expect(copy(join(directory, 'empty'), empty.url)).rejects.toThrow(/is not a Portolan database/);
  await expect(copy(join(directory, 'text'), empty.url)).rejects.toThrow(/not a database/);

  const server = await used.join('a');
  await expect(copy(source.file, used.url)).rejects.toThrow(/server has already used/);
  expect(await server.client.query('{ databaseProblem }')).toEqual({ databaseProblem: null });
  await copy(source.file, empty.url);
  await expect(copy(source.file, empty.url)).rejects.toThrow(/already has a copy of this database/);
});

test(
  "0.1.0's database is copied without being changed, and its sandbox rolls back",
  FULL,
  async ({ skip }) => {
    const release = join(ROOT, 'test/releases/0.1.0/sqlite');
    const { sandboxId, owner, halfway } = JSON.parse(readFileSync(join(release, 'facts.json'), 'utf8'));
    skip(
      process.getuid!() !== 0 && process.getuid!() !== owner,
      'Only root can restore files of another user',
    );
    const [dataDir, { url }] = [temporaryDirectory(), await newCluster()];
    cpSync(join(release, 'data'), dataDir, { recursive: true });
    const { run } = cliRunner({ dataDir }, { env: { PORTOLAN_DATABASE_URL: url } });
    expect(await run('db', 'copy')).toMatchObject({ code: 0, stderr: '' });
    const [now, then] = [dataDir, join(release, 'data')].map((each) =>
      readFileSync(join(each, 'portolan.db')),
    );
    expect(sha256(now)).toBe(sha256(then));
    expect(readdirSync(dataDir).filter((name) => name.includes('migrating'))).toEqual([]);

    const hostRoot = temporaryTree({ 'srv/project/notes': 'later' });
    const server = await startPortolan([], {
      dataDir,
      hostRoot,
      databaseUrl: url,
      history: '100y',
      staleTtl: '100y',
    });
    expect(await server.client.query(`query @asOf(revision: "${halfway.revision}") { revision }`)).toEqual({
      revision: halfway.revision,
    });
    await sandboxLookups(server).rollBack(sandboxId);
    expect(readFileSync(join(hostRoot, 'srv/project/notes'), 'utf8')).toBe('kept');
  },
);

test('no error has the password, and a missing source is not created', FULL, async () => {
  const [{ dataDir }, { url }] = [await createSource(), await newCluster()];
  const { run } = cliRunner({ dataDir });
  const absent = url.replace('portolan@', 'portolan:hunter2@').replace('/test_', '/absent_');
  for (const [args, message] of [
    [['copy', absent], /database "absent_\w+" does not exist/],
    [['copy', absent.replace('hunter2', 'hunter2/#%')], /Cannot open the database/],
    [['copy', `${url.replace('/test_', '/absent_')}&password=hunter2`], /does not exist/],
    [['copy', absent.replace('postgresql', 'mysql')], /as postgresql:/],
    [['copy', url, '--from', absent], /--from must be a SQLite file/],
    [['copy', 'portolan.db', absent], /too many arguments/],
    [[absent], /unknown command/],
    [['forget', 'a', '--database-url', absent], /does not exist/],
  ] as const) {
    const { code, stdout, stderr } = await run('db', ...args);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(message) });
    expect(stdout + stderr).not.toContain('hunter2');
  }
  const stopped = `postgresql://me@localhost/db?host=${temporaryDirectory()}`;
  expect(await run('db', 'copy', stopped)).toMatchObject({ code: 7 });
  expect(await run('db', 'servers', '--database-url', stopped)).toMatchObject({ code: 7 });
  const missing = join(dataDir, 'missing.db');
  expect(await run('db', 'copy', url, '--from', missing)).toMatchObject({ code: 3 });
  expect(existsSync(missing)).toBe(false);
});

test('a kill leaves no row, and the next attempt copies a history larger than its heap', FULL, async () => {
  const [{ dataDir }, { url, sql }] = [await createSource(insertLog(200_000, 1200)), await newCluster()];
  const { run, start } = cliRunner({ dataDir }, { env: { NODE_OPTIONS: '--max-old-space-size=96' } });
  const first = start('db', 'copy', url);
  await eventually(() => first.output.stderr, { timeout: 100_000 }).toContain('100,000 rows so far');
  await first.kill('SIGKILL');
  expect(await sql('SELECT FROM portolan_head UNION ALL SELECT FROM portolan_log')).toEqual([]);

  expect(await run('db', 'copy', url)).toMatchObject({ code: 0 });
  expect(await sql('SELECT count(*), max(sequence) FROM portolan_log')).toEqual([
    { count: '200000', max: '200000' },
  ]);
});
