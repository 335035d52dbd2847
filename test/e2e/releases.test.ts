// Compatibility with each release's databases, schema and commands, as `npm run freeze` recorded them.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSchema, findBreakingChanges } from 'graphql';
import pg from 'pg';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { schema } from '../../src/api/schema.js';
import { ROOT } from '../support/cli.js';
import { Client } from '../support/client.js';
import { commandLines } from '../support/commands.js';
import { NO_POSTGRES_REASON, newPostgres } from '../support/databases.js';
import { skipIf } from '../support/prerequisites.js';
import { eventually, startPortolan, type TestServer } from '../support/portolan.js';
import { Replica } from '../support/replica.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { Disks } from '../support/simulated/disks.js';
import { sendJson } from '../support/simulated/engine.js';
import { simulate } from '../support/simulated/start.js';
import { temporaryDirectory, temporaryTree } from '../support/temporary.js';

const RELEASES = join(ROOT, 'test/releases');
const VERSIONS = readdirSync(RELEASES).filter((name) => /^\d/.test(name));

async function loadDump(sql: string) {
  const { url } = await newPostgres();
  const client = new pg.Client(url);
  await client.connect();
  await client.query(sql).finally(() => client.end());
  return url;
}

test("the first release's fixtures exist", () => {
  expect(VERSIONS).toContain('0.1.0');
});

describe.each(VERSIONS)('since %s', (version) => {
  const read = (...path: string[]) => readFileSync(join(RELEASES, version, ...path), 'utf8');

  test('the schema has no breaking change', () => {
    expect(findBreakingChanges(buildSchema(read('schema.graphql')), schema)).toEqual([]);
  });

  test('no command or flag has been removed', async () => {
    const [then, now] = [read('commands.txt').trim().split('\n'), await commandLines()];
    expect(then).toEqual(
      expect.arrayContaining(['serve --port VALUE', 'resource add tool --requires VALUE']),
    );
    expect(then.filter((line) => !now.includes(line))).toEqual([]);
  });

  describe.each(['sqlite', 'postgresql'])('its %s database', (provider) => {
    skipIf(provider === 'postgresql' && NO_POSTGRES_REASON);
    const { query, answer, replies, halfway, sandboxId, fork, owner } = JSON.parse(
      read(provider, 'facts.json'),
    );

    /** The engine answers the requests that match as it did then. */
    async function upgrade(recorded = /^GET (?!\/events)/) {
      const engine = await simulate();
      const disks = new Disks(engine);
      engine.inject(recorded, (response, reply, { path }) =>
        sendJson(response, path === '/info' ? { ...reply(), ...replies[path] } : (replies[path] ?? reply())),
      );
      const [dataDir, hostRoot] = [
        temporaryDirectory(),
        temporaryTree({ 'srv/project/notes': 'later', 'var/lib/simulated/': '' }),
      ];
      cpSync(join(RELEASES, version, provider, 'data'), dataDir, { recursive: true });
      const server = await startPortolan([engine], {
        dataDir,
        hostRoot,
        // Otherwise the changelog would be pruned once the release is a week old.
        history: '100y',
        ...(provider === 'postgresql' && { databaseUrl: await loadDump(read(provider, 'dump.sql')) }),
      });
      return { ...server, ...sandboxLookups(server), hostRoot, disks };
    }

    /** The resources for which the first sync has read fields that the release lacked. It may change nothing else. */
    async function listCompleted({ list }: TestServer): Promise<string[]> {
      const stored = new Set(answer.history.nodes.map(({ revision }) => revision));
      const entries = (await list('history', 'revision type kind resourceId fields { before }')).filter(
        ({ revision, type }) => !stored.has(revision) && type !== 'CONTAINER_RUNTIME',
      );
      expect(
        entries.filter(
          ({ kind, fields }) => kind !== 'UPDATED' || fields.some(({ before }) => before !== null),
        ),
      ).toEqual([]);
      return entries.map(({ resourceId }) => resourceId);
    }

    test("opens with all its data, and its engine's resources keep their ids", async () => {
      const server = await upgrade();
      const [{ history, ...state }, completed] = [
        await server.client.query(query),
        await listCompleted(server),
      ];
      const { history: past, ...before } = answer;
      const updatedAt = expect.any(String);
      const nodes = before.resources.nodes.map((each) =>
        completed.includes(each.id) ? { ...each, updatedAt } : each,
      );
      expect(state).toMatchObject({ ...before, resources: { nodes } });
      expect(history.nodes).toEqual(expect.arrayContaining(past.nodes));
    });

    test('answers as of a revision that it stored', async () => {
      const { client } = await upgrade();
      const fields = '{ revision containers { nodes { id updatedAt attention mounts { target } } } }';
      const past = await client.query(`query @asOf(revision: "${halfway.revision}") ${fields}`);
      const present = await client.query(fields);
      expect(past.revision).toBe(halfway.revision);
      const [changedId] = halfway.changedSince;
      const [then, now] = [past, present].map(({ containers }) =>
        containers.nodes.find(({ id }) => id === changedId),
      );
      expect(then.updatedAt < now.updatedAt).toBe(true);
    });

    test('lets a subscriber resume', async () => {
      const replica = new Replica({ types: ['CONTAINER_INSTANCE'] });
      replica.revision = halfway.revision;
      const server = await upgrade();
      const changed = new Set([...halfway.changedSince, ...(await listCompleted(server))]);
      replica.follow(server.client);
      await eventually(() => replica.revision).not.toBe(halfway.revision);
      expect(replica.resets).toBe(0);
      expect(replica.changes).toMatchObject(
        [...changed].map((resourceId) => ({ kind: 'UPDATED', resourceId })),
      );
    });

    test('rolls its sandbox back', async ({ skip }) => {
      skip(
        process.getuid!() !== 0 && process.getuid!() !== owner,
        'Only root can restore files of another user',
      );
      const { operate, hostRoot } = await upgrade();
      await operate(`sandboxRollback(id: "${sandboxId}")`);
      expect(readFileSync(join(hostRoot, 'srv/project/notes'), 'utf8')).toBe('kept');
    });

    // 0.1.0 had no forks, and left a container's files in the engine.
    if (!fork) return;

    test('brings back a container that is gone', async () => {
      const { verifySnapshots, restore, disks } = await upgrade(/^GET \/info/);
      expect(await verifySnapshots()).toEqual([]);
      await restore(fork.snapshotId);
      expect(Object.fromEntries(disks.ofContainer('task'))).toEqual(fork.files);
    });

    test("accepts its fork's token", async () => {
      const { url } = await upgrade();
      const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.parse(fork.expiresAt) - 1);
      onTestFinished(() => clock.mockRestore());
      expect(await new Client(url, fork.token).query('{ ownSandbox { id } }')).toEqual({
        ownSandbox: { id: fork.id },
      });
    });
  });
});
