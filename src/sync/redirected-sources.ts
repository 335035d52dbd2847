// A container that can write to a directory above a mount's source can replace that source with a symbolic link. Whoever
// follows it would show files of the host that no container was given.
import { isWithin, parentsOf } from '../derive/paths.js';
import { resolveLinks, type FileReader, type FileStat, type Resolution } from '../engines/files.js';
import type { GraphReader } from '../graph/graph.js';
import { writableSourceTerm } from '../graph/index-terms.js';
import { containerOf, hostOf } from '../graph/inherited-state.js';
import { isSameHost } from '../model/hosts.js';
import type { Resource } from '../model/resource.js';

/** A file's times can be this much behind the clock. */
const CLOCK_TICK_MS = 10;

export interface SourceResolution extends Resolution {
  /** A link on the way that a container could have made, and that leads out of what that container can write. */
  readonly suspectLink?: FileStat;
}

/** The mounts and volumes through which a container can write to this very directory. */
export function writersOf(graph: GraphReader, host: string, directory: string): Resource[] {
  return graph
    .indexed(writableSourceTerm(directory))
    .filter((each) => isSameHost(hostOf(graph, each) ?? '', host));
}

/** The earliest time at which one of them could have written there. */
export function writableSince(graph: GraphReader, host: string, directory: string): number {
  const times = writersOf(graph, host, directory).map(
    (each) => Date.parse(containerOf(graph, each)?.facts.engineCreatedAt ?? '') || 0,
  );
  return times.reduce((a, b) => Math.min(a, b), Infinity);
}

export async function resolveSource(
  files: Pick<FileReader, 'stat'>,
  source: string,
  findWritableSince: (directory: string) => number,
): Promise<SourceResolution> {
  const links = new Map<string, FileStat>();
  const stat = async (path: string): Promise<FileStat | null> => {
    const found = await files.stat(path);
    if (found?.kind === 'link') links.set(path, found);
    return found;
  };
  const resolved = await resolveLinks({ stat }, source);
  const suspect = [...links].find(([path, { changedAtMs = Number.MAX_VALUE }]) =>
    parentsOf(path).some(
      (parent) =>
        !isWithin(parent, resolved.path) && findWritableSince(parent) <= changedAtMs + CLOCK_TICK_MS,
    ),
  );
  return { ...resolved, suspectLink: suspect?.[1] };
}
