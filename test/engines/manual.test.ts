// The manual's example that needs LXD, taken from its page.
import { copyFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { DRIVERS, resetEngine } from '../support/drivers/all.js';
import { lxd } from '../support/drivers/lxd.js';
import { inLabDirectory, NO_LAB_REASON, relayIntoLab } from '../support/lab.js';
import { example } from '../support/manual.js';
import { reasonIfMissing, skipIf } from '../support/prerequisites.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { certificateDirectory } from '../support/remote.js';
import { openShell } from '../support/shell.js';
import { temporaryTree } from '../support/temporary.js';

skipIf(NO_LAB_REASON || reasonIfMissing('openssl'));

test("engines.md: LXD is added with the certificates of LXD's own client", async () => {
  await resetEngine(DRIVERS.lxd);
  await lxd('config', 'set', 'core.https_address', '127.0.0.1:8443');
  onTestFinished(async () => {
    await lxd('config', 'unset', 'core.https_address');
  });
  const [keys, home] = [certificateDirectory(), temporaryTree({ '.config/lxc/servercerts/': '' })];
  copyFileSync(`${keys}/cert.pem`, `${home}/.config/lxc/client.crt`);
  copyFileSync(`${keys}/key.pem`, `${home}/.config/lxc/client.key`);
  copyFileSync(inLabDirectory('lxd/server.crt'), `${home}/.config/lxc/servercerts/lab.crt`);
  await lxd('config', 'trust', 'add', `${keys}/cert.pem`);

  const { dataDir, runtimes } = await startPortolan();
  const command = example('docs/engines.md', '--engine-type lxd', {
    'https://lab': `https://127.0.0.1:${await relayIntoLab(8443)}`,
  });
  expect(await openShell({ home, env: { PORTOLAN_DATA_DIR: dataDir } }).run(command)).toContain('Added');
  await eventually(() => runtimes('engineType connection')).toEqual([
    { engineType: 'LXD', connection: 'LIVE' },
  ]);
});
