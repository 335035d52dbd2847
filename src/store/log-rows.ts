// Log entries as rows of portolan_log, and back.
import { happenedAtOf, subjectOf, type LogEntry, type Position, type RowChange } from '../model/log.js';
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
  container_name: 'TEXT',
  count_change: 'INTEGER',
  document: 'TEXT',
} as const;

/** `documentOf` gives a resource as JSON. */
export function toLogRow(
  entry: LogEntry,
  documentOf: (resource: Resource | null) => string,
): Record<keyof typeof LOG_COLUMNS, Value> {
  const isEvent = entry.kind !== 'change';
  return {
    sequence: entry.sequence,
    revision: entry.revision,
    kind: entry.kind,
    topic: isEvent ? entry.event.action : subjectOf(entry).type,
    resource_id: isEvent ? entry.event.resourceId : subjectOf(entry).id,
    runtime_id: entry.runtimeId,
    host: entry.host,
    logged_at: Date.parse(entry.loggedAt),
    happened_at: happenedAtOf(entry),
    container_name: isEvent ? entry.event.containerName.toLowerCase() : null,
    count_change: isEvent ? null : Number(entry.after !== null) - Number(entry.before !== null),
    document: isEvent
      ? JSON.stringify(entry.event)
      : `{"before":${documentOf(entry.before)},"after":${documentOf(entry.after)}}`,
  };
}

/** What `fromLogRow` reads. The other columns are there to be searched. */
export const ENTRY_FIELDS = {
  sequence: true,
  revision: true,
  loggedAt: true,
  host: true,
  runtimeId: true,
  kind: true,
  document: true,
} as const;

export function fromLogRow(row: Pick<LogRow, keyof typeof ENTRY_FIELDS>): LogEntry {
  const position = {
    sequence: Number(row.sequence),
    revision: Number(row.revision),
    loggedAt: new Date(Number(row.loggedAt)).toISOString(),
    host: row.host,
    runtimeId: row.runtimeId,
  };
  const document: unknown = JSON.parse(row.document);
  return row.kind === 'change'
    ? { ...position, kind: 'change', ...(document as RowChange) }
    : ({ ...position, kind: row.kind, event: document } as LogEntry);
}

export function positionOf({ sequence, loggedAt }: Pick<LogRow, 'sequence' | 'loggedAt'>): Position {
  return { sequence: Number(sequence), loggedAt: new Date(Number(loggedAt)).toISOString() };
}
