// Log entries as rows of portolan_log, and back.
import { subjectOf, type ContainerEvent, type LogEntry, type RowChange } from '../model/log.js';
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

export function toLogRow(entry: LogEntry): Record<keyof typeof LOG_COLUMNS, string | number | null> {
  const { sequence, revision, kind, runtimeId, host, loggedAt } = entry;
  const common = { sequence, revision, kind, runtime_id: runtimeId, host, logged_at: Date.parse(loggedAt) };
  if (entry.kind === 'event') {
    const { action, resourceId, at } = entry.event;
    const document = JSON.stringify(entry.event);
    return { ...common, topic: action, resource_id: resourceId, happened_at: Date.parse(at), document };
  }
  const { type, id } = subjectOf(entry);
  const document = JSON.stringify({ before: entry.before, after: entry.after });
  return { ...common, topic: type, resource_id: id, happened_at: common.logged_at, document };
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
