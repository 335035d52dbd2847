import type { ReactNode } from 'react';

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const DAY_MS = 24 * 60 * 60_000;
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const CALENDAR = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const formatDateTime = (at: string): string => CALENDAR.format(new Date(at));

/** The date, with the time if it is less than a day away. */
export function formatExpiry(at: string): string {
  const date = new Date(at);
  return (date.getTime() - Date.now() < DAY_MS ? CALENDAR : DATE).format(date);
}

/** Today's date is left out. */
export function formatBrief(at: string): string {
  const date = new Date(at);
  return (date.toDateString() === new Date().toDateString() ? CLOCK : CALENDAR).format(date);
}

export function Time({ at, brief }: { at: string; brief?: boolean }): ReactNode {
  return (
    <time dateTime={at} title={at}>
      {brief ? formatBrief(at) : formatDateTime(at)}
    </time>
  );
}
