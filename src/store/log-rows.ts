// Log entries as rows of portolan_log, and back.
import { subjectOf, type ContainerEvent, type LogEntry, type RowChange } from '../model/log.js';
import type { Resource } from '../model/resource.js';
import type { Value } from './database.js';
import type { LogEntry as LogRow } from './generated/sqlite/client.js';

export const LOG_COLUMNS = {
  sequence: 'BIGINT',
  revision: 'BIGINT',
  kind: 'TEXT',
  topic: 'TEXT',
  resource_id: 'TEXT',
  runtime_id: 'TEXT',
  host: 'TEXT',
  logged_at: 'BIGINT',
  happened_at: 'BIGINT',
  document: 'TEXT',
} as const;

/** `documentOf` gives a resource as JSON. */
export function toLogRow(
  entry: LogEntry,
  documentOf: (resource: Resource | null) => string,
): Record<keyof typeof LOG_COLUMNS, Value> {
  const isEvent = entry.kind === 'event';
  return {
    sequence: entry.sequence,
    revision: entry.revision,
    kind: entry.kind,
    topic: isEvent ? entry.event.action : subjectOf(entry).type,
    resource_id: isEvent ? entry.event.resourceId : subjectOf(entry).id,
    runtime_id: entry.runtimeId,
    host: entry.host,
    logged_at: Date.parse(entry.loggedAt),
    happened_at: Date.parse(isEvent ? entry.event.at : entry.loggedAt),
    document: isEvent
      ? JSON.stringify(entry.event)
      : `{"before":${documentOf(entry.before)},"after":${documentOf(entry.after)}}`,
  };
}

export function fromLogRow(row: LogRow): LogEntry {
  const position = {
    sequence: Number(row.sequence),
    revision: Number(row.revision),
    loggedAt: new Date(Number(row.loggedAt)).toISOString(),
    host: row.host,
    runtimeId: row.runtimeId,
  };
  return row.kind === 'event'
    ? { ...position, kind: 'event', event: JSON.parse(row.document) as ContainerEvent }
    : { ...position, kind: 'change', ...(JSON.parse(row.document) as RowChange) };
}
