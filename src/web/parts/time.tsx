import type { ReactNode } from 'react';

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const CALENDAR = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const formatDateTime = (at: string): string => CALENDAR.format(new Date(at));

/** With `brief`, today's date is left out. */
export function Time({ at, brief }: { at: string; brief?: boolean }): ReactNode {
  const date = new Date(at);
  const isToday = date.toDateString() === new Date().toDateString();
  return (
    <time dateTime={at} title={at}>
      {(brief && isToday ? CLOCK : CALENDAR).format(date)}
    </time>
  );
}
