import type { Logger } from 'pino';
import { PortolanError } from '../model/errors.js';
import { isA, isFsEntry, type FsEntry } from '../model/resource.js';
import type { Services } from '../registry/services.js';
import { recheckEntry, recheckKeyOf } from './refresh.js';

/** After a sweep, wait at least this many times its duration. That bounds the load however many rows there are. */
const IDLE_TO_SWEEP_RATIO = 20;

/** Files change with no event, so this polls the rows that the server can read directly, and checks new ones at once. */
export async function runFileRechecks(
  services: Services,
  intervalMs: number,
  logger: Logger,
  signal: AbortSignal,
): Promise<void> {
  const { changelog } = services;
  const recheck = async (entries: readonly FsEntry[]): Promise<void> => {
    // Many containers mount the same source, and one check covers them all.
    const unchanged = new Set<string>();
    for (const { id } of entries) {
      const entry = changelog.graph.get(id);
      if (signal.aborted || !isFsEntry(entry) || unchanged.has(recheckKeyOf(entry))) continue;
      try {
        if (await recheckEntry(services, entry)) unchanged.add(recheckKeyOf(entry));
      } catch (error) {
        // An unreadable row keeps its last known state.
        if (!(error instanceof PortolanError)) logger.error(error, 'Looking at a file failed');
      }
    }
  };

  let [seen, sweepAt] = [changelog.live.head, 0];
  while (!signal.aborted) {
    const newEntries = changelog.live.entriesAfter(seen) ?? [];
    seen = changelog.live.head;
    const began = performance.now();
    if (began >= sweepAt) {
      await recheck([...changelog.graph.ofType('fs-directory'), ...changelog.graph.ofType('fs-file')]);
      sweepAt = performance.now() + Math.max(intervalMs, (performance.now() - began) * IDLE_TO_SWEEP_RATIO);
    } else {
      const added = newEntries.flatMap((entry) =>
        entry.kind === 'change' && !entry.before ? [entry.after] : [],
      );
      await recheck(
        added.filter((row) => isA(row, 'fs-file')).filter(({ facts }) => facts.sizeBytes === null),
      );
    }
    await changelog.live.waitForChange(seen, signal, Math.min(sweepAt - performance.now(), intervalMs));
  }
}
