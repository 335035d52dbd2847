import type { Logger } from 'pino';
import { PortolanError } from '../model/errors.js';
import { isA, isFsEntry, type FsEntry } from '../model/resource.js';
import type { Services } from '../registry/services.js';
import { recheckEntry, recheckKeyOf } from './refresh.js';

/** Sweeps take at most one part in this many of the time, however many rows there are. */
const REST_PER_SWEEP = 20;

/** Files change with no event. So this looks again at the rows that the server can reach, and at once at new ones. */
export async function runFileRechecks(
  services: Services,
  intervalMs: number,
  logger: Logger,
  signal: AbortSignal,
): Promise<void> {
  const { changelog } = services;
  const recheck = async (entries: readonly FsEntry[]): Promise<void> => {
    // Many containers mount one source, and one look does for all.
    const unchanged = new Set<string>();
    for (const { id } of entries) {
      const entry = changelog.graph.get(id);
      if (signal.aborted || !isFsEntry(entry) || unchanged.has(recheckKeyOf(entry))) continue;
      try {
        if (await recheckEntry(services, entry)) unchanged.add(recheckKeyOf(entry));
      } catch (error) {
        // What cannot be read stays as it was last seen.
        if (!(error instanceof PortolanError)) logger.error(error, 'Looking at a file failed');
      }
    }
  };

  let [seen, sweepAt] = [changelog.live.head, 0];
  while (!signal.aborted) {
    const news = changelog.live.entriesAfter(seen) ?? [];
    seen = changelog.live.head;
    const began = performance.now();
    if (began >= sweepAt) {
      await recheck([...changelog.graph.ofType('fs-directory'), ...changelog.graph.ofType('fs-file')]);
      sweepAt = performance.now() + Math.max(intervalMs, (performance.now() - began) * REST_PER_SWEEP);
    } else {
      const added = news.flatMap((entry) => (entry.kind === 'change' && !entry.before ? [entry.after] : []));
      await recheck(
        added.filter((row) => isA(row, 'fs-file')).filter(({ facts }) => facts.sizeBytes === null),
      );
    }
    await changelog.live.waitForChange(seen, signal, Math.min(sweepAt - performance.now(), intervalMs));
  }
}
