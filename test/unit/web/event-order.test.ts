import { expect, test } from 'vitest';
import { mergeEvents } from '../../../src/web/events/event-order.js';

/** `b5` has the revision `b` and happened in the fifth second. */
const eventsOf = (text: string) =>
  text
    .split(' ')
    .map((each) => ({ revision: each, at: new Date(Number(each.slice(1)) * 1000).toISOString() }));
const merged = (past: string, live: string, hasMore: boolean) =>
  mergeEvents(eventsOf(past), eventsOf(live), hasMore)
    .map(({ revision }) => revision)
    .join(' ');

test('a live event takes its place by time, once, and before an earlier one of the same millisecond', () => {
  expect(merged('b5 a3', 'b5 c9 d4 e9 f5', false)).toBe('e9 c9 f5 b5 d4 a3');
});

test('a live event that is older than the loaded pages waits for its page', () => {
  expect([merged('b5 a3', 'c1', true), merged('b5 a3', 'c1', false)]).toEqual(['b5 a3', 'b5 a3 c1']);
});
