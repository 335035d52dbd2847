// The containers that a sandbox stands for now.
import type { GraphReader } from '../graph/graph.js';
import { dependentsOfType } from '../graph/traversal.js';
import { FORK_LABEL, forkSuffixOf } from '../model/forks.js';
import { isA, labelValue, type Container } from '../model/resource.js';
import type { Catalog } from './catalog.js';
import { isContainer, type Sandbox } from './records.js';

/** Those of its base, or the ones that have taken their names. Any container can claim a fork's label, so that alone does not count. */
export function containersOfSandbox(graph: GraphReader, catalog: Catalog, sandbox: Sandbox): Container[] {
  const { id, state, baseId, fork } = sandbox;
  const presentOn = (runtimeId: string): Container[] =>
    dependentsOfType(graph, runtimeId, 'container-instance').filter(({ missing }) => !missing);
  if (state === 'discarded') return [];
  const base = catalog.get('snapshot', baseId);
  // A fork's containers outlive its base.
  if (!base && fork)
    return presentOn(fork.runtimeId).filter(
      ({ facts }) =>
        labelValue(facts.labels, FORK_LABEL) === id && facts.containerName.endsWith(forkSuffixOf(id)),
    );
  const found = (base?.domains ?? []).filter(isContainer).flatMap(({ boundaryId, runtimeId, title }) => {
    const own = graph.get(boundaryId);
    if (isA(own, 'container-instance') && !own.missing) return [own];
    return presentOn(runtimeId).filter(({ facts }) => facts.containerName === title);
  });
  return [...new Set(found)];
}
