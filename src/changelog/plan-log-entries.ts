// Turns queued writes into log entries, without touching the graph or the database.
import type { GraphReader } from '../graph/graph.js';
import { checkRules } from '../graph/rules.js';
import { hostOf, runtimeOf } from '../graph/inherited-state.js';
import { subjectOf, type LogEntry, type RowChange } from '../model/log.js';
import type { Resource } from '../model/resource.js';
import { Draft } from './draft.js';

/** Keeps a transaction to a few milliseconds, during which SQLite blocks the event loop. */
const ROWS_PER_TRANSACTION = 500;

/** It may run more than once, so it must do nothing but change the draft. */
export type Edit<T> = (draft: Draft) => T;

/** Adds the resources and links that follow from a draft's changes. */
export type Deriver = (draft: Draft, changes: readonly RowChange[]) => void;

export interface Plan {
  readonly entries: readonly LogEntry[];
  /** One for each of the first edits; the others wait for the next transaction. */
  readonly outcomes: readonly PromiseSettledResult<unknown>[];
}

export interface PlanOptions {
  readonly head: number;
  readonly now: string;
  readonly derivers: readonly Deriver[];
}

/** Each edit is one revision, accepted or rejected atomically. It sees the effect of those before it. */
export function planWrites(
  graph: GraphReader,
  edits: readonly { readonly edit: Edit<unknown> }[],
  { head, now, derivers }: PlanOptions,
): Plan {
  const transaction = new Draft(graph, now);
  const entries: LogEntry[] = [];
  const outcomes: PromiseSettledResult<unknown>[] = [];

  for (const { edit } of edits) {
    if (entries.length >= ROWS_PER_TRANSACTION) break;
    const draft = new Draft(transaction, now);
    try {
      const value = edit(draft);
      for (const derive of derivers) derive(draft, draft.changes());
      const changes = draft.changes();
      checkRules(draft, changes);
      for (const entry of entriesOf(transaction, draft, changes, head + entries.length)) entries.push(entry);
      transaction.mergeChanges(changes);
      outcomes.push({ status: 'fulfilled', value });
    } catch (reason) {
      outcomes.push({ status: 'rejected', reason });
    }
  }
  return { entries, outcomes };
}

function entriesOf(
  before: GraphReader,
  draft: Draft,
  changes: readonly RowChange[],
  head: number,
): LogEntry[] {
  const revision = head + changes.length;
  const locationOf = (graph: GraphReader, resource: Resource | undefined) => ({
    loggedAt: draft.now,
    host: resource ? hostOf(graph, resource) : null,
    runtimeId: (resource && runtimeOf(graph, resource)?.id) ?? null,
  });
  return [
    ...changes.map((change, index): LogEntry => {
      const where = locationOf(change.after ? draft : before, subjectOf(change));
      return { kind: 'change', sequence: head + index + 1, revision, ...where, ...change };
    }),
    ...draft.events.map((event, index): LogEntry => {
      const sequence = revision + index + 1;
      const position = { sequence, revision: sequence, ...locationOf(draft, draft.get(event.runtimeId)) };
      return 'role' in event
        ? { kind: 'control', ...position, event }
        : { kind: 'event', ...position, event };
    }),
  ];
}
