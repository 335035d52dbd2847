// One level of a directory, a page at a time. Only that page becomes resources.
import { posix } from 'node:path';
import pLimit from 'p-limit';
import { mountsOf } from '../derive/mount-mappings.js';
import { compareNames, type DirectoryEntry } from '../engines/files.js';
import type { GraphReader } from '../graph/graph.js';
import { containerOf } from '../graph/inherited-state.js';
import { isLinkable } from '../graph/index-terms.js';
import { dependentsBy } from '../graph/traversal.js';
import type { Draft } from '../changelog/draft.js';
import { removeOrMarkMissing } from '../changelog/resource-removal.js';
import { PortolanError } from '../model/errors.js';
import type { Content } from '../model/facts.js';
import { isA, isFsEntry, type Directory, type FsEntry } from '../model/resource.js';
import { defineRemoteCall } from '../cluster/cluster.js';
import type { Services } from '../registry/services.js';
import { readContent, entryTypeOf } from './content.js';
import { writeEntry } from './refresh.js';
import { withRoute, statRoute } from './routes.js';
import { putInSameTree, UNREAD } from './rows.js';

export interface EntryPage {
  readonly entries: readonly FsEntry[];
  readonly hasMore: boolean;
  readonly count: () => Promise<number>;
}

const READS_AT_ONCE = 4;

const READ = defineRemoteCall('entries', readOnHolder);
const COUNT = defineRemoteCall('countEntries', countOnHolder);
export const ENTRY_CALLS = [READ, COUNT];

export async function readEntries(
  services: Services,
  directory: Directory,
  after: string,
  size: number,
): Promise<EntryPage> {
  const {
    cluster,
    changelog: { graph },
  } = services;

  const { ids, hasMore, total } = await cluster.runOnHolder(directory, READ, services, {
    id: directory.id,
    after,
    size,
  });
  return {
    entries: ids.map((id) => graph.get(id)).filter(isFsEntry),
    hasMore,
    count: async () => total ?? cluster.runOnHolder(directory, COUNT, services, directory.id),
  };
}

function requireDirectory(graph: GraphReader, id: string): Directory {
  const directory = graph.get(id);
  if (isA(directory, 'fs-directory')) return directory;
  throw new PortolanError('NOT_FOUND', 'The directory was removed meanwhile.');
}

async function countOnHolder(services: Services, id: string): Promise<number> {
  const directory = requireDirectory(services.changelog.graph, id);
  const nestedMounts = nestedMountsIn(services.changelog.graph, directory);
  const all = await withRoute(services, directory, async (route) =>
    (await statRoute(route))?.kind === 'directory' ? route.files.list(route.path) : null,
  );
  return (all ?? []).filter(({ name }) => nestedMounts.get(name) !== null).length;
}

/** `total` is known where the page is the whole directory. */
async function readOnHolder(
  services: Services,
  { id, after, size }: { id: string; after: string; size: number },
): Promise<{ ids: string[]; hasMore: boolean; total: number | null }> {
  const directory = requireDirectory(services.changelog.graph, id);
  const changelog = services.cluster.writerFor(directory);
  if (!directory.missing && !isLinkable(directory)) {
    throw new PortolanError(
      'UNSUPPORTED',
      `${directory.facts.path} is known only as a part of the PATH. Register it to list it.`,
    );
  }
  const nestedMounts = nestedMountsIn(changelog.graph, directory);
  const isShown = ({ name }: DirectoryEntry): boolean => nestedMounts.get(name) !== null;
  const { files, path, listed } = await withRoute(services, directory, async (route) => {
    const isThere = (await statRoute(route))?.kind === 'directory';
    return {
      ...route,
      listed: isThere
        ? await route.files.list(route.path, { after, limit: size + nestedMounts.size + 1 })
        : null,
    };
  });
  if (!listed) {
    await writeEntry(changelog, directory, null);
    throw new PortolanError('NOT_FOUND', `There is no directory at ${directory.facts.path} now.`);
  }

  const found = listed.filter(isShown);
  const hasMore = found.length > size;
  const page = await pLimit(READS_AT_ONCE).map(found.slice(0, size), async (entry) => {
    const isOwnFile = entry.kind === 'file' && !nestedMounts.has(entry.name);
    return { ...entry, content: isOwnFile ? await readContent(files, posix.join(path, entry.name)) : UNREAD };
  });
  const ids = await changelog.write((draft) => {
    const written = page.flatMap(
      (entry) => (nestedMounts.get(entry.name) ?? putEntry(draft, directory, entry))?.id ?? [],
    );
    removeUnlisted(draft, directory, new Set(written), after, hasMore ? (page.at(-1)?.name ?? after) : null);
    return written;
  });
  return { ids, hasMore, total: after === '' && !hasMore ? found.length : null };
}

/** The entries that are the targets of other mounts, each with that mount's root, or null if it has none. */
function nestedMountsIn(graph: GraphReader, directory: Directory): Map<string, FsEntry | null> {
  return new Map(
    mountsOf(graph, containerOf(graph, directory))
      .filter(({ facts }) => posix.dirname(facts.target) === directory.facts.path)
      .map(({ id, facts }) => [
        posix.basename(facts.target),
        dependentsBy(graph, id, 'contains').find(isFsEntry) ?? null,
      ]),
  );
}

function putEntry(
  draft: Draft,
  directory: Directory,
  entry: DirectoryEntry & { content: Content },
): FsEntry | undefined {
  if (!draft.get(directory.id))
    throw new PortolanError('NOT_FOUND', `${directory.facts.path} was removed meanwhile.`);
  const details = { listed: true, ...(entry.kind !== 'directory' && entry.content) };
  return putInSameTree(
    draft,
    directory,
    entryTypeOf(entry),
    posix.join(directory.facts.path, entry.name),
    details,
  );
}

/** Removes the rows in this page's name range that the page no longer contains. */
function removeUnlisted(
  draft: Draft,
  directory: Directory,
  listedIds: ReadonlySet<string>,
  after: string,
  last: string | null,
): void {
  for (const child of dependentsBy(draft, directory.id, 'contains').filter(isFsEntry)) {
    const name = posix.basename(child.facts.path);
    const inRange = compareNames(name, after) > 0 && (last === null || compareNames(name, last) <= 0);
    if (inRange && !listedIds.has(child.id)) removeOrMarkMissing(draft, child.id);
  }
}
