// Streams container lifecycle events to one subscriber, from memory or, if it is far behind, from the database.
import { PortolanError } from '../model/errors.js';
import type { ContainerEvent, EventEntry } from '../model/log.js';
import { abortableIterator } from './abortable-iterator.js';
import type { Changelog } from './changelog.js';
import { findResumePoint } from './resume-point.js';

/** What a subscriber that is far behind holds in memory at once. */
const PAGE_SIZE = 500;

/** Every matching event after a revision, or from now on. Events cannot be merged, so there is no reset. */
export async function subscribeToEvents(
  changelog: Changelog,
  matches: (event: ContainerEvent) => boolean,
  after: string | null | undefined,
): Promise<AsyncIterableIterator<EventEntry>> {
  const start = after == null ? changelog.live.head : await findResumePoint(changelog, after, 'after');
  if (start === null) throw revisionExpired();

  return abortableIterator(async function* (signal) {
    let sequence = start;
    while (!signal.aborted) {
      const { entries, through } = await readEventsAfter(changelog, sequence);
      yield* entries.filter((entry) => matches(entry.event));
      sequence = through;
      await changelog.live.waitForChange(sequence, signal);
    }
  });
}

async function readEventsAfter(
  changelog: Changelog,
  sequence: number,
): Promise<{ entries: EventEntry[]; through: number }> {
  const { head } = changelog.live;
  const recent = changelog.live.entriesAfter(sequence);
  if (recent) return { entries: recent.filter((entry) => entry.kind === 'event'), through: head };

  const page = await changelog.store.readLog(
    { kind: 'event' },
    { order: 'asc', beyond: sequence, limit: PAGE_SIZE },
  );
  // Checked in the database after the read, since the log may have been pruned just before it.
  if (sequence < (await changelog.store.readPrunedThrough())) throw revisionExpired();
  const entries = page.filter((entry) => entry.sequence <= head);
  return { entries, through: entries[PAGE_SIZE - 1]?.sequence ?? head };
}

function revisionExpired(): PortolanError {
  return new PortolanError(
    'REVISION_EXPIRED',
    "That revision is not in this server's log, so events may have been missed. Subscribe again without `after`.",
  );
}
