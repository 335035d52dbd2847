// Behaviour specific to LXC.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { DRIVERS, resetEngine, serveEngines } from '../support/drivers/all.js';
import { LXC_PATH } from '../support/drivers/lxc.js';
import { runInLab, NO_LAB_REASON } from '../support/lab.js';
import { skipIf } from '../support/prerequisites.js';
import { temporaryTree } from '../support/temporary.js';

skipIf(NO_LAB_REASON);

const engine = DRIVERS.lxc;

async function start() {
  await (await resetEngine(engine)).run('web');
  await engine.stop('web');
  const { take, mutationError } = await serveEngines([engine]);
  return {
    take,
    whyNotRestored: async (id: string) => (await mutationError(`snapshotRestore(id: "${id}")`)).message,
  };
}

test('a restore does not write through what the host has mounted below the root', async () => {
  const [{ take, whyNotRestored }, shared] = [await start(), temporaryTree({ file: 'precious' })];
  const [snapshot, target] = [await take('web'), `${LXC_PATH}/web/rootfs/tmp`];
  await runInLab('mount', '--bind', shared, target);
  onTestFinished(async () => {
    await runInLab('umount', target);
  });
  expect(await whyNotRestored(snapshot)).toContain(`mounted something at ${target}`);
  expect(readFileSync(`${shared}/file`, 'utf8')).toBe('precious');
});

test('a restore does not make a container ephemeral again', async () => {
  const [{ take, whyNotRestored }, file] = [await start(), `${LXC_PATH}/web/config`];
  const persistentConfig = readFileSync(file);
  appendFileSync(file, 'lxc.ephemeral = 1\n');
  const snapshot = await take('web');
  writeFileSync(file, persistentConfig);
  expect(await whyNotRestored(snapshot)).toContain('saved as ephemeral');
});
