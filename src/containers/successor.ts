import type { Changelog } from '../changelog/changelog.js';
import { dependentsOfType } from '../graph/traversal.js';
import { COMPOSE_IDENTITY, serviceOf } from '../model/compose.js';
import { subjectOf } from '../model/log.js';
import { isA, labelValue, type Container } from '../model/resource.js';

/** The container that has another's place in its Compose project, or else its name. The other may be gone. */
export async function findSuccessor({ graph, store }: Changelog, id: string): Promise<Container | undefined> {
  const [lastChange] = await store.readLog({ kind: 'change', resourceId: id }, { order: 'desc', limit: 1 });
  const former = graph.get(id) ?? (lastChange && subjectOf(lastChange));
  if (!isA(former, 'container-instance') || (graph.get(id) && !former.missing)) return undefined;

  const { labels, containerName, namespace, group } = former.facts;
  const candidates = dependentsOfType(graph, former.runtimeId ?? '', 'container-instance').filter(
    ({ missing, facts }) => !missing && facts.namespace === namespace,
  );
  const hasItsPlace = ({ facts }: Container): boolean =>
    serviceOf(labels) !== null &&
    [...COMPOSE_IDENTITY, 'com.docker.compose.oneoff'].every(
      (key) => labelValue(labels, key) === labelValue(facts.labels, key),
    );
  const hasItsName = ({ facts }: Container): boolean =>
    facts.containerName === containerName && (namespace === null || facts.group === group);
  return candidates.findLast(hasItsPlace) ?? candidates.findLast(hasItsName);
}
