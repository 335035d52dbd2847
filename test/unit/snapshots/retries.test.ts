import { expect, onTestFinished, test, vi } from 'vitest';
import { Retries } from '../../../src/snapshots/operations/retries.js';

test('the delay doubles with each retry that fails, and not with an attempt in between', () => {
  const clock = vi.spyOn(performance, 'now');
  onTestFinished(() => clock.mockRestore());
  const retries = new Retries();
  const isDueAt = (seconds: number) => {
    clock.mockReturnValue(seconds * 1000);
    return retries.isDue('id');
  };
  const due = [0, 10, 29, 30, 89, 90].filter((seconds) => {
    const isDue = isDueAt(seconds);
    expect(retries.recordFailure('id', new Error('The disk is full'))).toBe(true);
    return isDue;
  });
  expect(due).toEqual([0, 30, 90]);
});
