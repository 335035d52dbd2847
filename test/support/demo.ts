// `npm run demo`: Portolan on a simulated engine with a small stack that has a history, and keeps changing.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readSettings } from '../../src/server/settings.js';
import { RECORDED_ORDERS, recordHistory } from './simulated/demo-history.js';
import { runDemoCommand } from './simulated/demo-shell.js';
import { keepBusy, MEGABYTES } from './simulated/demo-stack.js';
import { Disks } from './simulated/disks.js';
import { SimulatedEngine } from './simulated/engine.js';
import { serveSizes } from './simulated/sizes.js';
import { IMAGE } from './simulated/world.js';

const directory = mkdtempSync(join(tmpdir(), 'portolan-demo-'));
process.on('exit', () => rmSync(directory, { recursive: true, force: true }));
// Until `serve` handles them, a signal would end the process without the line above.
const exit = () => process.exit(130);
process.on('SIGINT', exit).on('SIGTERM', exit);

const engine = await new SimulatedEngine(join(directory, 'simulated.sock')).start();
const disks = new Disks(engine, runDemoCommand);
serveSizes(engine, MEGABYTES);
// A temporary host root, so that the demo neither reads nor restores a real file.
const hostRoot = join(directory, 'host');
mkdirSync(hostRoot);
// Below the host root, where a fork's directories have to be.
const dataDir = join(hostRoot, 'var/lib/portolan');

console.log(
  'This is a demo on a SIMULATED engine: no container is real, its past hour is made up, and nothing is kept.',
);
// Set through the environment, so that flags given to the demo take precedence. The user's own settings are ignored.
for (const name of Object.keys(process.env)) if (name.startsWith('PORTOLAN_')) delete process.env[name];
Object.assign(process.env, {
  PORTOLAN_RUNTIME: `docker=${engine.endpoint}`,
  PORTOLAN_NO_AUTO_DETECT: 'true',
  PORTOLAN_DATA_DIR: dataDir,
  PORTOLAN_HOST_ROOT: hostRoot,
  PORTOLAN_HELPER_IMAGE: IMAGE,
  PORTOLAN_HOST_NAME: 'simulated',
});
await recordHistory(engine.world, disks, readSettings({ port: ['0'] }, process.env));
const stopShop = keepBusy(engine.world, disks, RECORDED_ORDERS);
console.log(`For the command line: export PORTOLAN_DATA_DIR=${dataDir}`);

process.argv.splice(2, 0, 'serve');
process.off('SIGINT', exit).off('SIGTERM', exit);
await import('../../src/cli/main.js');

stopShop();
await engine.stop();
