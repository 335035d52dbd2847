import type { Reporter, TestModule } from 'vitest/node';

/** Says why tests were skipped. With PORTOLAN_TEST_STRICT set, as in CI, a skip fails the run. */
export default class SkipReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]) {
    const counts = new Map<string, number>();
    for (const test of modules.flatMap((module) => [...module.children.allTests('skipped')])) {
      const result = test.result();
      const reason = ('note' in result && result.note) || 'not selected, or their set-up failed';
      counts.set(reason, (counts.get(reason) ?? 0) + 1);
    }
    for (const [reason, count] of counts) console.log(`Skipped ${count}: ${reason}`);
    if (counts.size > 0 && process.env.PORTOLAN_TEST_STRICT) {
      console.error('PORTOLAN_TEST_STRICT is set, so a skip is a failure.');
      process.exitCode = 1;
    }
  }
}
