import { expect, test } from 'vitest';
import { IS_LONG, seedsOf } from '../../soak/extent.js';
import { runSeeds } from '../../soak/rig.js';
import { labEngine } from '../../support/engines.js';
import { LACKING_LAB } from '../../support/lab.js';
import { skipFor } from '../../support/needs.js';

skipFor(LACKING_LAB);

test(
  'after random changes and faults, the graph equals Docker and each copy the graph',
  { timeout: 3_600_000 },
  async () => {
    const tally = await runSeeds(seedsOf({ short: 2, long: 20 }), 1, () => labEngine('docker'), [
      '--engine-timeout=3s',
    ]);
    if (IS_LONG) console.log(tally);
    expect(tally.run).toBeGreaterThan(0);
  },
);
