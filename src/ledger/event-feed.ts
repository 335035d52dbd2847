import { PortolanError } from '../model/errors.js';
import type { ContainerEvent, EventEntry } from '../model/log.js';
import { feed } from './feed.js';
import type { Ledger } from './ledger.js';

/** What a subscriber that is far behind holds in memory at once. */
const PAGE_SIZE = 500;

/** Every matching event after a revision, or from now on. Events cannot be merged, so there is no reset. */
export async function followEvents(
  ledger: Ledger,
  matches: (event: ContainerEvent) => boolean,
  after: string | null | undefined,
): Promise<AsyncIterableIterator<EventEntry>> {
  const start = after == null ? ledger.head : await ledger.sequenceOf(after, 'after');
  if (start === null) throw revisionExpired();

  return feed(async function* (signal) {
    let sequence = start;
    while (!signal.aborted) {
      const { entries, through } = await eventsAfter(ledger, sequence);
      yield* entries.filter((entry) => matches(entry.event));
      sequence = through;
      await ledger.headPast(sequence, signal);
    }
  });
}

async function eventsAfter(
  ledger: Ledger,
  sequence: number,
): Promise<{ entries: EventEntry[]; through: number }> {
  const { head } = ledger;
  const recent = ledger.entriesAfter(sequence);
  if (recent) return { entries: recent.filter((entry) => entry.kind === 'event'), through: head };

  const page = await ledger.store.readLog(
    { kind: 'event' },
    { order: 'asc', beyond: sequence, limit: PAGE_SIZE },
  );
  // Asked of the database after the read, since the log may have been pruned just before it.
  if (sequence < (await ledger.store.prunedThrough())) throw revisionExpired();
  const entries = page.filter((entry) => entry.sequence <= head);
  return { entries, through: entries[PAGE_SIZE - 1]?.sequence ?? head };
}

function revisionExpired(): PortolanError {
  return new PortolanError(
    'REVISION_EXPIRED',
    "That revision is not in this server's log, so events may have been missed. Subscribe again without `after`.",
  );
}
