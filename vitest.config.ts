import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Otherwise graphql is loaded twice, as ES and as CommonJS, and its classes do not match.
  resolve: { alias: [{ find: /^graphql$/, replacement: 'graphql/index.js' }] },
  test: {
    globalSetup: ['test/support/postgres-cluster.ts'],
    reporters: ['default', './test/support/skip-reporter.ts'],
    // Generous, because they only end a test that hangs. No test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
    projects: [
      {
        extends: true,
        test: { name: 'main', include: ['test/{unit,api,e2e,soak}/**/*.test.ts'], maxWorkers: '100%' },
      },
      // These share the lab's engines, and some stop them. With a lab each, the two can run side by side.
      {
        extends: true,
        test: { name: 'docker-api', include: ['test/engines/docker-api/*.test.ts'], fileParallelism: false },
      },
      {
        extends: true,
        test: {
          name: 'engines',
          include: ['test/engines/**/*.test.ts'],
          exclude: ['test/engines/docker-api/**'],
          fileParallelism: false,
        },
      },
    ],
  },
});
