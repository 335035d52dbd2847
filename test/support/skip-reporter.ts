import type { Reporter, TestCase, TestModule } from 'vitest/node';
import { TAGS } from './levels.js';

const LEVEL = 'they need PORTOLAN_TEST_LEVEL=';

function reasonToSkip(test: TestCase) {
  const level = TAGS.findLast(({ name, skip }) => skip && test.tags.includes(name));
  if (level) return LEVEL + level.name;
  const result = test.result();
  return ('note' in result && result.note) || 'not selected, or their set-up failed';
}

/** Says why tests were skipped. With PORTOLAN_TEST_STRICT set, as in CI, any reason but their level fails the run. */
export default class SkipReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]) {
    const counts = new Map<string, number>();
    for (const test of modules.flatMap((module) => [...module.children.allTests('skipped')])) {
      const reason = reasonToSkip(test);
      counts.set(reason, (counts.get(reason) ?? 0) + 1);
    }
    for (const [reason, count] of counts) console.log(`Skipped ${count}: ${reason}`);
    if (process.env.PORTOLAN_TEST_STRICT && [...counts.keys()].some((reason) => !reason.startsWith(LEVEL))) {
      console.error('PORTOLAN_TEST_STRICT is set, so a skip is a failure.');
      process.exitCode = 1;
    }
  }
}
