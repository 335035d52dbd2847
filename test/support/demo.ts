// `npm run demo`: Portolan on a simulated engine with a small stack that keeps changing.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Disks } from './simulated/disks.js';
import { SimulatedEngine } from './simulated/engine.js';
import { HOST_DIRECTORIES, keepBusy, openDemo } from './simulated/demo-stack.js';
import { serveSizes } from './simulated/sizes.js';
import { IMAGE } from './simulated/world.js';

const directory = mkdtempSync(join(tmpdir(), 'portolan-demo-'));
process.on('exit', () => rmSync(directory, { recursive: true, force: true }));

const engine = await new SimulatedEngine(join(directory, 'simulated.sock')).start();
const disks = new Disks(engine);
serveSizes(engine);
openDemo(engine.world, disks);
const stopShop = keepBusy(engine.world, disks);
// A temporary host root, so that the demo neither reads nor restores a real file.
const hostRoot = join(directory, 'host');
for (const path of HOST_DIRECTORIES) mkdirSync(join(hostRoot, path), { recursive: true });

console.log('This is a demo on a SIMULATED engine: no container is real, and nothing is kept.');
// Set through the environment, so that flags given to the demo take precedence. The user's own settings are ignored.
for (const name of Object.keys(process.env)) if (name.startsWith('PORTOLAN_')) delete process.env[name];
Object.assign(process.env, {
  PORTOLAN_RUNTIME: `docker=${engine.endpoint}`,
  PORTOLAN_NO_AUTO_DETECT: 'true',
  PORTOLAN_DATA_DIR: join(directory, 'data'),
  PORTOLAN_HOST_ROOT: hostRoot,
  PORTOLAN_HELPER_IMAGE: IMAGE,
  PORTOLAN_HOST_NAME: 'simulated',
});
process.argv.splice(2, 0, 'serve');
await import('../../src/cli/main.js');

stopShop();
await engine.stop();
