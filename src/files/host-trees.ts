// Reconciles each host's rows: the registered paths, the directories of executables and, below a registered
// directory, the listed entries and the host counterparts of containers' rows.
import { posix } from 'node:path';
import { isWithin } from '../derive/paths.js';
import { isOnHost } from '../derive/mount-mappings.js';
import { placeTerm } from '../graph/index-terms.js';
import { dependentsOfType, linkedResourceOfType } from '../graph/traversal.js';
import type { Draft } from '../changelog/draft.js';
import { unlink } from '../changelog/resource-removal.js';
import type { Place } from '../model/facts.js';
import { subjectOf, type RowChange } from '../model/log.js';
import { isFsEntry, type FsEntry } from '../model/resource.js';
import {
  registeredDirectoryAbove,
  findEntry,
  isRegisteredHostPath,
  putOnHost,
  type EntryType,
} from './rows.js';

export function deriveHostTrees(draft: Draft, changes: readonly RowChange[]): void {
  for (const change of changes) {
    const subject = subjectOf(change);
    const directory =
      subject.type === 'executable' && !change.after && linkedResourceOfType(draft, subject, 'fs-directory');
    if (directory) reconcile(draft, directory.type, directory.facts.storage);
    if (!isFsEntry(subject)) continue;
    const { storage } = subject.facts;
    if (subject.runtimeId !== null) {
      for (const row of [change.before, change.after].filter(isFsEntry))
        reconcile(draft, row.type, row.facts.storage);
    } else if (isRegisteredHostPath(change.before) !== isRegisteredHostPath(change.after)) {
      for (const row of rowsWithin(draft, storage)) reconcile(draft, row.type, row.facts.storage);
      reconcileParent(draft, storage);
    } else if (!change.after) reconcileParent(draft, storage);
  }
}

/** Deepest first, so that a directory is reconciled after its entries. */
function rowsWithin(draft: Draft, { space, path }: Place): FsEntry[] {
  return [...draft.ofType('fs-directory'), ...draft.ofType('fs-file')]
    .filter(({ facts }) => facts.storage.space === space && isWithin(path, facts.storage.path))
    .toSorted((a, b) => b.facts.storage.path.length - a.facts.storage.path.length);
}

function reconcile(draft: Draft, type: EntryType, place: Place): void {
  if (!isOnHost(place)) return;
  const known = findEntry(draft, place.space, type, place.path);
  const registeredParent = registeredDirectoryAbove(draft, place.space, place.path);
  if (known?.missing && known.origin === 'registered') return;
  const host = (registeredParent ?? known)?.facts.host;
  const isOnPath = known && dependentsOfType(draft, known.id, 'executable').length > 0;
  if (
    host &&
    (isRegisteredHostPath(known) || isOnPath || (registeredParent && isNeeded(draft, type, place, known)))
  ) {
    putOnHost(draft, host, type, place.path);
  } else if (known) {
    // Its entries are reconciled one by one: some may lead to a registered path.
    unlink(draft, known.id, draft.dependentsOf(known.id));
    draft.remove(known.id);
    reconcileParent(draft, place);
  }
}

function reconcileParent(draft: Draft, { space, path }: Place): void {
  if (registeredDirectoryAbove(draft, space, path))
    reconcile(draft, 'fs-directory', { space, path: posix.dirname(path) });
}

function isNeeded(draft: Draft, type: EntryType, place: Place, known: FsEntry | undefined): boolean {
  if (known && (known.facts.listed || draft.dependentsOf(known.id).length > 0)) return true;
  // Of any two rows at a place, one is not the host's.
  const members = draft.indexed(placeTerm(type, place), 2).filter(isFsEntry);
  return members.some(({ runtimeId, facts }) => runtimeId !== null && !facts.storage.absent);
}
