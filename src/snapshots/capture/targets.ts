// Resolves what a user names in a snapshot's input to boundaries.
import { boundariesOf } from '../../derive/boundaries.js';
import { atMostOne, findAnything, matchesNativeName } from '../../graph/refs.js';
import { PortolanError } from '../../model/errors.js';
import { asId } from '../../model/ids.js';
import { isA, type Container, type Resource } from '../../model/resource.js';
import { helperNameOf } from '../access/helpers.js';
import { volumeOf } from '../affected-resources.js';
import { findCurrentContainer, resourceOf } from '../container-configs.js';
import type { SnapshotContext } from '../context.js';
import type { ContainerConfig } from '../../engines/snapshot-driver.js';
import type { Snapshot } from '../records.js';
import { readManifest } from '../repository/read-manifest.js';

/** A container, volume or directory of that very name comes before a Compose project or pod, and that before the rest. */
export async function findTargets(context: SnapshotContext, ref: string): Promise<Resource[]> {
  const { graph } = context.changelog;
  const name = ref.trim();
  const isNamed = (each: Resource): boolean =>
    matchesNativeName(each, name) || each.name === `local/${name}` || each.id === asId(name);
  const isOwnName = graph.all().some((each) => isNamed(each) && boundariesOf(graph, each).length > 0);
  const members = isOwnName ? [] : await findMembers(context, name);
  if (members.length === 0) {
    const resource = findAnything(graph, ref);
    return [boundariesOf(graph, resource)[0] ?? resource];
  }
  const oneOfEach = new Map(members.map((each) => [`${each.runtimeId} ${each.facts.namespace}`, each]));
  atMostOne(graph, name, [...oneOfEach.values()], 'Name its containers by their ids.');
  return members;
}

/** The graph does not show the pod of a container that is also in a Compose project, so the engine is asked. */
async function findMembers(
  { changelog: { graph }, watchers }: SnapshotContext,
  name: string,
): Promise<Container[]> {
  const pods = new Map<string | null, string[] | null>();
  for (const { id } of graph.ofType('container-runtime').filter((each) => watchers.isConnected(each.id))) {
    const { restorer } = watchers.connectionTo(id).engine.snapshotDriver ?? {};
    if (restorer?.kind === 'rebuild') pods.set(id, await restorer.listPodMembers(name));
  }
  return graph
    .ofType('container-instance')
    .filter((each) => !each.missing && helperNameOf(each) === null)
    .filter(
      ({ runtimeId, facts }) =>
        pods.get(runtimeId)?.includes(facts.containerId ?? '') ?? facts.group === name,
    );
}

/** What stands for each of a snapshot's domains now, since a deploy replaces containers, and `down -v` volumes. */
export async function findCurrentBoundaries(
  context: SnapshotContext,
  snapshot: Snapshot,
): Promise<Resource[]> {
  const found = snapshot.domains.map(async (domain): Promise<Resource[]> => {
    let resource = context.changelog.graph.get(domain.boundaryId);
    // The plan derives the rows of read-only mounts again.
    if (domain.kind === 'none')
      return resource && !resource.missing && !isA(resource, 'container-mount') ? [resource] : [];
    if (domain.kind === 'volume') resource = volumeOf(context, domain);
    if (domain.kind === 'container' && (!resource || resource.missing)) {
      const { config } = await readManifest<ContainerConfig>(context, snapshot.id, domain);
      const current = await findCurrentContainer(context, domain, config);
      resource = current ? resourceOf(context, domain.runtimeId, current) : undefined;
    }
    if (resource) return [resource];
    throw new PortolanError('NOT_FOUND', `There is no ${domain.kind} ${JSON.stringify(domain.title)}.`);
  });
  return (await Promise.all(found)).flat();
}
