import { expect, test } from 'vitest';
import { Simulated } from '../support/engines.js';
import { simulate } from '../support/simulated/start.js';
import { IS_LONG, seedsOf } from './extent.js';
import { runSeeds } from './rig.js';
import { CHANGES, FAULTS } from './steps.js';

const open = async () => new Simulated(await simulate());

test(
  'after random changes and faults, the graph equals the engine and each copy the graph',
  { timeout: 4 * 3_600_000 },
  async () => {
    const tally = await runSeeds(seedsOf({ short: 12, long: 1000 }), IS_LONG ? 5 : 2, open, [
      '--engine-timeout=1s',
    ]);
    if (IS_LONG) console.log(tally);
    if (!process.env.SOAK_SEED)
      expect(Object.keys({ ...CHANGES, ...FAULTS }).filter((name) => !tally[name])).toEqual([]);
  },
);
