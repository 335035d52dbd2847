import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { TAGS } from './test/support/levels.js';

export default defineConfig({
  // Otherwise graphql is loaded twice, as ES and as CommonJS, and its classes do not match.
  resolve: { alias: [{ find: /^graphql$/, replacement: 'graphql/index.js' }] },
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/postgres-cluster.ts', 'test/support/labs.ts'],
    setupFiles: ['test/support/choose-lab.ts'],
    reporters: ['default', './test/support/skip-reporter.ts'],
    tags: TAGS,
    // Tests spend much of their time waiting for other processes. Each worker may start a lab.
    maxWorkers: Math.min(2 * availableParallelism(), 8),
    // Loading the server anew for each file would take a second of CPU each time.
    isolate: false,
    // Generous, because they only end a test that hangs. No test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
  },
});
