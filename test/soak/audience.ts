// The subscribers of one run, and what each of them should end up with.
import { expect } from 'vitest';
import type { Client, Transport } from '../support/client.js';
import { CHANGES, Replica, stateOf } from '../support/replica.js';
import { Follower } from './follower.js';

/** A label that is selected many times over, so that a stalled subscriber's socket really fills. */
export const BALLAST = { ballast: '.'.repeat(8000) };
const aliases = Array.from({ length: 40 }, (_, n) => `b${n}: label(key: "ballast")`).join(' ');
const HEAVY = CHANGES.replace('gone', `gone heavy: resource { ... on ContainerInstance { ${aliases} } }`);

const EVENT = 'revision action containerId';
const EVENTS = `subscription ($after: Revision) { containerEvents(after: $after) { ${EVENT} } }`;

const VIEWS: [Transport, string, object?][] = [
  ['WebSocket', CHANGES],
  // Its twin, with which it shares batches for as long as both keep up.
  ['SSE', CHANGES],
  ['WebSocket', HEAVY, { types: ['CONTAINER_INSTANCE'] }],
  ['SSE', HEAVY, { labels: ['tier=0'], states: ['RUNNING'] }],
  ['WebSocket', CHANGES, { presence: ['PRESENT'], search: 'c1' }],
];
export const FOLLOWER_COUNT = VIEWS.length + 1;

export async function gatherAudience(client: () => Client) {
  const url = () => client().url;
  const replicas = VIEWS.map(([, , filter]) => new Replica(filter));
  const followers = VIEWS.map(([transport, query, filter], index) => {
    const replica = replicas[index];
    const payload = () => ({ query, variables: { filter, after: replica.revision } });
    return new Follower(transport, { url, payload, take: (batch) => replica.apply(batch) });
  });

  const { revision: start } = await client().query('{ revision }');
  const events: any[] = [];
  const payload = () => ({ query: EVENTS, variables: { after: events.at(-1)?.revision ?? start } });
  followers.push(new Follower('WebSocket', { url, payload, take: (event) => events.push(event) }));

  return {
    followers,
    replicas,
    async expectInStep() {
      expect(followers.flatMap(({ errors }) => errors)).toEqual([]);
      for (const { state, filter } of replicas) expect(state).toEqual(await stateOf(client(), filter));
      const query = `{ containerEvents(first: ${events.length + 1}) { nodes { ${EVENT} } } }`;
      const logged = (await client().query(query)).containerEvents.nodes;
      expect(events).toEqual(logged.filter(({ revision }) => revision > start).toReversed());
    },
  };
}
