/** @module-tag standard */
import { expect, test } from 'vitest';
import { Simulated } from '../support/engines.js';
import { simulate } from '../support/simulated/start.js';
import { IS_LONG, seedsOf, TIME_LIMIT } from './run-length.js';
import { runSeeds } from './runner.js';
import { CHANGES, FAULTS } from './steps.js';

const open = async () => new Simulated(await simulate());

test(
  'after random changes and faults, the graph equals the engine and each replica equals the graph',
  TIME_LIMIT,
  async () => {
    const seeds = seedsOf({ short: 12, long: 1000 });
    const counts = await runSeeds(seeds, IS_LONG ? 4 : 2, open, ['--engine-timeout=1s']);
    expect(counts.seeds).toBe(seeds.length);
    const neverTaken = Object.keys({ ...CHANGES, ...FAULTS }).filter((step) => !counts[step]);
    expect(process.env.SOAK_SEED ? [] : neverTaken).toEqual([]);
  },
);
