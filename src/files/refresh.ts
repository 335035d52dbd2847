import type { Writer } from '../changelog/changelog.js';
import { removeOrMarkMissing } from '../changelog/resource-removal.js';
import { isFsEntry, type FsEntry } from '../model/resource.js';
import { defineRemoteCall } from '../cluster/cluster.js';
import type { Services } from '../registry/services.js';
import { readContent, entryTypeOf } from './content.js';
import { withRoute, findLocalRoute, statRoute, type Route } from './routes.js';
import { ownerOf, putInSameTree, UNREAD, type Details } from './rows.js';

/** The size limit for background hashing. A larger file is hashed when it is listed or refreshed. */
const MAX_BACKGROUND_HASH_BYTES = 16 * 1024 * 1024;

export const REFRESH_ENTRY = defineRemoteCall('refreshEntry', async (services: Services, id: string) => {
  const { graph } = services.changelog;
  const entry = graph.get(id);
  if (!isFsEntry(entry) || entry.facts.storage.coherence === 'independent') return;
  const writer = services.cluster.writerFor(entry);
  await writeEntry(
    writer,
    entry,
    await withRoute(services, entry, (route) => readDetails(route, entry, true)),
  );
});

export function refreshEntry(services: Services, entry: FsEntry): Promise<void> {
  return services.cluster.runOnHolder(entry, REFRESH_ENTRY, services, entry.id);
}

/** Rows with the same key get the same result from `recheckEntry`. */
export function recheckKeyOf({ type, missing, facts }: FsEntry): string {
  return JSON.stringify([type, missing, facts.storage, 'stamp' in facts && facts.stamp]);
}

/** Like `refreshEntry`, but calls no engine, and reads only a file that has changed. True if it found no change. */
export async function recheckEntry(services: Services, entry: FsEntry): Promise<boolean> {
  const { cluster, host } = services;
  if (!cluster.holds({ host: host.name })) return true;
  const writer = cluster.writerFor({ host: host.name });
  const route = await findLocalRoute(services, entry);
  if (!route) return true;
  const details = await readDetails(route, entry, false);
  const changed = entry.missing ? details !== null : details === null || 'stamp' in details;
  if (changed) await writeEntry(writer, entry, details);
  return !changed;
}

/** Null `details` mean that the entry is gone. */
export function writeEntry(writer: Writer, { id }: FsEntry, details: Details | null): Promise<void> {
  return writer.write((draft) => {
    const entry = draft.get(id);
    if (!isFsEntry(entry)) return;
    // A root is added and removed only with its mount or volume.
    const isRoot = entry.edges.some(({ peerId }) => peerId === ownerOf(draft, entry)?.id);
    if (details) putInSameTree(draft, entry, entry.type, entry.facts.path, details);
    else if (!isRoot) removeOrMarkMissing(draft, id);
  });
}

async function readDetails(route: Route, entry: FsEntry, isRequested: boolean): Promise<Details | null> {
  const stat = await statRoute(route);
  if (!stat || entryTypeOf(stat) !== entry.type) return null;
  if (entry.type === 'fs-directory') return {};
  if (stat.kind !== 'file') return entry.facts.stamp === null ? {} : UNREAD;
  if (!isRequested && stat.stamp === entry.facts.stamp) return {};
  return readContent(route.files, route.path, isRequested ? Infinity : MAX_BACKGROUND_HASH_BYTES);
}
