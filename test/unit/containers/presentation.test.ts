import { expect, test } from 'vitest';
import { safeOutput } from '../../../src/cli/program-output.js';
import { parseTime } from '../../../src/cli/times.js';
import { isRestartLooping } from '../../../src/model/container-problems.js';

const NOW = Date.UTC(2026, 0, 31, 12);
const ago = (minutes: number) => new Date(NOW - minutes * 60_000).toISOString();

test.each([
  ['10m', ago(10)],
  [' 1H30M ', ago(90)],
  ['2 hours  ago', ago(120)],
  ['now', ago(0)],
  ['2026-01-31t13:00+01:00', ago(0)],
  ['2026-01-31 11:59:00Z', ago(1)],
  ['2026-01-31', new Date(2026, 0, 31).toISOString()],
  [String(NOW / 1000), ago(0)],
])('the time %j is understood', (typed, time) => {
  expect(parseTime(typed, '--since', NOW)).toBe(time);
});

test.each([
  ['an hour ago', '1h'],
  ['2026-01-31 7:30 UTC', '2026-01-31T07:30:00Z'],
  ['2026-01-31 08:30+0100', '2026-01-31T07:30:00Z'],
  ['1769844600000', '2026-01-31T07:30:00Z'],
  ['Yesterday 17:00 +14:00', '2026-01-31T03:00:00Z'],
  ['9:05 utc', '2026-01-31T09:05:00Z'],
  ['today', '0:00'],
])('the time %j is %j', (typed, same) => {
  const now = Date.parse('2026-01-31T12:00:00Z');
  expect(parseTime(typed, '--since', now)).toBe(parseTime(same, '--since', now));
});

test.each([
  '',
  '25:00',
  '12:00+9999',
  '10',
  'soon',
  '5 parsecs',
  '2026-02-30',
  '2026-01-31 25:00',
  '9999 years',
])('the time %j is refused', (typed) => {
  expect(() => parseTime(typed, '--since', NOW)).toThrow('--since must be a time');
});

test("a program's output keeps its tabs, and its colours where they show, but cannot control the terminal", () => {
  const text = '\u001b[31mred\u001b]0;title\u0007\tok\r\n\u001b[2J\u009b\rover';
  const escaped = 'red\\u001b]0;title\\u0007\tok\n\\u001b[2J\\u009b\\u000dover';
  expect(safeOutput(text, false)).toBe(escaped);
  expect(safeOutput(text, true)).toBe(`\u001b[31m${escaped}\u001b[0m`);
});

const run = (restartCount: number, startedMinutes: number, more = {}) =>
  ({
    state: 'running',
    restartCount,
    startedAt: ago(startedMinutes),
    finishedAt: ago(startedMinutes),
    ...more,
  }) as const;

test.each([
  ['one restart', run(0, 1), run(1, 0), false],
  ['a second short run', run(1, 1), run(2, 0), true],
  ['a second restart after a long run', run(1, 600), run(2, 0), false],
  ['a young run, seen for the first time', undefined, run(5, 1), true],
  ['the same run, still young', run(5, 9, { isRestartLooping: true }), run(5, 9), true],
  ['the same run, after ten minutes', run(5, 11, { isRestartLooping: true }), run(5, 11), false],
  ["a start by the engine's own restart, which keeps the count", run(5, 600), run(5, 0), false],
  ['a stop', run(5, 1, { isRestartLooping: true }), run(5, 1, { state: 'stopped' }), false],
])('%s: is it a restart loop?', (_, before, after, isLoop) => {
  expect(isRestartLooping(before, after, ago(0))).toBe(isLoop);
});
