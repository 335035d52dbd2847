// Tests the changelog's writes, retries, pruning and replication against real databases.
import { join } from 'node:path';
import Sqlite from 'libsql';
import { describe, expect, test, vi } from 'vitest';
import { subscribeToEvents } from '../../../src/changelog/event-subscription.js';
import { pruneLog } from '../../../src/changelog/log-retention.js';
import { findResumePoint } from '../../../src/changelog/resume-point.js';
import { PortolanError } from '../../../src/model/errors.js';
import { upsertOrRemoveContainer } from '../../../src/sync/container-rows.js';
import { NO_POSTGRES_REASON, newPostgres, onEachDatabase } from '../../support/databases.js';
import { skipIf } from '../../support/prerequisites.js';
import { addRuntime, mountAt, openChangelog, putContainer } from '../../support/rows.js';
import { temporaryDirectory } from '../../support/temporary.js';

const EVERYTHING = { order: 'asc', limit: 10_000 } as const;
const FUTURE = new Date('2999-01-01');

const eventOf = (runtimeId: string, containerName: string) => ({
  at: new Date().toISOString(),
  action: 'started' as const,
  inferred: false,
  runtimeId,
  resourceId: null,
  containerId: containerName,
  containerName,
  exitCode: null,
  health: null,
  labels: {},
});

onEachDatabase((newDatabase) => {
  async function withRuntime(options = {}) {
    const address = await newDatabase();
    const opened = await openChangelog(address, options);
    const { id } = await opened.changelog.write((draft) => addRuntime(draft));
    return { ...opened, address, runtimeId: id };
  }

  test('state, head and log are the same after reopening, whatever text they hold', async () => {
    const { changelog, close, address, runtimeId } = await withRuntime();
    const labels = { "'); DROP TABLE portolan_log; --": '\u0000 \ud800 "\\ 🐋 $1 ?' };
    await changelog.write((draft) => putContainer(draft, runtimeId, 'web', { labels, ports: [80] }));
    await changelog.write((draft) => putContainer(draft, runtimeId, 'gone'));
    await changelog.write((draft) => upsertOrRemoveContainer(draft, runtimeId, 'gone', null));
    await close();

    const { changelog: reopened } = await openChangelog(address);
    expect(reopened.graph.all()).toEqual(changelog.graph.all());
    expect(reopened.graph.ofType('container-instance').map(({ facts }) => facts.labels)).toEqual([labels]);
    expect(reopened.live.revisionAt()).toBe(changelog.live.revisionAt());
    expect(reopened.live.entriesAfter(0)).toEqual(changelog.live.entriesAfter(0));
  });

  test('a container and its parts share one revision, however many writes are batched', async () => {
    const { changelog, store, runtimeId } = await withRuntime();
    const details = { ports: [80, 443], mounts: [mountAt('/tmp', 'tmpfs')] };
    await Promise.all(
      Array.from({ length: 300 }, (_, n) =>
        changelog.write((draft) => putContainer(draft, runtimeId, `c${n}`, details)),
      ),
    );
    const log = await store.readLog({ kind: 'change' }, { ...EVERYTHING, beyond: 1 });
    expect(log.map(({ sequence }) => sequence)).toEqual(Array.from({ length: 1500 }, (_, n) => n + 2));
    expect(log.map(({ revision }) => revision)).toEqual(log.map((_, n) => Math.floor(n / 5) * 5 + 6));
  });

  test('a revision with more values than one statement takes is stored whole', async () => {
    const { changelog, store, runtimeId } = await withRuntime();
    const stored = async () => (await store.load(0)).resources;
    const ports = Array.from({ length: 3500 }, (_, n) => n + 1);
    await changelog.write((draft) => putContainer(draft, runtimeId, 'web', { ports }));
    expect(await stored()).toHaveLength(3503);
    await changelog.write((draft) => upsertOrRemoveContainer(draft, runtimeId, 'web', null));
    expect([(await stored()).length, await store.countLog({ kind: 'change' })]).toEqual([1, 7005]);
  });

  test('a write that changes nothing does not reach the database', async () => {
    const { changelog, store, runtimeId } = await withRuntime();
    const first = await changelog.write((draft) => putContainer(draft, runtimeId, 'web'));
    const append = vi.spyOn(store, 'append');
    expect(await changelog.write((draft) => putContainer(draft, runtimeId, 'web'))).toBe(first);
    expect(append).not.toHaveBeenCalled();
  });

  test('a rejected write does not affect the others in its batch', async () => {
    const { changelog, runtimeId } = await withRuntime();
    const outcomes = await Promise.allSettled(
      ['before', 'refused', 'after'].map((name) =>
        changelog.write((draft) => {
          putContainer(draft, runtimeId, name);
          if (name === 'refused') throw new Error('no');
        }),
      ),
    );
    expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(changelog.graph.ofType('container-instance').map(({ facts }) => facts.containerName)).toEqual([
      'before',
      'after',
    ]);
  });

  test('a write that could not be stored is not published', async () => {
    const { changelog, store, runtimeId } = await withRuntime();
    vi.spyOn(store, 'append').mockRejectedValueOnce(new Error('disk full'));
    await expect(changelog.write((draft) => putContainer(draft, runtimeId, 'web'))).rejects.toThrow(
      'disk full',
    );
    expect([changelog.live.head, changelog.graph.all().length]).toEqual([1, 1]);
  });

  test('a commit whose reply was lost is read back, and not applied twice', async () => {
    const { changelog, store, runtimeId } = await withRuntime();
    const append = store.append.bind(store);
    vi.spyOn(store, 'append').mockImplementationOnce(async (...args) => {
      await append(...args);
      throw new Error('connection lost');
    });
    await expect(changelog.write((draft) => putContainer(draft, runtimeId, 'web'))).rejects.toThrow('lost');
    await changelog.write((draft) => putContainer(draft, runtimeId, 'web'));
    expect(changelog.live.head).toBe(3);
    expect((await store.load(0)).resources).toEqual(changelog.graph.all());
  });

  test('a write retried during an outage is applied once, even if only the reply was lost', async () => {
    const { changelog, store, runtimeId } = await withRuntime();
    const [append, outage] = [store.append.bind(store), new PortolanError('DATABASE_UNAVAILABLE', 'away')];
    vi.spyOn(store, 'append')
      .mockRejectedValueOnce(outage)
      .mockImplementationOnce((...args) => append(...args).then(() => Promise.reject(outage)));
    const addEvent = (name: string) => (draft) => draft.events.push(eventOf(runtimeId, name));
    const retried = changelog.write(addEvent('patient'), { retryUntil: new AbortController().signal });
    await expect(changelog.write(addEvent('hasty'))).rejects.toBe(outage);
    await retried;
    expect(
      (await store.readLog({ kind: 'event' }, EVERYTHING)).map(({ event }) => event.containerName),
    ).toEqual(['patient']);
  });

  test('pruning drops whole revisions, by count and by age, and keeps the state', async () => {
    const { changelog, store, runtimeId } = await withRuntime();
    for (const name of ['a', 'b', 'c'])
      await changelog.write((draft) => putContainer(draft, runtimeId, name));
    const revisions = [3, 5, 7].map((n) => changelog.live.revisionAt(changelog.live.entriesAfter(0)![n - 1]));
    revisions.push(changelog.live.revisionAt().replace('07-', '08-'));
    await pruneLog(changelog, new Date(0), 3);
    expect((await store.readLog({ kind: 'change' }, EVERYTHING)).map(({ sequence }) => sequence)).toEqual([
      6, 7,
    ]);
    expect(await Promise.all(revisions.map((each) => findResumePoint(changelog, each, 'after')))).toEqual([
      null,
      5,
      7,
      null,
    ]);

    await pruneLog(changelog, FUTURE, 1000);
    expect(await store.countLog({ kind: 'change' })).toBe(0);
    expect((await store.load(0)).resources).toHaveLength(7);
  });

  test("another database's revision is not a valid resume point", async () => {
    const [{ changelog }, other] = [await withRuntime(), await withRuntime()];
    expect(await findResumePoint(changelog, other.changelog.live.revisionAt(), 'after')).toBeNull();
  });

  test('events beyond the backlog are read from the database, each once, until they are pruned', async () => {
    const { changelog, runtimeId } = await withRuntime({ maxBacklog: 10 });
    const start = changelog.live.revisionAt();
    const names = Array.from({ length: 1200 }, (_, n) => `c${n}`);
    await changelog.write((draft) => draft.events.push(...names.map((name) => eventOf(runtimeId, name))));

    const received: string[] = [];
    for await (const { event } of await subscribeToEvents(changelog, () => true, start)) {
      if (received.push(event.containerName) === names.length) break;
    }
    expect(received).toEqual(names);

    const stalled = await subscribeToEvents(changelog, () => true, start);
    await pruneLog(changelog, FUTURE, 1000);
    await expect(stalled.next()).rejects.toMatchObject({ code: 'REVISION_EXPIRED' });
  });
});

test('a revision from after a backup does not match the same sequence in the restored database', async () => {
  const [file, backup] = ['live.db', 'backup.db'].map((name) => join(temporaryDirectory(), name));
  const { changelog } = await openChangelog({ provider: 'sqlite', file: file! });
  const { id } = await changelog.write((draft) => addRuntime(draft));
  const shared = changelog.live.revisionAt();
  new Sqlite(file!).exec(`VACUUM INTO '${backup}'`);
  await changelog.write((draft) => putContainer(draft, id, 'lost'));

  const { changelog: restored } = await openChangelog(
    { provider: 'sqlite', file: backup! },
    { maxBacklog: 1 },
  );
  for (const name of ['other', 'further']) {
    await restored.write((draft) => putContainer(draft, id, name));
    expect([
      await findResumePoint(restored, shared, 'after'),
      await findResumePoint(restored, changelog.live.revisionAt(), 'after'),
    ]).toEqual([1, null]);
  }
});

describe('two changelogs on PostgreSQL', () => {
  skipIf(NO_POSTGRES_REASON);

  async function openTwoChangelogs() {
    const address = await newPostgres();
    const [{ changelog: first }, { changelog: second }] = [
      await openChangelog(address),
      await openChangelog(address),
    ];
    return { first, second, runtimeId: (await first.write((draft) => addRuntime(draft))).id };
  }

  test('a revision that the other server has just issued is a valid resume point', async () => {
    const { first, second } = await openTwoChangelogs();
    expect([second.live.head, await findResumePoint(second, first.live.revisionAt(), 'after')]).toEqual([
      0, 1,
    ]);
  });

  test('a failed read of the log is reported as a database problem until a read succeeds', async () => {
    const { second } = await openTwoChangelogs();
    vi.spyOn(second.store, 'readAfter').mockRejectedValueOnce(new Error('too many clients'));
    await expect(second.replicator.catchUp()).rejects.toThrow('too many');
    expect(await second.probeDatabase()).toBe('too many clients');
    await second.replicator.catchUp();
    expect([await second.probeDatabase(), second.live.head]).toEqual([null, 1]);
  });

  test('a write under a reassigned lease is rejected, even before its server has noticed', async () => {
    const { first, second, runtimeId } = await openTwoChangelogs();
    const [a, b] = ['a', 'b'].map((id) => ({ id, name: id, host: id }));
    const fence = {
      subject: 'it',
      epoch: (await first.store.clusterStore!.assign('it', a!, 'a'))!,
      ended: new AbortController(),
    };
    const put = (name: string, options = {}) =>
      first.write((draft) => putContainer(draft, runtimeId, name), options);
    await put('held', { fence });
    expect(await second.store.clusterStore!.assign('it', b!, 'b')).toBeNull();

    await second.store.clusterStore!.assign('it', b!, 'a');
    const outcomes = await Promise.allSettled([put('stale', { fence }), put('beside')]);
    expect(outcomes).toMatchObject([{ reason: { code: 'CONFLICT' } }, { status: 'fulfilled' }]);
    await second.replicator.catchUp();
    expect(second.graph.ofType('container-instance').map(({ facts }) => facts.containerName)).toEqual([
      'held',
      'beside',
    ]);
  });
});
