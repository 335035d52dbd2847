import type { Writer } from '../changelog/changelog.js';
import { removeOrMarkMissing } from '../changelog/resource-removal.js';
import { isFsEntry, type FsEntry } from '../model/resource.js';
import { defineRemoteCall } from '../cluster/cluster.js';
import type { Services } from '../registry/services.js';
import { readContent, entryTypeOf } from './content.js';
import { along, localRoute, statAlong, type Route } from './routes.js';
import { ownerOf, putBeside, UNREAD, type Details } from './rows.js';

/** What is hashed without being asked for. A larger file gets its hash when it is listed or refreshed. */
const MAX_UNASKED_BYTES = 16 * 1024 * 1024;

export const REFRESH_ENTRY = defineRemoteCall('refreshEntry', async (services: Services, id: string) => {
  const { graph } = services.changelog;
  const entry = graph.get(id);
  if (!isFsEntry(entry) || entry.facts.storage.coherence === 'independent') return;
  const writer = services.cluster.writerFor(entry);
  await writeEntry(writer, entry, await along(services, entry, (route) => detailsAlong(route, entry, true)));
});

export function refreshEntry(services: Services, entry: FsEntry): Promise<void> {
  return services.cluster.runOnHolder(entry, REFRESH_ENTRY, services, entry.id);
}

/** Rows that agree in this fare alike in `recheckEntry`. */
export function recheckKeyOf({ type, missing, facts }: FsEntry): string {
  return JSON.stringify([type, missing, facts.storage, 'stamp' in facts && facts.stamp]);
}

/** Like `refreshEntry`, but it asks no engine, and reads only a file that has changed. True where it saw no change. */
export async function recheckEntry(services: Services, entry: FsEntry): Promise<boolean> {
  const { cluster, host } = services;
  if (!cluster.holds({ host: host.name })) return true;
  const writer = cluster.writerFor({ host: host.name });
  const route = await localRoute(services, entry);
  if (!route) return true;
  const details = await detailsAlong(route, entry, false);
  const changed = entry.missing ? details !== null : details === null || 'stamp' in details;
  if (changed) await writeEntry(writer, entry, details);
  return !changed;
}

/** Null stands for gone. */
export function writeEntry(writer: Writer, { id }: FsEntry, details: Details | null): Promise<void> {
  return writer.write((draft) => {
    const entry = draft.get(id);
    if (!isFsEntry(entry)) return;
    // A root comes and goes with its mount or volume.
    const isRoot = entry.edges.some(({ peerId }) => peerId === ownerOf(draft, entry)?.id);
    if (details) putBeside(draft, entry, entry.type, entry.facts.path, details);
    else if (!isRoot) removeOrMarkMissing(draft, id);
  });
}

async function detailsAlong(route: Route, entry: FsEntry, asked: boolean): Promise<Details | null> {
  const stat = await statAlong(route);
  if (!stat || entryTypeOf(stat) !== entry.type) return null;
  if (entry.type === 'fs-directory') return {};
  if (stat.kind !== 'file') return entry.facts.stamp === null ? {} : UNREAD;
  if (!asked && stat.stamp === entry.facts.stamp) return {};
  return readContent(route.files, route.path, asked ? Infinity : MAX_UNASKED_BYTES);
}
