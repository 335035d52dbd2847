// Merges the lines of several containers by time. A line waits while another container may still bring an earlier one.
import type { Container } from '../../model/resource.js';
import { sizeOf, type Line } from './line-assembler.js';
import type { LogSource } from './log-source.js';
import type { LineFilter } from './read-lines.js';

/** Podman polls a log every 250 ms. */
const LIVE_DELAY_MS = 300;
/** An engine that is slower to start reading does not hold up the others. */
const CATCH_UP_DELAY_MS = 5000;
const MAX_BATCH = { lines: 2000, bytes: 1024 * 1024 };

export interface ContainerLine {
  readonly container: Container;
  readonly line: Line;
}

export interface Merged {
  readonly lines: ContainerLine[];
  /** Why it stopped: the batch is full, a line has to wait, or no line is left. */
  readonly end: 'full' | 'waiting' | 'empty';
}

export function takeMerged(
  sources: readonly LogSource[],
  { untilUs, hasText }: LineFilter,
  now: number,
): Merged {
  const ready = sources.filter(({ reader }) => reader?.peek());
  const drained = sources.filter(({ reader }) => reader && !reader.peek());
  const lines: ContainerLine[] = [];

  for (let bytes = 0; lines.length < MAX_BATCH.lines && bytes < MAX_BATCH.bytes;) {
    const source = earliestOf(ready);
    const [reader, entry] = [source?.reader, source?.reader?.peek()];
    if (!source || !reader || !entry) return { lines, end: 'empty' };
    const { line } = entry;
    if (line.timeUs > untilUs) source.close();
    else {
      // Holding back a full buffer for a silent container would limit the rate to one buffer for each delay.
      const waitedSince = reader.buffer.isFullFor(reader) ? 0 : entry.receivedAt;
      if (drained.some((other) => mayPrecede(other, line, waitedSince, now)))
        return { lines, end: 'waiting' };
      reader.advance(line);
      if (hasText(line)) {
        lines.push({ container: source.container, line });
        bytes += sizeOf(line);
      }
    }
    if (source.reader?.peek()) continue;
    ready.splice(ready.indexOf(source), 1);
    drained.push(source);
  }
  return { lines, end: 'full' };
}

function earliestOf(sources: readonly LogSource[]): LogSource | undefined {
  let [earliest, earliestUs]: [LogSource | undefined, number] = [undefined, Infinity];
  for (const source of sources) {
    const timeUs = source.reader?.peek()?.line.timeUs ?? Infinity;
    if (timeUs < earliestUs) [earliest, earliestUs] = [source, timeUs];
  }
  return earliest;
}

function mayPrecede(
  { reader, isCatchingUp }: LogSource,
  line: Line,
  waitedSince: number,
  now: number,
): boolean {
  if (!reader || reader.buffer.isEnded || reader.buffer.problem || reader.position.timeUs >= line.timeUs)
    return false;
  const { activeAt } = reader.buffer;
  return isCatchingUp
    ? now - activeAt < CATCH_UP_DELAY_MS
    : now - Math.max(activeAt, waitedSince) < LIVE_DELAY_MS;
}
