// Tests that change subscriptions keep a client's copy of the graph correct.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resourceMatcher, type ResourceFilter } from '../../../src/graph/filters.js';
import { presenceOf } from '../../../src/graph/inherited-state.js';
import { subscribeToChanges, type ChangeBatch } from '../../../src/changelog/change-subscription.js';
import type { Draft } from '../../../src/changelog/draft.js';
import { Changelog } from '../../../src/changelog/changelog.js';
import { ownLinks } from '../../../src/model/link.js';
import { replaceCollection } from '../../../src/sync/inventory-rows.js';
import { findByLocalName, upsertOrRemoveContainer } from '../../../src/sync/container-rows.js';
import { reviseRuntime } from '../../../src/sync/runtime-rows.js';
import { newSqlite, onEachDatabase } from '../../support/databases.js';
import { Replica } from '../../support/replica.js';
import { addRuntime, mountAt, openChangelog, putContainer } from '../../support/rows.js';

/** A subscriber that pulls one batch per call, and can unsubscribe and resume. */
class Subscriber {
  readonly replica = new Replica();
  #subscription: AsyncIterableIterator<ChangeBatch> | undefined;

  constructor(readonly filter: ResourceFilter) {}

  async pull(changelog: Changelog) {
    this.#subscription ??= await subscribeToChanges(changelog, this.filter, this.replica.revision);
    const { revision, reset, changes, linkChanges }: ChangeBatch = (await this.#subscription.next()).value;
    this.replica.apply({
      revision,
      reset,
      changes: changes.map(({ kind, resource }) => ({
        kind: kind.toUpperCase(),
        resourceId: resource.id,
        resource: { ...resource, presence: presenceOf(changelog.graph, resource) },
      })),
      linkChanges: linkChanges.map(({ kind, link }) => ({ kind: kind.toUpperCase(), linkId: link.id })),
    });
  }

  async unsubscribe() {
    await this.#subscription?.return?.();
    this.#subscription = undefined;
  }

  expected({ graph }: Changelog) {
    const matches = resourceMatcher(this.filter);
    const resources = graph.all().filter((resource) => matches(graph, resource));
    const ids = new Set(resources.map(({ id }) => id));
    const links = resources.flatMap(ownLinks).filter(({ fromId, toId }) => ids.has(fromId) && ids.has(toId));
    return {
      resources: resources.map((resource) => ({ ...resource, presence: presenceOf(graph, resource) })),
      links: links.map(({ id }) => id).toSorted(),
      mistakes: [],
    };
  }
}

const pick = fc.constantFrom;
const name = pick('a', 'b', 'c', 'd');
const step = fc.record({
  runtime: pick(0, 1),
  change: fc.oneof(
    {
      weight: 4,
      arbitrary: fc.record({
        put: name,
        containerName: pick('web', 'db', 'webhook'),
        state: pick('running', 'stopped'),
        labels: pick({}, { tier: 'front' }, { tier: 'back' }),
        ports: fc.subarray([80, 443]),
        mounts: fc.subarray([mountAt('/data', 'v1'), mountAt('/more', 'v2'), mountAt('/tmp', 'tmpfs')]),
      }),
    },
    fc.record({ remove: name }),
    fc.record({ volumes: fc.subarray(['v1', 'v2']) }),
    fc.record({ connection: pick('live', 'unreachable') }),
    fc.record({ link: pick('a', 'b', 'the runtime'), projects: fc.subarray(['shop']) }),
  ),
  resume: fc.boolean(),
});

const filter = fc.record<ResourceFilter>(
  {
    types: fc.subarray(['container-instance', 'container-mount', 'container-volume', 'container-port'], {
      minLength: 2,
    }),
    states: pick(['running'], null, null),
    labels: pick(['tier'], ['tier=front'], null, null),
    hosts: pick(['here'], null, null),
    presence: pick(['present'], ['stale'], null, null),
    project: pick('shop', null, null),
    search: pick('WEB', null, null, null),
  } as any,
  { requiredKeys: [] },
);

function apply(
  draft: Draft,
  runtimeId: string,
  { put, remove, volumes, connection, link, projects, ...details }: any,
) {
  if (put) putContainer(draft, runtimeId, put, details);
  if (remove) upsertOrRemoveContainer(draft, runtimeId, remove, null);
  if (connection) reviseRuntime(draft, runtimeId, { connection });
  if (volumes) {
    const facts = { driver: 'local', mountPoint: null, backingPath: null, scope: 'local', labels: {} };
    const items = volumes.map((volumeName) => ({ localName: volumeName, facts: { volumeName, ...facts } }));
    replaceCollection(draft, runtimeId, 'volumes', items);
  }
  if (link) {
    const resource: any =
      findByLocalName(draft, runtimeId, 'container-instance', link) ?? draft.get(runtimeId);
    draft.revise(resource, { linkedProjects: projects });
  }
}

onEachDatabase((newDatabase) => {
  test('for any changes, filter and resume point, a client ends up with the matching graph', async () => {
    const { store, changelog: first } = await openChangelog(await newDatabase());
    let changelog = first;
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 5, maxLength: 25 }),
      fc.array(filter, { minLength: 4, maxLength: 4 }),
      fc.nat(25),
      async (steps, filters, restartAt) => {
        const runtimes = await changelog.write((draft) => {
          for (const { id } of draft.ofType('container-runtime')) draft.remove(id);
          return [addRuntime(draft).id, addRuntime(draft, 'there').id];
        });
        const subscribers = [{}, { within: runtimes[0] }, ...filters].map((each) => new Subscriber(each));
        for (const [index, { runtime, change, resume }] of steps.entries()) {
          await changelog.write((draft) => apply(draft, runtimes[runtime], change));
          if (index === restartAt) changelog = await Changelog.open(store, changelog.options);
          for (const subscriber of resume || index === steps.length - 1 ? subscribers : []) {
            await subscriber.pull(changelog);
            await subscriber.unsubscribe();
            expect(subscriber.replica.state).toEqual(subscriber.expected(changelog));
            expect(subscriber.replica.resets).toBe(1);
          }
        }
      },
    );
    await fc.assert(property, { seed: 2026, numRuns: 40 });
  });
});

async function openWithContainers(count: number, maxBacklog: number) {
  const { changelog } = await openChangelog(await newSqlite(), { maxBacklog });
  const { id } = await changelog.write((draft) => addRuntime(draft));
  const put = (n: number, details = {}) =>
    changelog.write((draft) => putContainer(draft, id, `c${n}`, details));
  await Promise.all(Array.from({ length: count }, (_, n) => put(n)));
  return {
    changelog,
    put,
    remove: (n: number) => changelog.write((draft) => upsertOrRemoveContainer(draft, id, `c${n}`, null)),
  };
}

test('a full state that spans batches includes the changes made between them', async () => {
  const { changelog, put, remove } = await openWithContainers(700, 1000);
  const subscriber = new Subscriber({});
  await subscriber.pull(changelog);
  expect(subscriber.replica.revision).toBeNull();
  await Promise.all([
    put(0, { ports: [80] }),
    remove(1),
    put(699, { state: 'stopped' }),
    remove(698),
    put(700),
  ]);
  while (!subscriber.replica.revision) await subscriber.pull(changelog);
  expect(subscriber.replica.state).toEqual(subscriber.expected(changelog));
  expect(subscriber.replica.resets).toBe(1);
});

test('a slow subscriber gets one merged batch, or a reset once it exceeds the backlog', async () => {
  const { changelog, put } = await openWithContainers(1, 20);
  const subscriber = new Subscriber({ types: ['container-instance'] });
  await subscriber.pull(changelog);
  for (let pid = 1; pid <= 20; pid++) await put(0, { pid });
  await subscriber.pull(changelog);
  expect(subscriber.replica.changes.map(({ kind }) => kind)).toEqual(['ADDED', 'UPDATED']);

  for (let pid = 21; pid <= 41; pid++) await put(0, { pid });
  await subscriber.pull(changelog);
  expect(subscriber.replica.resets).toBe(2);
  expect(subscriber.replica.state).toEqual(subscriber.expected(changelog));
});

test('a subscriber with no matching changes gets a new revision before its last one leaves the backlog', async () => {
  const { changelog, put } = await openWithContainers(1, 20);
  const subscriber = new Subscriber({ types: ['container-network'] });
  await subscriber.pull(changelog);
  for (let pid = 1; pid <= 3; pid++) await put(0, { pid });
  await subscriber.pull(changelog);
  expect(subscriber.replica).toMatchObject({ revision: changelog.live.revisionAt(), changes: [] });
});

test('a subscriber can unsubscribe while it waits for a change', async () => {
  const { changelog } = await openWithContainers(1, 20);
  const subscription = await subscribeToChanges(changelog, null, changelog.live.revisionAt());
  await subscription.next();
  const waiting = subscription.next();
  await subscription.return!();
  expect(await waiting).toMatchObject({ done: true });
});
