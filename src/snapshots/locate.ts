// Where a snapshot has a container's path. The container's own files hold nothing of what is mounted in it.
import { posix } from 'node:path';
import { relativeWithin } from '../derive/paths.js';
import { resolveLinks } from '../engines/files.js';
import type { ContainerConfig, StorageMount } from '../engines/snapshot-driver.js';
import { nullIfUnreadable, PortolanError } from '../model/errors.js';
import { snapshotDriverOf, type SnapshotContext } from './context.js';
import { isStorage, type ContainerDomain, type Domain, type Snapshot } from './records.js';
import { readManifest } from './repository/read-manifest.js';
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
  context: SnapshotContext,
  snapshot: Snapshot,
  domain: Domain,
  path: Bytes,
): Promise<[Location, ...Location[]]> {
  const own = { boundaryId: domain.boundaryId, path };
  if (domain.kind !== 'container' || path === '') return [own];
  const mounts = await readSavedMounts(context, snapshot, domain);
  const locate = (mount: StorageMount, rest: Bytes): Promise<Location | undefined> =>
    locateInMount(context, snapshot, domain, mount, rest);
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

export async function readSavedMounts(
  context: SnapshotContext,
  { id }: Snapshot,
  domain: ContainerDomain,
): Promise<StorageMount[]> {
  const { restorer } = snapshotDriverOf(context, domain.runtimeId);
  if (restorer.kind !== 'rebuild') return [];
  const { config, volumes } = await readManifest<ContainerConfig>(context, id, domain);
  return restorer.forker.listMounts(config, volumes);
}

async function locateInMount(
  { host }: SnapshotContext,
  { domains }: Snapshot,
  { runtimeId }: ContainerDomain,
  { type, source, subpath = '' }: StorageMount,
  rest: Bytes,
): Promise<Location | undefined> {
  const resolved = type === 'bind' && (await resolveLinks(host.files, source).catch(nullIfUnreadable))?.path;
  for (const domain of domains.filter(isStorage)) {
    const start =
      domain.kind === 'volume'
        ? type === 'volume' && domain.runtimeId === runtimeId && domain.title === source && subpath
        : type === 'bind' &&
          (relativeWithin(domain.place.path, resolved || source) ??
            relativeWithin(domain.place.path, source));
    if (typeof start === 'string')
      return { boundaryId: domain.boundaryId, path: posix.resolve('/', toBytes(start), rest).slice(1) };
  }
  return undefined;
}
