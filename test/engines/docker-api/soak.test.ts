import { expect, test } from 'vitest';
import { seedsOf, TIME_LIMIT } from '../../soak/run-length.js';
import { runSeeds } from '../../soak/runner.js';
import { labEngine } from '../../support/engines.js';
import { LACKING_LAB } from '../../support/lab.js';
import { skipFor } from '../../support/needs.js';

skipFor(LACKING_LAB);

test(
  'after random changes and faults, the graph equals Docker and each replica equals the graph',
  { ...TIME_LIMIT, tags: ['full'] },
  async () => {
    const seeds = seedsOf({ short: 2, long: 20 });
    const counts = await runSeeds(seeds, 1, () => labEngine('docker'), ['--engine-timeout=3s']);
    expect(counts.seeds).toBe(seeds.length);
  },
);
