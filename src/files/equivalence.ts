// Gives the rows at one place a virtual parent, for as long as there are two or more.
import { isDeepStrictEqual } from 'node:util';
import { isOnHost } from '../derive/mount-mappings.js';
import { isLinkable, placeTerm } from '../graph/index-terms.js';
import type { Draft } from '../changelog/draft.js';
import type { Content } from '../model/facts.js';
import { memberOf } from '../model/link.js';
import type { RowChange } from '../model/log.js';
import { isA, isFsEntry, naturalKey, type File, type FsEntry, type Resource } from '../model/resource.js';
import type { Coherence, ResourceType } from '../model/vocabulary.js';

const VIRTUAL_TYPES = { 'fs-directory': 'directory', 'fs-file': 'file' } as const;

export function deriveEquivalence(draft: Draft, changes: readonly RowChange[]): void {
  for (const { before, after } of changes) {
    if (isFsEntry(after)) linkToVirtualParent(draft, after);
    if (isFsEntry(before)) removeUnneededParent(draft, before);
  }
  for (const { before, after } of changes) {
    if (isA(after, 'fs-file') && !after.missing)
      shareContent(draft, isA(before, 'fs-file') ? before : null, after);
  }
}

/** Makes `virtual` the member's only virtual parent, or leaves it with none. */
export function setVirtualParent(
  draft: Draft,
  { id }: Resource,
  virtual: Resource | undefined,
  coherence: Coherence,
): void {
  const member = draft.get(id);
  if (!member) return;
  const others = member.edges.filter(({ kind }) => kind !== 'equivalence');
  draft.revise<ResourceType>(member, {
    edges: virtual ? [...others, memberOf(virtual.id, coherence)] : others,
  });
}

function keyOf({ type, facts: { storage } }: FsEntry): string {
  return naturalKey(storage.space, VIRTUAL_TYPES[type], storage.path);
}

function membersAt(draft: Draft, { type, facts }: FsEntry, limit?: number): FsEntry[] {
  return draft.indexed(placeTerm(type, facts.storage), limit).filter(isFsEntry);
}

function linkToVirtualParent(draft: Draft, entry: FsEntry): void {
  const link = (member: FsEntry, virtual: Resource | undefined): void =>
    setVirtualParent(draft, member, virtual, member.facts.storage.coherence);
  const existing = isLinkable(entry) ? draft.byKey(keyOf(entry)) : undefined;
  if (existing || !isLinkable(entry) || membersAt(draft, entry, 2).length < 2) return link(entry, existing);

  const { storage } = entry.facts;
  const volume = isOnHost(storage) ? undefined : draft.get(storage.space);
  const label = isA(volume, 'container-volume') ? `${volume.facts.volumeName}:${storage.path}` : storage.path;
  const virtual = draft.upsert({
    type: VIRTUAL_TYPES[entry.type],
    key: keyOf(entry),
    runtimeId: null,
    facts: { label },
    edges: [],
  });
  for (const member of membersAt(draft, entry)) link(member, virtual);
}

function removeUnneededParent(draft: Draft, former: FsEntry): void {
  const virtual = draft.byKey(keyOf(former));
  if (virtual && membersAt(draft, former, 2).length < 2) draft.remove(virtual.id);
}

/** Content that was read through one path applies to every path of the same file. */
function shareContent(draft: Draft, before: File | null, after: File): void {
  const contentOf = ({ facts: { sizeBytes, contentHash, stamp } }: File): Content => ({
    sizeBytes,
    contentHash,
    stamp,
  });
  const isLive = (file: FsEntry): file is File => file.facts.storage.coherence === 'transparent';
  if (!isLive(after) || (before && isDeepStrictEqual(contentOf(before), contentOf(after)))) return;

  const wasRead = before !== null || after.facts.sizeBytes !== null;
  const members = membersAt(draft, after, wasRead ? Infinity : 2).filter(isLive);
  const source = wasRead ? after : members.find(({ facts }) => facts.sizeBytes !== null);
  if (source)
    for (const member of members) draft.revise(member, { facts: { ...member.facts, ...contentOf(source) } });
}
