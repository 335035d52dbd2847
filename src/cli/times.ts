// Times as people type and read them.
import ms, { type StringValue } from 'ms';
import { badInput } from '../model/errors.js';

/** A day, a time of day with perhaps a zone, or both. */
const DATE =
  /^(\d{4}-\d\d-\d\d|today|yesterday)?(?:(?:^|[t ])(\d\d?:\d\d)(:\d\d(?:\.\d+)?)? ?(z|utc|gmt|[+-]\d\d:?\d\d)?)?$/;
const DAY_MS = 86_400_000;
const DURATIONS = /^(?:\d+(?:\.\d+)? ?[a-z]+ ?){1,6}$/;

/** `10m`, `1h30m`, `2 days ago`, a day, a time of day or both, or Unix time. Without a zone, it is the local one. */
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
  if (/^\d{13}$/.test(text)) return Number(text);
  const [whole, day = 'today', time = '0:00', seconds = '', typedZone = ''] = DATE.exec(text) ?? [];
  if (whole) {
    const zone = typedZone.replace(/^(z|utc|gmt)$/, '+0000').replace(/(?<=^.\d\d):?/, ':');
    const date = /^\d/.test(day) ? day : dateOf(now, zone, day === 'yesterday' ? 1 : 0);
    // Date.parse would take 30 February for a day in March.
    return new Date(date).toJSON()?.startsWith(date)
      ? Date.parse(`${date}T${time.padStart(5, '0')}${seconds}${zone}`)
      : Number.NaN;
  }
  const span = text.replace(/ ago$/, '').replace(/^an? /, '1 ');
  const parts = span.length <= 50 && DURATIONS.test(span) ? span.match(/[\d.]+ ?[a-z]+/g) : null;
  return parts?.reduce((at, part) => at - ms(part as StringValue), now) ?? Number.NaN;
}

/** In that zone, or the local one. */
function dateOf(now: number, zone: string, daysBack: number): string {
  const offsetMs = zone
    ? -Date.parse(`1970-01-01T00:00${zone}`)
    : -new Date(now).getTimezoneOffset() * 60_000;
  return new Date(now + offsetMs - daysBack * DAY_MS).toJSON()?.slice(0, 10) ?? '';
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
