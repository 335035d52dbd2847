import type { StoredLabels } from './facts.js';
import type { Resource } from './resource.js';
import type { ChangeKind, ContainerAction, ControlAction, Health, Role } from './vocabulary.js';

/** A container lifecycle event. */
export interface ContainerEvent {
  readonly at: string;
  readonly action: ContainerAction;
  readonly inferred: boolean;
  readonly runtimeId: string;
  readonly resourceId: string | null;
  readonly containerId: string;
  readonly containerName: string;
  readonly exitCode: number | null;
  readonly health: Health | null;
  readonly labels: StoredLabels;
  /** Set for a rename. */
  readonly previousName?: string;
}

/** A request to act on a container. It is stored before the engine is asked, and holds no command. */
export interface ControlEvent {
  readonly at: string;
  readonly action: ControlAction;
  readonly role: Role;
  readonly runtimeId: string;
  readonly resourceId: string;
  readonly containerName: string;
}

export type RowChange =
  | { readonly before: Resource | null; readonly after: Resource }
  | { readonly before: Resource; readonly after: null };

/** A position in the changelog. The time distinguishes it from the same sequence in a database restored from a backup. */
export interface Position {
  /** Entries are numbered from 1, without gaps. */
  readonly sequence: number;
  readonly loggedAt: string;
}

interface EntryBase extends Position {
  /** The sequence of the last entry that became visible together with this one. */
  readonly revision: number;
  readonly host: string | null;
  readonly runtimeId: string | null;
}

export type ChangeEntry = EntryBase & RowChange & { readonly kind: 'change' };
export type EventEntry = EntryBase & { readonly kind: 'event'; readonly event: ContainerEvent };
export type ControlEntry = EntryBase & { readonly kind: 'control'; readonly event: ControlEvent };
export type LogEntry = ChangeEntry | EventEntry | ControlEntry;

/** The resource as it last was: after the change or, for a removal, before it. */
export function subjectOf(change: RowChange): Resource {
  return change.after === null ? change.before : change.after;
}

/** By the engine's clock for an event that it reported. */
export function happenedAtOf(entry: LogEntry): number {
  return Date.parse(entry.kind === 'change' ? entry.loggedAt : entry.event.at);
}

export function changeKindOf({ before, after }: RowChange): ChangeKind {
  if (!after) return 'removed';
  return before ? 'updated' : 'added';
}
