import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cliRunner } from '../support/cli.js';
import { NO_POSTGRES_REASON } from '../support/databases.js';
import { listenOnFreePort } from '../support/lab.js';
import { connectOverHttp } from '../support/mcp.js';
import { FULL, skipIf } from '../support/prerequisites.js';
import { eventually, UPDATE } from '../support/portolan.js';
import { startPostgres } from '../support/postgres.js';
import { Replica } from '../support/replica.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { simulate } from '../support/simulated/start.js';
import {
  waitForSameState,
  listHolders,
  repeatUntilStopped,
  listContainerNames,
  newCluster,
  type ClusterServer,
} from '../support/cluster.js';
import { temporaryTree } from '../support/temporary.js';

skipIf(NO_POSTGRES_REASON);

const RENAME = { input: { ref: 'web', name: 'named' } };
const statusOf = async ({ url }: ClusterServer, path: string) => (await fetch(url + path)).status;

async function ownPostgres() {
  const postgres = await startPostgres();
  onTestFinished(postgres.remove);
  return postgres;
}

test.each(['fast', 'immediate'] as const)(
  'a restart of PostgreSQL (%s) loses nothing, and the outage is reported',
  async (mode) => {
    const [postgres, engine] = [await ownPostgres(), await simulate()];
    const cluster = await newCluster(postgres.url);
    engine.world.run('web');
    const servers = [await cluster.join('a', [engine]), await cluster.join('b', [engine])];
    const [replica, events] = [new Replica(), await servers[1]!.events()];
    replica.follow(servers[1]!.client);
    const cli = cliRunner(servers[1]!, { env: { PORTOLAN_TOKEN: servers[1]!.client.token } });
    const watch = cli.start('watch').output;
    await eventually(() => watch.stderr).toContain('Watching');
    const stopChurn = repeatUntilStopped((turn) => engine.world.run(`c${turn}`), 30);
    await eventually(() => events.stream.items.length).toBeGreaterThan(10);

    await postgres.stop(mode);
    engine.world.run('brief');
    engine.world.stop('brief');
    engine.world.remove('brief');
    for (const server of servers) {
      await eventually(() => statusOf(server, '/readyz')).toBe(503);
      expect(await statusOf(server, '/healthz')).toBe(200);
      expect(await server.container('web', 'state')).toEqual({ state: 'RUNNING' });
      expect(await server.client.query('{ databaseProblem }')).toEqual({
        databaseProblem: expect.stringContaining('unavailable'),
      });
      for (const refusal of [
        await server.client.error(UPDATE, RENAME),
        await server.client.error('{ history { totalCount } }'),
      ])
        expect(refusal).toMatchObject({ code: 'DATABASE_UNAVAILABLE' });
    }
    const agent = await connectOverHttp(servers[1]!.url, servers[1]!.client.token);
    expect(await agent.call('look_around')).toMatch(/^Warning: .* may be out of date\.\n.*web/s);
    expect(await agent.attempt('read_logs', { container: 'brief' })).toEqual({
      isError: true,
      text: expect.stringMatching(/^Warning: .*\nNOT_FOUND/),
    });
    expect(await cli.run('ps')).toMatchObject({
      stdout: expect.stringContaining('web'),
      stderr: expect.stringMatching(/^portolan: warning: .* may be out of date\.\n$/),
    });
    await eventually(() => watch.stderr).toContain('unavailable');
    await postgres.start();

    for (const server of servers) await eventually(() => statusOf(server, '/readyz')).toBe(200);
    await eventually(() => watch.stderr).toContain('The database is back');
    expect((await cli.run('ps')).stderr).toBe('');
    const churned = Array.from({ length: await stopChurn() }, (_, turn) => `c${turn}`);
    await eventually(() => listContainerNames(servers[1]!)).toEqual([...churned, 'web'].toSorted());
    await eventually(() => churned.map(events.actionsOf)).toEqual(churned.map(() => ['CREATED', 'STARTED']));
    await eventually(() => events.actionsOf('brief')).toEqual(['CREATED', 'STARTED', 'EXITED', 'REMOVED']);
    expect(await servers[1]!.update('web', { name: 'named' }, 'name')).toEqual({ name: 'local/named' });
    expect(await servers[1]!.refresh('web', 'name')).toEqual({ name: 'local/named' });
    const state = await waitForSameState(servers);
    await eventually(() => [replica.state, replica.resets]).toEqual([state, 1]);
    expect(await listHolders(servers[1]!)).toEqual(['LIVE a']);
    expect(servers[0]!.output.stderr).not.toContain('"stack"');
  },
);

test(
  'a server that is silently cut off from the database reports it, loses its runtime, and catches up afterwards',
  FULL,
  async () => {
    const [postgres, engine] = [await ownPostgres(), await simulate()];
    engine.world.run('web');
    let isCut = false;
    const pass = (from: Socket, to: Socket) =>
      from
        .on('error', () => {})
        .on('data', (chunk) => isCut || to.write(chunk))
        .on('close', () => to.destroy());
    const relay = createServer((client) => {
      const server = connect(join(postgres.directory, '.s.PGSQL.5432'));
      pass(client, server);
      pass(server, client);
    });
    const cutOff = await (
      await newCluster(`postgresql://portolan@127.0.0.1:${await listenOnFreePort(relay)}/postgres`)
    ).join('a', [engine]);
    const other = await (await newCluster(postgres.url)).join('b', [engine]);

    isCut = true;
    engine.world.run('meanwhile');
    const refusal = cutOff.client.error(UPDATE, RENAME);
    await eventually(() => statusOf(cutOff, '/readyz')).toBe(503);
    expect(await refusal).toMatchObject({ code: 'DATABASE_UNAVAILABLE' });
    await eventually(() => listContainerNames(other)).toEqual(['meanwhile', 'web']);
    isCut = false;

    await waitForSameState([cutOff, other]);
    await eventually(() => listHolders(cutOff)).toEqual(['LIVE b']);
    await eventually(() => statusOf(cutOff, '/readyz')).toBe(200);
  },
);

test('a snapshot that an outage interrupts shows as failed on every server afterwards', async () => {
  const [postgres, path] = [await ownPostgres(), temporaryTree({ file: 'text' })];
  const cluster = await newCluster(postgres.url);
  const [owner, other] = [await cluster.join('a'), await cluster.join('b')];
  await owner.add({ fsDirectory: { path, host: 'a' } }, { sandboxStrategy: 'COPY_ON_WRITE' });
  await cluster.sql(`CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(60); RETURN NEW; END';
    CREATE TRIGGER dawdle BEFORE INSERT ON portolan_record FOR EACH ROW WHEN (NEW.document LIKE '%"ready"%') EXECUTE FUNCTION dawdle()`);
  const refusal = sandboxLookups(owner).mutationError(`snapshotCreate(input: { resources: ["${path}"] })`);
  await cluster.waitForPgSleep();
  await postgres.stop('fast');
  expect(await refusal).toMatchObject({ code: 'DATABASE_UNAVAILABLE' });
  await postgres.start();
  await eventually(() => other.list('operations', 'status')).toEqual([{ status: 'FAILED' }]);
});

test('a server stops cleanly while its database is unavailable', async () => {
  const [postgres, engine] = [await ownPostgres(), await simulate()];
  const server = await (await newCluster(postgres.url)).spawn('a', [engine]);
  await postgres.stop('fast');
  engine.world.run('web');
  await eventually(() => engine.count(/containers\/\w+\/json/)).toBe(1);
  expect(await server.kill('SIGTERM')).toMatchObject({ code: 0 });
});
