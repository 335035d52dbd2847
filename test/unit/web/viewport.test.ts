import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fit, isOnScreen, reveal } from '../../../src/web/topology/viewport.js';

const between = (min: number, max: number) => fc.integer({ min, max });
const frame = fc.record({
  x: between(0, 1600),
  y: between(-3000, 3000),
  width: between(140, 310),
  height: between(32, 44),
});
const size = fc.record({ width: between(320, 2000), height: between(300, 1200) });
const viewport = fc.record({
  x: between(-5000, 5000),
  y: between(-5000, 5000),
  zoom: between(2, 20).map((tenths) => tenths / 10),
});

test('revealing shows the first frame from any view, never zooms in, and then has nothing left to do', () => {
  const property = fc.property(
    fc.array(frame, { minLength: 1 }),
    viewport,
    size,
    (frames, before, canvas) => {
      const after = reveal(frames, before, canvas);
      expect(isOnScreen(frames[0], after, canvas)).toBe(true);
      expect(after.zoom).toBeLessThanOrEqual(before.zoom);
      const again = reveal(frames, after, canvas);
      for (const key of ['x', 'y', 'zoom']) expect(again[key]).toBeCloseTo(after[key]);
    },
  );
  fc.assert(property, { seed: 7 });
});

test('a drawing that is too large to read is shown from the top of its projects', () => {
  const canvas = { width: 360, height: 600 };
  const host = { x: 0, y: 2000, width: 140, height: 44 };
  const projects = [0, 4000].map((y) => ({ x: 900, y, width: 310, height: 200 }));
  const view = fit([host, ...projects], projects, canvas);
  expect([host, ...projects].map((each) => isOnScreen(each, view, canvas))).toEqual([false, true, false]);
});
