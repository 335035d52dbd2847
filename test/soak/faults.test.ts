/** @module-tag standard */
import { expect, test } from 'vitest';
import { Simulated } from '../support/engines.js';
import { simulate } from '../support/simulated/start.js';
import { IS_LONG, seedsOf, TIME_LIMIT } from './extent.js';
import { runSeeds } from './rig.js';
import { CHANGES, FAULTS } from './steps.js';

const open = async () => new Simulated(await simulate());

test(
  'after random changes and faults, the graph equals the engine and each copy the graph',
  TIME_LIMIT,
  async () => {
    const seeds = seedsOf({ short: 12, long: 1000 });
    const tally = await runSeeds(seeds, IS_LONG ? 4 : 2, open, ['--engine-timeout=1s']);
    expect(tally.seeds).toBe(seeds.length);
    const neverTaken = Object.keys({ ...CHANGES, ...FAULTS }).filter((step) => !tally[step]);
    expect(process.env.SOAK_SEED ? [] : neverTaken).toEqual([]);
  },
);
