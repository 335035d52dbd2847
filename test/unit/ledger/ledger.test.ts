import { join } from 'node:path';
import Sqlite from 'libsql';
import { describe, expect, test, vi } from 'vitest';
import { followEvents } from '../../../src/ledger/event-feed.js';
import { PortolanError } from '../../../src/model/errors.js';
import { observeContainer } from '../../../src/sync/observe.js';
import { LACKING_POSTGRES, newPostgres, onEachDatabase } from '../../support/databases.js';
import { skipFor } from '../../support/needs.js';
import { addRuntime, mountAt, openLedger, putContainer } from '../../support/rows.js';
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
    const opened = await openLedger(address, options);
    const { id } = await opened.ledger.write((draft) => addRuntime(draft));
    return { ...opened, address, runtimeId: id };
  }

  test('state, head and log are the same after reopening, whatever text they hold', async () => {
    const { ledger, close, address, runtimeId } = await withRuntime();
    const labels = { "'); DROP TABLE portolan_log; --": '\u0000 \ud800 "\\ 🐋 $1 ?' };
    await ledger.write((draft) => putContainer(draft, runtimeId, 'web', { labels, ports: [80] }));
    await ledger.write((draft) => putContainer(draft, runtimeId, 'gone'));
    await ledger.write((draft) => observeContainer(draft, runtimeId, 'gone', null));
    await close();

    const { ledger: reopened } = await openLedger(address);
    expect(reopened.graph.all()).toEqual(ledger.graph.all());
    expect(reopened.graph.ofType('container-instance').map(({ facts }) => facts.labels)).toEqual([labels]);
    expect(reopened.revisionAt()).toBe(ledger.revisionAt());
    expect(reopened.entriesAfter(0)).toEqual(ledger.entriesAfter(0));
  });

  test('a container and its parts share one revision, however many writes go together', async () => {
    const { ledger, store, runtimeId } = await withRuntime();
    const details = { ports: [80, 443], mounts: [mountAt('/tmp', 'tmpfs')] };
    await Promise.all(
      Array.from({ length: 300 }, (_, n) =>
        ledger.write((draft) => putContainer(draft, runtimeId, `c${n}`, details)),
      ),
    );
    const log = await store.readLog({ kind: 'change' }, { ...EVERYTHING, beyond: 1 });
    expect(log.map(({ sequence }) => sequence)).toEqual(Array.from({ length: 1500 }, (_, n) => n + 2));
    expect(log.map(({ revision }) => revision)).toEqual(log.map((_, n) => Math.floor(n / 5) * 5 + 6));
  });

  test('a revision with more values than one statement takes is stored whole', async () => {
    const { ledger, store, runtimeId } = await withRuntime();
    const stored = async () => (await store.load(0)).resources;
    const ports = Array.from({ length: 3500 }, (_, n) => n + 1);
    await ledger.write((draft) => putContainer(draft, runtimeId, 'web', { ports }));
    expect(await stored()).toHaveLength(3503);
    await ledger.write((draft) => observeContainer(draft, runtimeId, 'web', null));
    expect([(await stored()).length, await store.countLog({ kind: 'change' })]).toEqual([1, 7005]);
  });

  test('a write that changes nothing does not reach the database', async () => {
    const { ledger, store, runtimeId } = await withRuntime();
    const first = await ledger.write((draft) => putContainer(draft, runtimeId, 'web'));
    const append = vi.spyOn(store, 'append');
    expect(await ledger.write((draft) => putContainer(draft, runtimeId, 'web'))).toBe(first);
    expect(append).not.toHaveBeenCalled();
  });

  test('a refused write takes none of its neighbours with it', async () => {
    const { ledger, runtimeId } = await withRuntime();
    const outcomes = await Promise.allSettled(
      ['before', 'refused', 'after'].map((name) =>
        ledger.write((draft) => {
          putContainer(draft, runtimeId, name);
          if (name === 'refused') throw new Error('no');
        }),
      ),
    );
    expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(ledger.graph.ofType('container-instance').map(({ facts }) => facts.containerName)).toEqual([
      'before',
      'after',
    ]);
  });

  test('what could not be stored is not published', async () => {
    const { ledger, store, runtimeId } = await withRuntime();
    vi.spyOn(store, 'append').mockRejectedValueOnce(new Error('disk full'));
    await expect(ledger.write((draft) => putContainer(draft, runtimeId, 'web'))).rejects.toThrow('disk full');
    expect([ledger.head, ledger.graph.all().length]).toEqual([1, 1]);
  });

  test('a commit whose answer was lost is picked up, and not made twice', async () => {
    const { ledger, store, runtimeId } = await withRuntime();
    const append = store.append.bind(store);
    vi.spyOn(store, 'append').mockImplementationOnce(async (...args) => {
      await append(...args);
      throw new Error('connection lost');
    });
    await expect(ledger.write((draft) => putContainer(draft, runtimeId, 'web'))).rejects.toThrow('lost');
    await ledger.write((draft) => putContainer(draft, runtimeId, 'web'));
    expect(ledger.head).toBe(3);
    expect((await store.load(0)).resources).toEqual(ledger.graph.all());
  });

  test('a write that waits out an outage is made once, also where only the answer was lost', async () => {
    const { ledger, store, runtimeId } = await withRuntime();
    const [append, outage] = [store.append.bind(store), new PortolanError('DATABASE_UNAVAILABLE', 'away')];
    vi.spyOn(store, 'append')
      .mockRejectedValueOnce(outage)
      .mockImplementationOnce((...args) => append(...args).then(() => Promise.reject(outage)));
    const tell = (name: string) => (draft) => draft.events.push(eventOf(runtimeId, name));
    const patient = ledger.write(tell('patient'), { patience: new AbortController().signal });
    await expect(ledger.write(tell('hasty'))).rejects.toBe(outage);
    await patient;
    expect(
      (await store.readLog({ kind: 'event' }, EVERYTHING)).map(({ event }) => event.containerName),
    ).toEqual(['patient']);
  });

  test('pruning drops whole revisions, by count and by age, and keeps the state', async () => {
    const { ledger, store, runtimeId } = await withRuntime();
    for (const name of ['a', 'b', 'c']) await ledger.write((draft) => putContainer(draft, runtimeId, name));
    const revisions = [3, 5, 7].map((n) => ledger.revisionAt(ledger.entriesAfter(0)![n - 1]));
    revisions.push(ledger.revisionAt().replace('07-', '08-'));
    await ledger.prune(new Date(0), 3);
    expect((await store.readLog({ kind: 'change' }, EVERYTHING)).map(({ sequence }) => sequence)).toEqual([
      6, 7,
    ]);
    expect(await Promise.all(revisions.map((each) => ledger.sequenceOf(each, 'after')))).toEqual([
      null,
      5,
      7,
      null,
    ]);

    await ledger.prune(FUTURE, 1000);
    expect(await store.countLog({ kind: 'change' })).toBe(0);
    expect((await store.load(0)).resources).toHaveLength(7);
  });

  test("another database's revision is not taken for a position", async () => {
    const [{ ledger }, other] = [await withRuntime(), await withRuntime()];
    expect(await ledger.sequenceOf(other.ledger.revisionAt(), 'after')).toBeNull();
  });

  test('events beyond the backlog are read from the database, each once, until they are pruned', async () => {
    const { ledger, runtimeId } = await withRuntime({ maxBacklog: 10 });
    const start = ledger.revisionAt();
    const names = Array.from({ length: 1200 }, (_, n) => `c${n}`);
    await ledger.write((draft) => draft.events.push(...names.map((name) => eventOf(runtimeId, name))));

    const heard: string[] = [];
    for await (const { event } of await followEvents(ledger, () => true, start)) {
      if (heard.push(event.containerName) === names.length) break;
    }
    expect(heard).toEqual(names);

    const stalled = await followEvents(ledger, () => true, start);
    await ledger.prune(FUTURE, 1000);
    await expect(stalled.next()).rejects.toMatchObject({ code: 'REVISION_EXPIRED' });
  });
});

test('a revision from after a backup is not taken for the same number in the restored database', async () => {
  const [file, backup] = ['live.db', 'backup.db'].map((name) => join(temporaryDirectory(), name));
  const { ledger } = await openLedger({ provider: 'sqlite', file: file! });
  const { id } = await ledger.write((draft) => addRuntime(draft));
  const shared = ledger.revisionAt();
  new Sqlite(file!).exec(`VACUUM INTO '${backup}'`);
  await ledger.write((draft) => putContainer(draft, id, 'lost'));

  const { ledger: restored } = await openLedger({ provider: 'sqlite', file: backup! }, { maxBacklog: 1 });
  for (const name of ['other', 'further']) {
    await restored.write((draft) => putContainer(draft, id, name));
    expect([
      await restored.sequenceOf(shared, 'after'),
      await restored.sequenceOf(ledger.revisionAt(), 'after'),
    ]).toEqual([1, null]);
  }
});

describe('two ledgers on PostgreSQL', () => {
  skipFor(LACKING_POSTGRES);

  async function two() {
    const address = await newPostgres();
    const [{ ledger: first }, { ledger: second }] = [await openLedger(address), await openLedger(address)];
    return { first, second, runtimeId: (await first.write((draft) => addRuntime(draft))).id };
  }

  test('a revision that the other gave out a moment ago is a position', async () => {
    const { first, second } = await two();
    expect([second.head, await second.sequenceOf(first.revisionAt(), 'after')]).toEqual([0, 1]);
  });

  test('a log that cannot be read is a problem, until it can', async () => {
    const { second } = await two();
    vi.spyOn(second.store, 'readAfter').mockRejectedValueOnce(new Error('too many clients'));
    await expect(second.catchUp()).rejects.toThrow('too many');
    expect(await second.probe()).toBe('too many clients');
    await second.catchUp();
    expect([await second.probe(), second.head]).toEqual([null, 1]);
  });

  test('a write under a lease that has been taken is refused, before its server has heard of that', async () => {
    const { first, second, runtimeId } = await two();
    const [a, b] = ['a', 'b'].map((id) => ({ id, name: id, host: id }));
    const fence = {
      subject: 'it',
      epoch: (await first.store.commons!.assign('it', a!, 'a'))!,
      ended: new AbortController(),
    };
    const put = (name: string, terms = {}) =>
      first.write((draft) => putContainer(draft, runtimeId, name), terms);
    await put('held', { fence });
    expect(await second.store.commons!.assign('it', b!, 'b')).toBeNull();

    await second.store.commons!.assign('it', b!, 'a');
    const outcomes = await Promise.allSettled([put('stale', { fence }), put('beside')]);
    expect(outcomes).toMatchObject([{ reason: { code: 'CONFLICT' } }, { status: 'fulfilled' }]);
    await second.catchUp();
    expect(second.graph.ofType('container-instance').map(({ facts }) => facts.containerName)).toEqual([
      'held',
      'beside',
    ]);
  });
});
