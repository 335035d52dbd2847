// An apply must not change which host path an original container mounts, nor take away what it needs to start again.
import { posix } from 'node:path';
import { sourcesBelow } from '../../derive/bind-sources.js';
import { relativeWithin } from '../../derive/paths.js';
import { PortolanError } from '../../model/errors.js';
import type { Workers } from '../access/workers.js';
import type { DirectoryDomain } from '../records.js';
import { lookUp, type BlobReader } from '../trees/blobs.js';
import type { Bytes, DirectoryEntry } from '../trees/entry.js';
import { formatPath, toBytes } from '../trees/paths.js';

/** As in Linux. */
const MAX_LINKS = 40;

export async function checkMountSources(
  { context, blobs }: Workers,
  { place, title }: DirectoryDomain,
  present: DirectoryEntry,
  merged: DirectoryEntry,
): Promise<void> {
  for (const { container, mount, path } of sourcesBelow(context.changelog.graph, place)) {
    const link = await findChangedLink(blobs, toBytes(place.path), toBytes(path), present, merged);
    if (link)
      throw new PortolanError(
        'CONFLICT',
        `The fork has made ${formatPath(link)} in ${title} a symbolic link, which the engine would follow for ${mount.facts.target} in ${container.facts.containerName}. Exclude it, and make that change yourself.`,
      );
    const typeIn = async (tree: DirectoryEntry): Promise<string | undefined> =>
      (await lookUp(blobs, tree, toBytes(path)))?.type;
    const before = container.facts.pid !== null && (await typeIn(present));
    if (before && before !== (await typeIn(merged)))
      throw new PortolanError(
        'CONFLICT',
        `The fork has removed the ${before} ${path} from ${title}, and ${container.facts.containerName} mounts it at ${mount.facts.target}. Exclude it, or stop that container first.`,
      );
  }
}

/** Resolves `start` as the kernel would in `merged`, which is at `root`. */
async function findChangedLink(
  blobs: BlobReader,
  root: Bytes,
  start: Bytes,
  present: DirectoryEntry,
  merged: DirectoryEntry,
): Promise<Bytes | undefined> {
  let [directory, names, links] = [root, start.split('/'), 0];
  for (let name = names.shift(); name !== undefined && links <= MAX_LINKS; name = names.shift()) {
    const path = posix.join(directory, name);
    const inner = relativeWithin(root, path);
    const entry = inner ? await lookUp(blobs, merged, inner) : undefined;
    if (!inner || entry?.type !== 'symlink') {
      directory = path;
      continue;
    }
    const before = await lookUp(blobs, present, inner);
    if (before?.type !== 'symlink' || before.target !== entry.target) return inner;
    if (entry.target.startsWith('/')) directory = '/';
    [names, links] = [[...entry.target.split('/'), ...names], links + 1];
  }
  return undefined;
}
