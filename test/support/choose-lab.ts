// Points this worker at its own lab, and never at one that the environment names.
import { inject } from 'vitest';

process.env.ENGINE_LAB = `${inject('labsDirectory') ?? '/nonexistent'}/${process.env.VITEST_POOL_ID}`;
process.env.ENGINE_LAB_VERSIONS = process.env.PORTOLAN_TEST_ENGINES ?? '';
