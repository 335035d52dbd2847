// Keeps the tree of each mount and volume to what it should hold: its root, what was listed or registered in it,
// and the counterparts of the registered host paths that it shows.
import { isDeepStrictEqual } from 'node:util';
import { parentsOf } from '../derive/paths.js';
import {
  mountsOf,
  pathThrough,
  storageBehind,
  mountMappingOf,
  type MountMapping,
} from '../derive/mount-mappings.js';
import { containerOf } from '../graph/inherited-state.js';
import { dependentsOfType, descendantsOf } from '../graph/traversal.js';
import type { Draft } from '../changelog/draft.js';
import { removeOrMarkMissing } from '../changelog/resource-removal.js';
import { subjectOf, type RowChange } from '../model/log.js';
import { isA, isFsEntry, type FsEntry, type Mount, type Volume } from '../model/resource.js';
import { anchorsOf, isAnchor, ownerOf, putInMount, UNREAD } from './rows.js';

export function deriveMountTrees(draft: Draft, changes: readonly RowChange[]): void {
  const owners = changes.some(affectsAll)
    ? [...draft.ofType('container-volume'), ...draft.ofType('container-mount')]
    : changes.flatMap((change) => affectedBy(draft, change));
  const anchors = owners.length > 0 ? anchorsOf(draft) : [];
  for (const id of new Set(owners.map((owner) => owner.id))) {
    const owner = draft.get(id);
    if (isA(owner, 'container-mount') || isA(owner, 'container-volume')) reconcile(draft, owner, anchors);
  }
}

function affectsAll({ before, after }: RowChange): boolean {
  const movedHost =
    isA(before, 'container-runtime') &&
    isA(after, 'container-runtime') &&
    before.facts.host !== after.facts.host;
  return movedHost || isAnchor(before) !== isAnchor(after);
}

function affectedBy(draft: Draft, change: RowChange): (Mount | Volume)[] {
  const subject = subjectOf(change);
  // One mount may cover or uncover a part of another.
  if (isA(subject, 'container-mount')) return mountsOf(draft, containerOf(draft, subject));
  if (isA(subject, 'container-volume'))
    return [subject, ...dependentsOfType(draft, subject.id, 'container-mount')];
  const released =
    isFsEntry(subject) && change.before?.origin === 'registered' && change.after?.origin !== 'registered';
  return released ? [ownerOf(draft, subject) ?? []].flat() : [];
}

function reconcile(draft: Draft, owner: Mount | Volume, anchors: readonly FsEntry[]): void {
  const window = mountMappingOf(draft, owner);
  const rows = descendantsOf(draft, owner).filter(isFsEntry);
  if (!window) return rows.forEach(({ id }) => removeOrMarkMissing(draft, id));
  const wanted = wantedIn(window, rows, anchors);
  const needed = new Set(
    wanted.flatMap(({ type, path }) => [
      type + path,
      ...parentsOf(path).map((parent) => `fs-directory${parent}`),
    ]),
  );
  for (const { id, type, facts } of rows) if (!needed.has(type + facts.path)) removeOrMarkMissing(draft, id);
  // What a container that is cut off from its source holds cannot be read.
  const content = window.storage.coherence === 'independent' && window.isFile ? UNREAD : {};
  for (const { type, path } of wanted) putInMount(draft, window, type, path, content);
}

function wantedIn(
  window: MountMapping,
  rows: readonly FsEntry[],
  anchors: readonly FsEntry[],
): { type: FsEntry['type']; path: string }[] {
  const asked = rows.filter(({ facts, origin, missing }) => {
    // What was read from other storage says nothing of this.
    const storage = storageBehind(window, facts.path);
    const same = isDeepStrictEqual(storage, facts.storage);
    return same && !missing && (facts.listed || origin === 'registered');
  });
  const counterparts = anchors.flatMap(({ type, facts }) => {
    const path = window.storage.coherence === 'transparent' && pathThrough(window, facts.storage);
    return path ? [{ type, path }] : [];
  });
  const others = [...asked.map(({ type, facts }) => ({ type, path: facts.path })), ...counterparts];
  return [
    { type: window.isFile ? 'fs-file' : 'fs-directory', path: window.path },
    ...others.filter(({ path }) => path !== window.path),
  ];
}
