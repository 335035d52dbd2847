import { expect, test } from 'vitest';
import { seedsOf, TIME_LIMIT } from '../../soak/run-length.js';
import { runSeeds } from '../../soak/runner.js';
import { labEngine } from '../../support/engines.js';
import { NO_LAB_REASON } from '../../support/lab.js';
import { skipIf } from '../../support/prerequisites.js';

skipIf(NO_LAB_REASON);

test(
  'after random changes and faults, the graph equals Docker and each replica equals the graph',
  { ...TIME_LIMIT, tags: ['full'] },
  async () => {
    const seeds = seedsOf({ short: 2, long: 20 });
    const counts = await runSeeds(seeds, 1, () => labEngine('docker'), ['--engine-timeout=3s']);
    expect(counts.seeds).toBe(seeds.length);
  },
);
