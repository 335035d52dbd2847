// Where a snapshot has a container's path. The container's own files hold nothing of what is mounted in it.
import { posix } from 'node:path';
import { relativeWithin } from '../derive/paths.js';
import { resolveLinks } from '../engines/files.js';
import type { ContainerConfig, StorageMount } from '../engines/snapshot-driver.js';
import { nullIfUnreadable, PortolanError } from '../model/errors.js';
import type { Workers } from './access/workers.js';
import { snapshotDriverOf, type SnapshotContext } from './context.js';
import type { ContainerDomain, Domain, Snapshot } from './records.js';
import { readManifest } from './repository/read-manifest.js';
import { lookUp } from './trees/blobs.js';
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
  const mounts = await readSavedMounts(workers.context, snapshot, domain);
  const locate = (mount: StorageMount, rest: Bytes): Promise<Location | undefined> =>
    locateInMount(workers, snapshot, domain, mount, rest);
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
  workers: Workers,
  snapshot: Snapshot,
  { runtimeId }: ContainerDomain,
  { type, source, subpath = '' }: StorageMount,
  rest: Bytes,
): Promise<Location | undefined> {
  const volume = snapshot.domains.find(
    (each) => each.kind === 'volume' && each.runtimeId === runtimeId && each.title === source,
  );
  const start =
    type === 'bind'
      ? await locateHostPath(workers, snapshot, source)
      : volume && { boundaryId: volume.boundaryId, path: toBytes(subpath) };
  return start && { ...start, path: posix.resolve('/', start.path, rest).slice(1) };
}

/** The snapshot decides first, since a link may have taken the path's place. */
async function locateHostPath(
  { context, blobs }: Workers,
  { id, domains }: Snapshot,
  source: string,
): Promise<Location | undefined> {
  const resolved = await resolveLinks(context.host.files, source).catch(nullIfUnreadable);
  for (const hostPath of [source, resolved?.path ?? source])
    for (const domain of domains) {
      const path = domain.kind === 'directory' ? relativeWithin(domain.place.path, hostPath) : null;
      if (path === null) continue;
      const { tree } = await readManifest(context, id, domain);
      const entry = tree && (await lookUp(blobs, tree, toBytes(path)));
      if (entry?.type === 'directory' || entry?.type === 'file')
        return { boundaryId: domain.boundaryId, path: toBytes(path) };
    }
  return undefined;
}
