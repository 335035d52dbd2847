// Turns the reading of a container into changes of a draft.
import type { AttachmentReading, Collection, ContainerReading } from '../engines/engine.js';
import type { GraphReader } from '../graph/graph.js';
import { dependentsBy, dependentsOfType } from '../graph/traversal.js';
import type { Draft } from '../changelog/draft.js';
import { removeOrMarkMissing } from '../changelog/resource-removal.js';
import { isRestartLooping, wasKnownAsStop } from '../model/container-problems.js';
import { withholdCredentials } from '../model/credentials.js';
import type { FactsByType, MountFacts, PortFacts } from '../model/facts.js';
import { containedIn, refersTo } from '../model/link.js';
import { isA, naturalKey, type Container, type Resource } from '../model/resource.js';
import type { ResourceType } from '../model/vocabulary.js';
import { reassignResource, reattachContainer } from './container-replacement.js';

/** The owner's resource with this type and local name, unless it is MISSING. */
export function findByLocalName<T extends ResourceType>(
  graph: GraphReader,
  ownerId: string,
  type: T,
  localName: string | null,
): Resource<T> | undefined {
  const resource = localName === null ? undefined : graph.byKey(naturalKey(ownerId, type, localName));
  return isA(resource, type) && !resource.missing ? resource : undefined;
}

/** Writes the container with all its parts, or removes it where `reading` is null. */
export function upsertOrRemoveContainer(
  draft: Draft,
  runtimeId: string,
  containerId: string,
  reading: ContainerReading | null,
  replacedResourceId?: string,
): Container | undefined {
  if (!reading) {
    const known = findByLocalName(draft, runtimeId, 'container-instance', containerId);
    if (known) removeOrMarkMissing(draft, known.id);
    return undefined;
  }
  if (replacedResourceId) reassignResource(draft, replacedResourceId, runtimeId, containerId);
  else reattachContainer(draft, runtimeId, reading.facts);

  const image = findByLocalName(draft, runtimeId, 'container-image', reading.facts.imageId);
  const networkAttachments = reading.attachments.map((attachment) => {
    const { networkName, addresses, aliases } = attachment;
    return {
      networkName,
      networkId: networkOf(draft, runtimeId, attachment)?.id ?? null,
      addresses,
      aliases,
    };
  });
  const networkIds = new Set(networkAttachments.flatMap(({ networkId }) => networkId ?? []));
  const before = findByLocalName(draft, runtimeId, 'container-instance', containerId);
  const { oomKilled, ...facts } = reading.facts;
  const container = draft.upsert(
    {
      type: 'container-instance',
      key: naturalKey(runtimeId, 'container-instance', containerId),
      runtimeId,
      facts: {
        ...facts,
        ...(oomKilled && !wasKnownAsStop(before?.facts, facts) && { oomKilled }),
        labels: withholdCredentials(reading.facts.labels),
        networkAttachments,
        ...(isRestartLooping(before?.facts, reading.facts, draft.now) && { isRestartLooping: true }),
      },
      edges: [
        containedIn(runtimeId),
        ...(image ? [containedIn(image.id)] : []),
        ...[...networkIds].map(refersTo),
      ],
    },
    replacedResourceId,
  );

  const gone = new Set(dependentsBy(draft, container.id, 'contains').map((part) => part.id));
  const upsertPart = <T extends ResourceType>(
    type: T,
    localName: string,
    facts: FactsByType[T],
    usedId?: string,
  ) => {
    const edges = [containedIn(container.id), ...(usedId ? [refersTo(usedId)] : [])];
    gone.delete(
      draft.upsert({ type, key: naturalKey(container.id, type, localName), runtimeId, facts, edges }).id,
    );
  };

  // The platform is the image's, and does not change when the image is deleted.
  const platform = image?.facts ?? findByLocalName(draft, container.id, 'container-exec-env', '')?.facts;
  const { os, architecture } = reading.execEnv;
  upsertPart('container-exec-env', '', {
    ...reading.execEnv,
    os: os ?? platform?.os ?? null,
    architecture: architecture ?? platform?.architecture ?? null,
  });
  for (const mount of reading.mounts) {
    upsertPart('container-mount', mount.target, mount, volumeOf(draft, runtimeId, mount)?.id);
  }
  for (const [localName, port] of namePorts(reading.ports)) upsertPart('container-port', localName, port);
  for (const id of gone) removeOrMarkMissing(draft, id);
  return container;
}

/** The collections that lack something which this container uses. */
export function incompleteCollections(
  graph: GraphReader,
  runtimeId: string,
  reading: ContainerReading,
): Collection[] {
  const { facts, mounts, attachments } = reading;
  const lacking: Record<Collection, boolean> = {
    images: facts.imageId !== null && !findByLocalName(graph, runtimeId, 'container-image', facts.imageId),
    volumes: mounts.some((mount) => mount.mountType === 'volume' && !volumeOf(graph, runtimeId, mount)),
    networks: attachments.some((attachment) => !networkOf(graph, runtimeId, attachment)),
  };
  return (Object.keys(lacking) as Collection[]).filter((collection) => lacking[collection]);
}

/** The containers with no link to something that they use, although the graph has it by now. */
export function containersToRelink(graph: GraphReader, runtimeId: string): Container[] {
  const lacksLink = (owner: Resource, target: Resource | undefined): boolean =>
    target !== undefined && !owner.edges.some((edge) => edge.peerId === target.id);
  return dependentsOfType(graph, runtimeId, 'container-instance').filter(
    (container) =>
      lacksLink(container, findByLocalName(graph, runtimeId, 'container-image', container.facts.imageId)) ||
      container.facts.networkAttachments.some(
        ({ networkId, networkName }) =>
          !container.edges.some((edge) => edge.peerId === networkId) &&
          networkOf(graph, runtimeId, { networkKey: null, networkName }),
      ) ||
      dependentsOfType(graph, container.id, 'container-mount').some((mount) =>
        lacksLink(mount, volumeOf(graph, runtimeId, mount.facts)),
      ),
  );
}

function volumeOf(
  graph: GraphReader,
  runtimeId: string,
  { mountType, source }: MountFacts,
): Resource | undefined {
  return mountType === 'volume' ? findByLocalName(graph, runtimeId, 'container-volume', source) : undefined;
}

function networkOf(
  graph: GraphReader,
  runtimeId: string,
  { networkKey, networkName }: Pick<AttachmentReading, 'networkKey' | 'networkName'>,
): Resource | undefined {
  return (
    findByLocalName(graph, runtimeId, 'container-network', networkKey) ??
    graph
      .ofType('container-network')
      .find(
        (network) =>
          !network.missing && network.runtimeId === runtimeId && network.facts.networkName === networkName,
      )
  );
}

/** Keys each port by protocol, container port and host IP.
 * Not by host port: the engine may choose another at each start, and the mapping is still the same one. */
function namePorts(ports: readonly PortFacts[]): [string, PortFacts][] {
  const counts = new Map<string, number>();
  return ports.map((port) => {
    const name = `${port.protocol}/${port.containerPort}/${port.hostIp}`;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return [`${name}/${count}`, port];
  });
}
