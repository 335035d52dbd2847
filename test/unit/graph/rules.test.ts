// The expectations are written out, and not read from the type table, so that a mistake in the table fails a test.
import { describe, expect, test } from 'vitest';
import { Graph } from '../../../src/graph/graph.js';
import { checkRules } from '../../../src/graph/rules.js';
import { capabilitiesOf, strategyOf } from '../../../src/graph/inherited-state.js';
import { dependentsOfType } from '../../../src/graph/traversal.js';
import { Draft } from '../../../src/changelog/draft.js';
import { newId } from '../../../src/model/ids.js';
import { containedIn, memberOf, refersTo } from '../../../src/model/link.js';
import { RESOURCE_TYPES } from '../../../src/model/vocabulary.js';
import { reviseRuntime } from '../../../src/sync/runtime-rows.js';
import { addRuntime, mountAt, putContainer } from '../../support/rows.js';

/** A valid graph with one resource of each type. */
function sample() {
  const draft = new Draft(new Graph(), new Date().toISOString());
  const runtime = addRuntime(draft);
  const add = (type: any, parents: any[] = [], facts = {}): any =>
    draft.upsert({
      type,
      key: newId(),
      runtimeId: parents[0] ? runtime.id : null,
      facts: { path: '/x', host: null, storage: {}, ...facts } as any,
      edges: parents.map(({ id }) => containedIn(id)),
    });
  const details = {
    ports: [80],
    mounts: [mountAt('/rw', '/srv'), mountAt('/ro', '/srv', { readOnly: true })],
  };
  const container = putContainer(draft, runtime.id, 'web', details);
  for (const type of ['container-image', 'container-volume', 'container-network']) add(type, [runtime]);
  for (const type of ['executable', 'fs-directory', 'fs-file', 'directory', 'file', 'tool']) add(type);
  const of = (type: any): any => draft.ofType(type)[0];
  const check = () => checkRules(draft, draft.changes());
  const link = (resource: any, ...edges: any[]) => draft.revise(resource, { edges });
  return { draft, runtime, container, add, of, check, link };
}

const PARENTS = {
  'container-image': ['container-runtime'],
  'container-instance': ['container-runtime', 'container-image'],
  'container-mount': ['container-instance'],
  'container-volume': ['container-runtime'],
  'container-exec-env': ['container-instance'],
  'container-network': ['container-runtime'],
  'container-port': ['container-instance'],
  executable: ['container-exec-env', 'fs-directory'],
  'fs-directory': ['container-mount', 'container-volume', 'fs-directory'],
  'fs-file': ['container-mount', 'fs-directory'],
};

test.each(RESOURCE_TYPES)('%s takes the parents of its type and no others', (type) => {
  const accepted = RESOURCE_TYPES.filter((parentType) => {
    const { of, add, link, check } = sample();
    const parent = of(parentType);
    const child = type === parentType ? add(type) : of(type);
    link(child, ...child.edges.filter(({ peerId }) => peerId !== parent.id), containedIn(parent.id));
    try {
      check();
      return true;
    } catch (error: any) {
      if (error.code === 'CONFLICT') return false;
      throw error;
    }
  });
  expect(accepted.toSorted()).toEqual((PARENTS[type] ?? []).toSorted());
});

test.each(RESOURCE_TYPES.filter((type) => type.startsWith('container-') && type !== 'container-runtime'))(
  '%s cannot be without its parent',
  (type) => {
    const { of, link, check } = sample();
    link(of(type));
    expect(check).toThrow(/has 1 container-\S+ among its (parents|children), not 0/);
  },
);

test.each<[string, (s: ReturnType<typeof sample>) => unknown, RegExp]>([
  ['a second exec-env', (s) => s.add('container-exec-env', [s.container]), /has 1 container-exec-env/],
  ['a container without its exec-env', (s) => s.draft.remove(s.of('container-exec-env').id), /not 0/],
  ['two runtimes', (s) => s.add('container-volume', [s.runtime, addRuntime(s.draft)]), /not 2/],
  [
    'two roots in a volume',
    (s) => [1, 2].map(() => s.add('fs-directory', [s.of('container-volume')])),
    /0\.\.1 fs-directory/,
  ],
  [
    'a directory in a mount and a volume',
    (s) => s.add('fs-directory', [s.of('container-volume'), s.of('container-mount')]),
    /only one parent/,
  ],
  [
    'a cycle',
    (s) => s.link(s.of('fs-directory'), containedIn(s.add('fs-directory', [s.of('fs-directory')]).id)),
    /cannot contain itself/,
  ],
  ['a link to nothing', (s) => s.link(s.of('fs-file'), containedIn(newId())), /does not exist/],
  ['a reference of the wrong type', (s) => s.link(s.of('tool'), refersTo(s.container.id)), /REFERENCES/],
  [
    'a file under a virtual directory',
    (s) => s.link(s.of('fs-file'), memberOf(s.of('directory').id, 'transparent')),
    /EQUIVALENCE/,
  ],
  ['a blank name', (s) => s.draft.revise(s.container, { name: ' ' }), /blank/],
  ['a blank location', (s) => s.add('fs-file', [], { path: ' ' }), /blank/],
])('%s is refused', (_, breakRule, message) => {
  const graph = sample();
  graph.check();
  breakRule(graph);
  expect(graph.check).toThrow(message);
});

describe('capabilities', () => {
  const summarize = (draft: Draft, { id }) => {
    const resource = draft.get(id)!;
    const granted = Object.entries(capabilitiesOf(draft, resource)).filter(([, can]) => can);
    return `${strategyOf(draft, resource)} ${granted.map(([name]) => name[0].toUpperCase()).join('')}`;
  };

  test('of each type', () => {
    const { draft, of } = sample();
    expect(Object.fromEntries(RESOURCE_TYPES.map((type) => [type, summarize(draft, of(type))]))).toEqual({
      'container-runtime': 'none R',
      'container-image': 'none R',
      'container-instance': 'snapshot RWSC',
      'container-mount': 'snapshot RWSC',
      'container-volume': 'snapshot RWSC',
      'container-exec-env': 'snapshot RSC',
      'container-network': 'none R',
      'container-port': 'snapshot RSC',
      executable: 'none R',
      'fs-directory': 'none RW',
      'fs-file': 'none RW',
      directory: 'none R',
      file: 'none R',
      tool: 'none R',
    });
  });

  test('nothing behind a read-only mount is writable', () => {
    const { draft, container, add } = sample();
    const mount = dependentsOfType(draft, container.id, 'container-mount').find(
      ({ facts }) => facts.readOnly,
    );
    expect(summarize(draft, add('fs-file', [add('fs-directory', [mount])]))).toBe('snapshot RSC');
  });

  test.each([
    ['container-instance', 'none', 'container-port', 'none R'],
    ['container-instance', 'git_worktree', 'container-instance', 'none RW'],
    ['container-image', 'snapshot', 'container-image', 'none R'],
    ['fs-directory', 'copy_on_write', 'fs-directory', 'copy_on_write RWSC'],
  ] as const)(
    'overriding %s with %s leaves its %s with %s',
    (type, sandboxStrategyOverride, affected, expected) => {
      const { draft, of } = sample();
      draft.revise(of(type), { sandboxStrategyOverride });
      expect(summarize(draft, of(affected))).toBe(expected);
    },
  );

  test('a container of an unmanaged runtime cannot be snapshotted', () => {
    const { draft, runtime, container } = sample();
    reviseRuntime(draft, runtime.id, { connection: 'unmanaged' });
    expect(summarize(draft, container)).toBe('none RW');
  });
});
