// A route is how a row's file is read: through the server's own file system if possible, else through an engine.
import { posix } from 'node:path';
import { relativeWithin, isWithin, parentsOf } from '../derive/paths.js';
import { isOnHost, mappedPathOf, mountMappingOf } from '../derive/mount-mappings.js';
import { resolveLinks, type FileReader, type FileStat } from '../engines/files.js';
import { containerOf, hostOf } from '../graph/inherited-state.js';
import { dependentsOfType } from '../graph/traversal.js';
import { hasCode, PortolanError } from '../model/errors.js';
import { isA, type FsEntry, type Mount } from '../model/resource.js';
import type { Services } from '../registry/services.js';
import { openContainerFiles, redirectedError } from './container-files.js';
import { ownerOf } from './rows.js';

export interface Route {
  readonly files: FileReader;
  readonly path: string;
  /** The directory that no symbolic link may lead out of. */
  readonly base: string;
}

/** Prefers the local route. Also falls back to the engine if the server's user lacks permission. */
export async function withRoute<T>(
  services: Services,
  entry: FsEntry,
  use: (route: Route) => Promise<T>,
): Promise<T> {
  // Even Docker's archive endpoint would return the host's new file, since it mounts the source again.
  if (entry.facts.storage.coherence === 'independent') {
    const site = ownerOf(services.changelog.graph, entry)?.facts.site;
    if (site?.isRedirected) throw redirectedError(site.path);
    throw new PortolanError(
      'UNSUPPORTED',
      'Its source was replaced on the host, and only the container still has the old one. Restart the container.',
    );
  }
  const local = await findLocalRoute(services, entry);
  try {
    if (local) return await use(local);
  } catch (error) {
    if (entry.runtimeId === null || !hasCode(error, 'FORBIDDEN')) throw error;
  }
  return use(openEngineRoute(services, entry));
}

export async function findLocalRoute(
  { changelog: { graph }, host }: Services,
  entry: FsEntry,
): Promise<Route | undefined> {
  const { storage } = entry.facts;
  if (!host.is(hostOf(graph, entry)) || storage.coherence === 'independent' || storage.absent)
    return undefined;
  if (isOnHost(storage)) return { files: host.files, path: storage.path, base: '/' };

  const volume = graph.get(storage.space);
  const dataPath = isA(volume, 'container-volume') ? volume.facts.dataPath : null;
  const found = dataPath === null ? null : await resolveLinks(host.files, dataPath).catch(() => null);
  return found?.stat
    ? { files: host.files, path: posix.resolve(found.path, `.${storage.path}`), base: found.path }
    : undefined;
}

function openEngineRoute(services: Services, entry: FsEntry): Route {
  const { graph } = services.changelog;
  const { path, storage } = entry.facts;
  const through = (mount: Mount, inside: string): Route | undefined => {
    const container = containerOf(graph, mount);
    return (
      container && { files: openContainerFiles(services, container), path: inside, base: mount.facts.target }
    );
  };
  const owner = ownerOf(graph, entry);
  const own = isA(owner, 'container-mount') && through(owner, path);
  if (own) return own;

  const mounts = owner ? dependentsOfType(graph, owner.id, 'container-mount') : [];
  // A subpath cannot always be read.
  for (const mount of mounts.toSorted((a, b) => Number(!!a.facts.subpath) - Number(!!b.facts.subpath))) {
    const mapping = mountMappingOf(graph, mount);
    const inside = mapping && mappedPathOf(mapping, storage);
    // Where another mount covers a part, the container does not show the volume as it is.
    const route =
      inside && !mapping.covered.some((target) => isWithin(inside, target)) && through(mount, inside);
    if (route) return route;
  }
  const reason = owner
    ? 'and no container mounts that part of its volume'
    : `which is on ${entry.facts.host}`;
  throw new PortolanError('UNSUPPORTED', `The server cannot reach ${path}, ${reason}.`);
}

/** Also null if a parent directory has become a symbolic link. */
export async function statRoute({ files, path, base }: Route): Promise<FileStat | null> {
  for (const parent of parentsOf(path)
    .filter((each) => relativeWithin(base, each))
    .toReversed()) {
    if ((await files.stat(parent))?.kind !== 'directory') return null;
  }
  // An image may have a symbolic link at a mount's target, and the mount is then at the link's destination.
  return path === base ? (await resolveLinks(files, path)).stat : files.stat(path);
}
