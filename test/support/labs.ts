// With PORTOLAN_TEST_ENGINES set, each worker has a lab of its own, so that test files can run side by side.
// A test starts the engines that it needs.
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync, readdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestProject } from 'vitest/node';

const SCRIPT = fileURLToPath(new URL('../../scripts/engine-lab', import.meta.url));

declare module 'vitest' {
  interface ProvidedContext {
    labsDirectory: string | undefined;
  }
}

export default function setup(project: TestProject) {
  if (!project.isRootProject() || !process.env.PORTOLAN_TEST_ENGINES) return;
  // Not in /tmp, which may be a tmpfs that no engine can store its layers on.
  const directory = mkdtempSync('/var/tmp/portolan-labs-');
  chmodSync(directory, 0o711);
  project.provide('labsDirectory', directory);
  // Unlike a teardown, this also runs after Ctrl-C.
  process.once('exit', () => {
    for (const name of readdirSync(directory))
      execFileSync('bash', [SCRIPT, 'down'], { env: { ...process.env, ENGINE_LAB: join(directory, name) } });
    rmdirSync(directory);
  });
}
