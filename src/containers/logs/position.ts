/**
 * A place in one container's log. Engines give a piece no number, and its time is neither unique nor in order. So a
 * position is the latest time so far, and the count of pieces from the first one with that time. Every read that starts
 * early enough arrives at the same positions.
 */
export interface LogPosition {
  readonly timeUs: number;
  readonly count: number;
}

export const LOG_START: LogPosition = { timeUs: 0, count: 0 };

/** "Early enough": far more than the times of the two streams can be out of order. */
export const OVERLAP_US = 100_000;

export function isAfter(a: LogPosition, b: LogPosition): boolean {
  return a.timeUs > b.timeUs || (a.timeUs === b.timeUs && a.count > b.count);
}

/** The position before every piece of that time or later. */
export function positionAt(time: Date | number): LogPosition {
  return { timeUs: Math.max(0, Number(time)) * 1000, count: 0 };
}
