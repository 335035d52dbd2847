import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FILE_DERIVERS } from '../../../src/files/derivers.js';
import { findEntry, putOnHost } from '../../../src/files/rows.js';
import { Graph } from '../../../src/graph/graph.js';
import { containerOf } from '../../../src/graph/inherited-state.js';
import { planWrites, type Edit } from '../../../src/changelog/plan-log-entries.js';
import { displayNameOf } from '../../../src/model/presentation.js';
import { updateRegistration, unregister } from '../../../src/registry/registration.js';
import { replaceCollection } from '../../../src/sync/inventory-rows.js';
import { upsertOrRemoveContainer } from '../../../src/sync/container-rows.js';
import { hostPath, mounts, storageInModel, VOLUMES } from '../../support/mount-model.js';
import { addRuntime, putContainer } from '../../support/rows.js';

class TestGraph {
  readonly graph = new Graph();
  readonly runtimeId = this.write((draft) => addRuntime(draft).id);

  constructor() {
    this.write((draft) => replaceCollection(draft, this.runtimeId, 'volumes', VOLUMES));
  }

  write<T>(edit: Edit<T>): T {
    const { entries, outcomes } = planWrites(this.graph, [{ edit }], {
      head: 0,
      now: '',
      derivers: FILE_DERIVERS,
    });
    if (outcomes[0].status === 'rejected') throw outcomes[0].reason;
    for (const { before, after } of entries as any[]) {
      if (after) this.graph.set(after);
      else this.graph.delete(before.id);
    }
    return outcomes[0].value as T;
  }

  setContainer(name: string, all: unknown[] | null) {
    this.write((draft) =>
      all
        ? putContainer(draft, this.runtimeId, name, { mounts: all })
        : upsertOrRemoveContainer(draft, this.runtimeId, name, null),
    );
  }

  setRegistered(path: string, registered: boolean) {
    this.write((draft) => {
      const known = findEntry(draft, 'host:here', 'fs-directory', path);
      if (registered) updateRegistration(draft, putOnHost(draft, 'here', 'fs-directory', path), {});
      else if (known) unregister(draft, known);
    });
  }

  /** Each directory with its parents, and no id. */
  get shape() {
    const format = (each) =>
      `${each.type} ${containerOf(this.graph, each)?.facts.containerName ?? !each.runtimeId} ${displayNameOf(each)}`;
    return [...this.graph.ofType('fs-directory'), ...this.graph.ofType('directory')]
      .map((each) =>
        [each, ...each.edges.map(({ peerId }) => this.graph.get(peerId))].map(format).join(' < '),
      )
      .toSorted();
  }
}

const step = fc.oneof(
  fc.record({ name: fc.constantFrom('one', 'two'), all: fc.option(mounts) }),
  fc.record({ path: hostPath, registered: fc.boolean() }),
);

test('directories and their links depend on the final state, and not on the order of writes', () => {
  const property = fc.property(fc.array(step, { minLength: 4, maxLength: 16 }), (steps) => {
    const [incremental, fresh] = [new TestGraph(), new TestGraph()];
    const [containers, registered] = [new Map<string, any>(), new Map<string, boolean>()];
    for (const each of steps) {
      if ('name' in each)
        incremental.setContainer(each.name, containers.set(each.name, each.all).get(each.name));
      else incremental.setRegistered(each.path, registered.set(each.path, each.registered).get(each.path)!);
    }
    const anchors = [...registered.keys()].filter((path) => registered.get(path));
    for (const path of anchors.toSorted()) fresh.setRegistered(path, true);
    for (const [name, all] of containers) fresh.setContainer(name, all);
    expect(incremental.shape).toEqual(fresh.shape);

    for (const row of incremental.graph
      .ofType('fs-directory')
      .filter((each) => containerOf(incremental.graph, each))) {
      const { place } = storageInModel(
        containers.get(containerOf(incremental.graph, row)!.facts.containerName),
        'here',
        row.facts.path,
      )!;
      const isRegistered = anchors.some((path) => `${place}/`.startsWith(`here ${path}/`.replace('//', '/')));
      const virtual = row.edges.find(({ kind }) => kind === 'equivalence');
      const onHost = incremental.graph
        .dependentsOf(virtual?.peerId ?? '')
        .filter(({ runtimeId }) => !runtimeId);
      expect(onHost.map((each) => `here ${displayNameOf(each)}`)).toEqual(isRegistered ? [place] : []);
    }
    for (const { id } of incremental.graph.ofType('directory'))
      expect(incremental.graph.dependentsOf(id).length).toBeGreaterThan(1);
  });
  fc.assert(property, { seed: 2026, numRuns: 400 });
});
