// Reads one container's log from its engine. An engine finds the last pieces at once, but scans the whole log for a
// time. So both reads try longer and longer tails first.
import { unsupported } from '../../engines/control.js';
import type { Target } from '../targets.js';
import { LineAssembler, type Line } from './line-assembler.js';
import { isAfter, LOG_START, OVERLAP_US, positionAt, type LogPosition } from './position.js';
import { TailWindow } from './tail-window.js';

const TAILS = [200, 2000, 20_000, 200_000];

export interface ReadOptions {
  readonly follows: boolean;
  /** True where no more can come for a line that has no end. */
  readonly hasStopped: boolean;
  readonly signal: AbortSignal;
}

export async function* readLinesAfter(
  { engine: { control }, containerId }: Target,
  after: LogPosition,
  { follows, hasStopped, signal }: ReadOptions,
): AsyncGenerator<Line[], void> {
  const sinceUs = isAfter(after, LOG_START) ? after.timeUs - OVERLAP_US : undefined;
  const tails = sinceUs !== undefined && control.canTailLog(follows) ? TAILS : [];
  const startTimes = new Set<number>();

  for (const tail of tails) {
    const assembler = new LineAssembler(after);
    let startUs: number | undefined;
    for await (const pieces of control.readLog(containerId, { follows, tail }, signal)) {
      startUs ??= pieces[0]?.timeUs;
      if (startUs !== undefined && startUs >= (sinceUs ?? 0)) break;
      yield assembler.push(pieces);
    }
    if (startUs === undefined || startUs < (sinceUs ?? 0)) return yield hasStopped ? assembler.end() : [];
    // A longer tail with the same start is probably the whole log, which is then short.
    if (startTimes.has(startUs)) break;
    startTimes.add(startUs);
  }

  const assembler = new LineAssembler(after);
  for await (const pieces of control.readLog(containerId, { follows, sinceUs }, signal))
    yield assembler.push(pieces);
  if (hasStopped) yield assembler.end();
}

export interface LineFilter {
  readonly since: LogPosition;
  /** Infinity for no limit. */
  readonly untilUs: number;
  readonly hasText: (line: Line) => boolean;
}

export function lineFilterOf({
  since,
  until,
  contains,
}: {
  since?: Date | null;
  until?: Date | null;
  contains?: string | null;
}): LineFilter {
  const part = contains?.toLowerCase();
  return {
    since: since ? positionAt(since) : LOG_START,
    // Times are shown in milliseconds, and a line that is shown with this time counts.
    untilUs: until ? positionAt(until).timeUs + 999 : Infinity,
    hasText: part ? ({ text }) => text.toLowerCase().includes(part) : () => true,
  };
}

export function requireTimes({ timeUs }: LogPosition, { since, untilUs }: LineFilter): void {
  if (timeUs === 0 && (since.timeUs > 0 || untilUs < Infinity))
    throw unsupported('Its log has no times, so `since` and `until` cannot apply.');
}

export interface Tail {
  readonly lines: readonly Line[];
  /** How many would be the last, without the limit on their size. */
  readonly count: number;
  /** Where the log goes on. */
  readonly position: LogPosition;
}

export async function readTail(
  { engine: { control }, containerId }: Target,
  last: number,
  filter: LineFilter,
  { hasStopped, signal }: Omit<ReadOptions, 'follows'>,
): Promise<Tail> {
  const sinceUs = filter.since.timeUs > 0 ? filter.since.timeUs - OVERLAP_US : undefined;
  const tails = control.canTailLog(false) ? TAILS.filter((tail) => tail > last) : [];

  for (let attempt = 0; ; attempt++) {
    const tail = tails[attempt];
    const [assembler, kept] = [new LineAssembler(LOG_START), new TailWindow<Line>(last, (line) => line)];
    let [position, pieceCount, startUs] = [filter.since, 0, Infinity];
    const take = (lines: readonly Line[]): void => {
      for (const line of lines) {
        requireTimes(line, filter);
        if (line.timeUs > filter.untilUs || !isAfter(line, filter.since)) continue;
        position = line;
        if (filter.hasText(line)) kept.push(line);
      }
    };
    for await (const pieces of control.readLog(
      containerId,
      { follows: false, ...(tail ? { tail } : { sinceUs }) },
      signal,
    )) {
      if (pieceCount === 0) startUs = pieces[0]?.timeUs ?? Infinity;
      pieceCount += pieces.length;
      take(assembler.push(pieces));
      if (startUs > filter.untilUs && pieceCount >= (tail ?? 1)) break;
    }
    if (hasStopped) take(assembler.end());
    // The first line of a tail may lack its start, and its first positions are wrong.
    const hasEnough = kept.total > last && startUs < position.timeUs - OVERLAP_US;
    if (!tail || pieceCount < tail || startUs < (sinceUs ?? 0) || hasEnough)
      return {
        lines: kept.items,
        count: Math.min(kept.total, last),
        position: { timeUs: position.timeUs, count: position.count },
      };
  }
}
