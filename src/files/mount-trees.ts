// Reconciles the tree of each mount and volume: its root, the entries listed or registered in it,
// and the counterparts of the registered host paths that it exposes.
import { isDeepStrictEqual } from 'node:util';
import { parentsOf } from '../derive/paths.js';
import {
  mountsOf,
  mappedPathOf,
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
import { registeredHostPathsOf, isRegisteredHostPath, ownerOf, putInMount, UNREAD } from './rows.js';

export function deriveMountTrees(draft: Draft, changes: readonly RowChange[]): void {
  const owners = changes.some(affectsAll)
    ? [...draft.ofType('container-volume'), ...draft.ofType('container-mount')]
    : changes.flatMap((change) => affectedBy(draft, change));
  const registeredPaths = owners.length > 0 ? registeredHostPathsOf(draft) : [];
  for (const id of new Set(owners.map((owner) => owner.id))) {
    const owner = draft.get(id);
    if (isA(owner, 'container-mount') || isA(owner, 'container-volume'))
      reconcile(draft, owner, registeredPaths);
  }
}

function affectsAll({ before, after }: RowChange): boolean {
  const movedHost =
    isA(before, 'container-runtime') &&
    isA(after, 'container-runtime') &&
    before.facts.host !== after.facts.host;
  return movedHost || isRegisteredHostPath(before) !== isRegisteredHostPath(after);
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

function reconcile(draft: Draft, owner: Mount | Volume, registeredPaths: readonly FsEntry[]): void {
  const mapping = mountMappingOf(draft, owner);
  const rows = descendantsOf(draft, owner).filter(isFsEntry);
  if (!mapping) return rows.forEach(({ id }) => removeOrMarkMissing(draft, id));
  const wanted = wantedIn(mapping, rows, registeredPaths);
  const needed = new Set(
    wanted.flatMap(({ type, path }) => [
      type + path,
      ...parentsOf(path).map((parent) => `fs-directory${parent}`),
    ]),
  );
  for (const { id, type, facts } of rows) if (!needed.has(type + facts.path)) removeOrMarkMissing(draft, id);
  // Once the source is replaced, the file that the container still has cannot be read.
  const content = mapping.storage.coherence === 'independent' && mapping.isFile ? UNREAD : {};
  for (const { type, path } of wanted) putInMount(draft, mapping, type, path, content);
}

function wantedIn(
  mapping: MountMapping,
  rows: readonly FsEntry[],
  registeredPaths: readonly FsEntry[],
): { type: FsEntry['type']; path: string }[] {
  const requested = rows.filter(({ facts, origin, missing }) => {
    // A row that was read from different storage is stale.
    const storage = storageBehind(mapping, facts.path);
    const same = isDeepStrictEqual(storage, facts.storage);
    return same && !missing && (facts.listed || origin === 'registered');
  });
  const counterparts = registeredPaths.flatMap(({ type, facts }) => {
    const path = mapping.storage.coherence === 'transparent' && mappedPathOf(mapping, facts.storage);
    return path ? [{ type, path }] : [];
  });
  const others = [...requested.map(({ type, facts }) => ({ type, path: facts.path })), ...counterparts];
  return [
    { type: mapping.isFile ? 'fs-file' : 'fs-directory', path: mapping.path },
    ...others.filter(({ path }) => path !== mapping.path),
  ];
}
