// What the timeline marks: crashes, deploys and snapshots.
import type { TimelineQuery } from '../api/generated.js';

export const MARK_KINDS = ['crash', 'deploy', 'snapshot'] as const;

export interface Mark {
  readonly kind: (typeof MARK_KINDS)[number];
  readonly timeMs: number;
  readonly text: string;
}

/** As in the table: these come from a clean exit, Ctrl-C or `docker stop`. */
const STOP_CODES = [0, 130, 137, 143];

export function marksOf({ exits, creations, snapshots }: TimelineQuery): Mark[] {
  const crashes = exits.nodes.filter(
    ({ action, exitCode, isHelper }) =>
      !isHelper && (action !== 'EXITED' || !STOP_CODES.includes(exitCode ?? 0)),
  );
  const mark = (kind: Mark['kind'], at: string, text: string): Mark => ({
    kind,
    timeMs: Date.parse(at),
    text,
  });
  return [
    ...crashes.map(({ at, containerName, exitCode, action }) =>
      mark(
        'crash',
        at,
        `${containerName} ${action === 'EXITED' ? `crashed (${exitCode})` : 'ran out of memory'}`,
      ),
    ),
    ...creations.nodes
      .filter(({ isHelper }) => !isHelper)
      .map(({ at, containerName }) => mark('deploy', at, `${containerName} was created`)),
    ...snapshots.nodes.map(({ createdAt, label }) =>
      mark('snapshot', createdAt, label ? `Snapshot ${label}` : 'A snapshot'),
    ),
  ].toSorted((a, b) => a.timeMs - b.timeMs);
}

/** Those of one kind that would overlap are one group. Each group is in the order of `marks`. */
export function groupMarks(marks: readonly Mark[], startMs: number, endMs: number, slots: number): Mark[][] {
  const slotOf = ({ timeMs }: Mark): number => Math.floor(((timeMs - startMs) / (endMs - startMs)) * slots);
  const inRange = marks.filter(({ timeMs }) => timeMs >= startMs);
  return [...Map.groupBy(inRange, (mark) => `${mark.kind} ${slotOf(mark)}`).values()];
}
