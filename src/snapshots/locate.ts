// Where a snapshot has a container's path. The container's own files hold nothing of what is mounted in it.
import { posix } from 'node:path';
import { relativeWithin } from '../derive/paths.js';
import type { StorageMount } from '../engines/snapshot-driver.js';
import { PortolanError } from '../model/errors.js';
import type { Workers } from './access/workers.js';
import type { Domain, Snapshot } from './records.js';
import { readManifest } from './repository/read-manifest.js';
import { findSavedSource, savedMountsOf } from './saved-mounts.js';
import type { Bytes } from './trees/entry.js';
import { formatPath, toBytes } from './trees/paths.js';

export interface Location {
  readonly boundaryId: string;
  /** Empty for the whole domain. */
  readonly path: Bytes;
}

const targetOf = ({ target }: StorageMount): Bytes => toBytes(posix.resolve('/', target));

/** The domain that has the path comes first, and then what is kept of the mounts below it. */
export async function locatePath(
  workers: Workers,
  snapshot: Snapshot,
  domain: Domain,
  path: Bytes,
): Promise<[Location, ...Location[]]> {
  const own = { boundaryId: domain.boundaryId, path };
  if (domain.kind !== 'container' || path === '') return [own];
  const [{ context }, { runtimeId }] = [workers, domain];
  const mounts = savedMountsOf(context, runtimeId, await readManifest(context, snapshot.id, domain));
  const locate = async (mount: StorageMount, rest: Bytes): Promise<Location | undefined> => {
    const source = await locateSource(workers, snapshot, runtimeId, mount);
    return source && { ...source, path: posix.resolve('/', source.path, rest).slice(1) };
  };
  const below = await Promise.all(
    mounts.filter((mount) => relativeWithin(`/${path}`, targetOf(mount))).map((mount) => locate(mount, '')),
  );
  const innermost = findInnermostMount(mounts, path);
  const first = innermost ? await locate(innermost.mount, innermost.rest) : own;
  if (first) return [first, ...below.filter((each) => each !== undefined)];
  throw new PortolanError(
    'NOT_FOUND',
    `/${formatPath(path)} in ${domain.title} is mounted from ${innermost?.mount.source}, which was not kept.`,
  );
}

/** With the path relative to that mount. */
export function findInnermostMount(
  mounts: readonly StorageMount[],
  path: Bytes,
): { mount: StorageMount; rest: Bytes } | undefined {
  return mounts
    .flatMap((mount) => {
      const rest = relativeWithin(targetOf(mount), `/${path}`);
      return rest === null ? [] : { mount, rest };
    })
    .toSorted((a, b) => a.rest.length - b.rest.length)[0];
}

async function locateSource(
  workers: Workers,
  { id, domains }: Snapshot,
  runtimeId: string,
  { type, source, subpath = '' }: StorageMount,
): Promise<Location | undefined> {
  if (type === 'bind') {
    const found = await findSavedSource(
      workers,
      domains.map((domain) => ({ domain })),
      source,
      async ({ domain }) => (await readManifest(workers.context, id, domain)).tree,
    );
    return found && { boundaryId: found.storage.domain.boundaryId, path: toBytes(found.path) };
  }
  const volume = domains.find(
    (each) => each.kind === 'volume' && each.runtimeId === runtimeId && each.title === source,
  );
  return volume && { boundaryId: volume.boundaryId, path: toBytes(subpath) };
}
