import type { StorageMount } from '../../engines/snapshot-driver.js';
import { badInput, PortolanError } from '../../model/errors.js';
import { parseId } from '../../model/ids.js';
import type { Workers } from '../access/workers.js';
import { SideReader, type Side } from '../diff/sides.js';
import { findInnermostMount } from '../locate.js';
import type { ContainerDomain, Snapshot, StorageDomain } from '../records.js';
import { lookUp } from '../trees/blobs.js';
import type { Bytes } from '../trees/entry.js';
import { formatPath, parsePath } from '../trees/paths.js';

const MAX_PATHS = 10_000;

export interface RestoreSelection {
  readonly boundaryId: string;
  readonly paths?: readonly string[] | null;
}

/** By boundary id, the paths to restore, or null for all of it. */
export type Selection = ReadonlyMap<string, readonly Bytes[] | null>;

/** Null for the whole snapshot. */
export function parseSelection(
  { domains }: Snapshot,
  only: readonly RestoreSelection[] | null | undefined,
): Selection | null {
  if (only == null) return null;
  if (only.length === 0) throw badInput('only', 'only is empty. Leave it out to restore everything.');
  if (only.reduce((sum, { paths }) => sum + (paths?.length ?? 1), 0) > MAX_PATHS)
    throw new PortolanError(
      'LIMIT_EXCEEDED',
      `only names more than ${MAX_PATHS} paths. Name their directories.`,
      { field: 'only' },
    );
  const selection = new Map<string, Bytes[] | null>();
  for (const { boundaryId, paths } of only) {
    const id = parseId(boundaryId, 'only');
    if (!domains.some((each) => each.boundaryId === id))
      throw new PortolanError('NOT_FOUND', `The snapshot has no domain ${id}.`, { field: 'only' });
    if (paths?.length === 0)
      throw badInput('only', 'paths is empty. Leave it out to restore the whole domain.');
    const [earlier = [], parsed] = [selection.get(id), paths?.map((path) => parseSelectedPath(path, 'only'))];
    selection.set(id, earlier && parsed && !parsed.includes('') ? [...earlier, ...parsed] : null);
  }
  return selection;
}

export function parseSelectedPath(text: string, field: string): Bytes {
  const names = parsePath(text)
    .split('/')
    .filter((name) => name !== '' && name !== '.');
  if (text === '' || names.includes('..') || text.includes('\0'))
    throw badInput(
      field,
      `${JSON.stringify(text)} is not a path inside the domain. Write it as a diff does.`,
    );
  return names.join('/');
}

/** Restoring the container's own files there would succeed, and bring nothing back. */
export function checkPathsNotMounted(
  domain: ContainerDomain,
  mounts: readonly StorageMount[],
  paths: readonly Bytes[],
): void {
  for (const path of paths) {
    const found = findInnermostMount(mounts, path);
    if (found)
      throw badInput(
        'only',
        `/${formatPath(path)} in ${domain.title} is mounted from ${found.mount.source}. \`Snapshot.locate\` tells what to select for it.`,
      );
  }
}

/** A path that is neither in the snapshot nor there now is probably misspelt. */
export async function checkPathsExist(
  workers: Workers,
  snapshot: Snapshot,
  domain: ContainerDomain | StorageDomain,
  paths: readonly Bytes[],
): Promise<void> {
  const findMissing = async ({ root }: Side, wanted: readonly Bytes[]): Promise<Bytes[]> => {
    const missing: Bytes[] = [];
    for (const path of wanted) if (!root || !(await lookUp(workers.blobs, root, path))) missing.push(path);
    return missing;
  };
  const reader = new SideReader(workers, new Set());
  const notSaved = await findMissing(await reader.readSaved(snapshot, domain), paths);
  if (notSaved.length === 0) return;
  const readPresent = await reader.openPresent(snapshot, domain);
  const [path] = await findMissing(await readPresent(), notSaved);
  if (path !== undefined)
    throw new PortolanError(
      'NOT_FOUND',
      `${formatPath(path)} is neither in the snapshot of ${domain.title} nor there now.`,
    );
}
