// The subscribers of one run, and the state that each of them should end up with.
import { expect } from 'vitest';
import type { Client, Transport } from '../support/client.js';
import { CHANGES, Replica, readGraphState } from '../support/replica.js';
import { ResumingSubscriber } from './resuming-subscriber.js';

/** A label that is selected many times over, so that a stalled subscriber's socket really fills. */
export const LARGE_LABEL = { ballast: '.'.repeat(8000) };
const aliases = Array.from({ length: 40 }, (_, n) => `b${n}: label(key: "ballast")`).join(' ');
const HEAVY = CHANGES.replace('gone', `gone heavy: resource { ... on ContainerInstance { ${aliases} } }`);

const EVENT = 'revision action containerId';
const EVENTS = `subscription ($after: Revision) { containerEvents(after: $after) { ${EVENT} } }`;

const VIEWS: [Transport, string, object?][] = [
  ['WebSocket', CHANGES],
  // The same subscription as the first, so that they share batches while both keep up.
  ['SSE', CHANGES],
  ['WebSocket', HEAVY, { types: ['CONTAINER_INSTANCE'] }],
  ['SSE', HEAVY, { labels: ['tier=0'], states: ['RUNNING'] }],
  ['WebSocket', CHANGES, { presence: ['PRESENT'], search: 'c1' }],
];
export const SUBSCRIBER_COUNT = VIEWS.length + 1;

export async function startSubscribers(client: () => Client) {
  const url = () => client().url;
  const replicas = VIEWS.map(([, , filter]) => new Replica(filter));
  const subscribers = VIEWS.map(([transport, query, filter], index) => {
    const replica = replicas[index];
    const payload = () => ({ query, variables: { filter, after: replica.revision } });
    return new ResumingSubscriber(transport, { url, payload, onItem: (batch) => replica.apply(batch) });
  });

  const { revision: start } = await client().query('{ revision }');
  const events: any[] = [];
  const payload = () => ({ query: EVENTS, variables: { after: events.at(-1)?.revision ?? start } });
  subscribers.push(
    new ResumingSubscriber('WebSocket', { url, payload, onItem: (event) => events.push(event) }),
  );

  return {
    subscribers,
    replicas,
    async expectInSync() {
      expect(subscribers.flatMap(({ errors }) => errors)).toEqual([]);
      for (const { state, filter } of replicas) expect(state).toEqual(await readGraphState(client(), filter));
      const query = `{ containerEvents(first: ${events.length + 1}) { nodes { ${EVENT} } } }`;
      const logged = (await client().query(query)).containerEvents.nodes;
      expect(events).toEqual(logged.filter(({ revision }) => revision > start).toReversed());
    },
  };
}
