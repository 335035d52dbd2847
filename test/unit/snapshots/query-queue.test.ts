import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { QueryQueue } from '../../../src/snapshots/query-queue.js';

test('equal queries share a run unless it has begun, and others run two at a time', async () => {
  const queue = new QueryQueue();
  let [runs, running, mostAtOnce] = [0, 0, 0];
  async function work() {
    const run = ++runs;
    mostAtOnce = Math.max(mostAtOnce, ++running);
    await sleep(5);
    running--;
    return run;
  }
  const twenty = (keyOf: (index: number) => unknown) =>
    Promise.all(Array.from({ length: 20 }, (_, index) => queue.run([keyOf(index)], work)));
  expect(new Set(await twenty(() => 'same'))).toEqual(new Set([1]));
  expect(await queue.run(['same'], () => queue.run(['same'], work))).toBe(2);
  expect(new Set(await twenty((index) => index)).size).toBe(20);
  expect(mostAtOnce).toBe(2);
});

test('a query is refused when 100 are waiting', async () => {
  const queue = new QueryQueue();
  const outcomes = await Promise.allSettled(
    Array.from({ length: 101 }, (_, index) => queue.run([index], async () => {})),
  );
  expect(outcomes.filter(({ status }) => status === 'rejected')).toMatchObject([
    { reason: { code: 'LIMIT_EXCEEDED' } },
  ]);
});
