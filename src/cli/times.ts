// Times as people type and read them.
import ms, { type StringValue } from 'ms';
import { badInput } from '../model/errors.js';

const DATE = /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(z|[+-]\d\d:\d\d)?)?$/;
const DURATIONS = /^(?:\d+(?:\.\d+)? ?[a-z]+ ?){1,6}$/;

/** `10m`, `1h30m`, `2 days ago`, a date with or without a time, or Unix seconds. Without a zone, it is the local one. */
export function parseTime(typed: string, flag: string, now = Date.now()): string {
  const time = new Date(millisecondsOf(typed.trim().toLowerCase().replaceAll(/\s+/g, ' '), now));
  if (time.getTime() >= 0 && time.getUTCFullYear() < 10_000) return time.toISOString();
  throw badInput(
    flag,
    `${flag} must be a time such as 10m, '2 hours ago' or '2026-01-31 12:00', not ${JSON.stringify(typed)}.`,
  );
}

function millisecondsOf(text: string, now: number): number {
  if (text === 'now') return now;
  if (/^\d{9,10}(\.\d+)?$/.test(text)) return Number(text) * 1000;
  const [, date, time = '00:00', zone = ''] = DATE.exec(text) ?? [];
  // Date.parse would take 30 February for a day in March.
  if (date)
    return new Date(date).toJSON()?.startsWith(date)
      ? Date.parse(`${date}T${time}${zone.toUpperCase()}`)
      : Number.NaN;
  const span = text.replace(/ ago$/, '');
  const parts = span.length <= 50 && DURATIONS.test(span) ? span.match(/[\d.]+ ?[a-z]+/g) : null;
  return parts?.reduce((at, part) => at - ms(part as StringValue), now) ?? Number.NaN;
}

/** Such as `5 minutes`. */
export function formatAge(time: string, now = Date.now()): string {
  return ms(Math.max(1000, now - Date.parse(time)), { long: true });
}

/** In the local zone, in a form that `parseTime` takes. */
export function formatTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 19)
    .replace('T', ' ');
}
