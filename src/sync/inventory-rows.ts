// Turns an engine's list of images, volumes or networks into changes of a draft.
import type { Collection, Engine } from '../engines/engine.js';
import { retainedOfType, dependentsOfType } from '../graph/traversal.js';
import type { Draft } from '../changelog/draft.js';
import { containsRegistration, removeOrMarkMissing, unlink } from '../changelog/resource-removal.js';
import { withholdCredentials } from '../model/credentials.js';
import type { FactsByType } from '../model/facts.js';
import { hasDigest, isImageOf } from '../model/image-refs.js';
import { containedIn } from '../model/link.js';
import { naturalKey, type Resource } from '../model/resource.js';
import { findByLocalName } from './container-rows.js';
import type { MountSourceResolver } from './mount-source-resolver.js';

export const COLLECTED_TYPES = {
  images: 'container-image',
  volumes: 'container-volume',
  networks: 'container-network',
} as const;
type CollectedType = (typeof COLLECTED_TYPES)[Collection];

export interface Item {
  readonly localName: string;
  readonly facts: FactsByType[CollectedType];
}

export async function listCollection(
  engine: Engine,
  resolver: MountSourceResolver,
  collection: Collection,
): Promise<Item[]> {
  if (collection === 'images')
    return (await engine.listImages()).map((facts) => ({ localName: facts.imageId, facts }));
  if (collection === 'networks')
    return (await engine.listNetworks()).map(({ key, facts }) => ({ localName: key, facts }));
  const volumes = await Promise.all(
    (await engine.listVolumes()).map((volume) => resolver.addVolumeHostFacts(volume)),
  );
  return volumes.map((facts) => ({ localName: facts.volumeName, facts }));
}

/** Makes the runtime's collection exactly `items`. True if something was added that containers may need a link to. */
export function replaceCollection(
  draft: Draft,
  runtimeId: string,
  collection: Collection,
  items: readonly Item[],
): boolean {
  const type = COLLECTED_TYPES[collection];
  const { moved, shared } = followRegistrations(draft, runtimeId, type, items);
  const known = draft.ofType(type).filter((each) => each.runtimeId === runtimeId && !each.missing);
  const gone = new Set(known.map(({ id }) => id));
  let added = moved;
  for (const { localName, facts: reading } of [...items, ...shared]) {
    const facts = { ...reading, labels: withholdCredentials(reading.labels) };
    const key = naturalKey(runtimeId, type, localName);
    const { id } = draft.upsert({ type, key, runtimeId, facts, edges: [containedIn(runtimeId)] });
    if (!gone.delete(id)) added = true;
  }
  for (const id of gone) removeOrMarkMissing(draft, id);
  if (moved && type === 'container-image') relinkImages(draft, runtimeId);
  return added;
}

/** A registered image follows its tag to a new build, and a registered network its name. */
function followRegistrations(
  draft: Draft,
  runtimeId: string,
  type: CollectedType,
  items: readonly Item[],
): { moved: boolean; shared: Item[] } {
  const retained =
    type === 'container-volume'
      ? []
      : retainedOfType(draft, type).filter((each) => each.runtimeId === runtimeId);
  const keyOf = (item: Item): string => naturalKey(runtimeId, type, item.localName);
  const moving = retained
    .map((resource) => ({ resource, matching: items.filter((item) => matchesRegistration(resource, item)) }))
    .filter(({ resource, matching }) => !matching.some((item) => keyOf(item) === resource.key));

  const shared: Item[] = [];
  for (const { resource } of moving) draft.revise<CollectedType>(resource, { key: resource.id });
  for (const {
    resource,
    matching: [item],
  } of moving) {
    if (!item) continue;
    const holder = draft.byKey(keyOf(item));
    // Two registered tags now name the same image. Both registrations must be preserved.
    const isShared = holder !== undefined && containsRegistration(draft, holder);
    const own = isShared ? { ...item, localName: resource.id } : item;
    if (isShared) shared.push(own);
    else if (holder) draft.remove(holder.id);
    draft.revise<CollectedType>(resource, { key: keyOf(own) });
  }
  const moved = moving.filter(({ resource }) => draft.get(resource.id)?.key !== resource.key);
  for (const { resource } of moved) unlink(draft, resource.id, draft.dependentsOf(resource.id));
  return { moved: moved.length > 0, shared };
}

function matchesRegistration(resource: Resource<CollectedType>, { facts }: Item): boolean {
  if ('networkName' in facts)
    return 'networkName' in resource.facts && resource.facts.networkName === facts.networkName;
  const { imageRef, digest } = resource.declared;
  return 'tags' in facts && isImageOf(facts, imageRef ?? '') && (!digest || hasDigest(facts, digest));
}

function relinkImages(draft: Draft, runtimeId: string): void {
  for (const container of dependentsOfType(draft, runtimeId, 'container-instance')) {
    const image = findByLocalName(draft, runtimeId, 'container-image', container.facts.imageId);
    if (!image || container.missing || container.edges.some((edge) => edge.peerId === image.id)) continue;
    draft.revise(container, { edges: container.edges.toSpliced(1, 0, containedIn(image.id)) });
  }
}
