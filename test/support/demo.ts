// `npm run demo`: Portolan on a simulated engine with a small stack that keeps changing.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SimulatedEngine } from './simulated/engine.js';
import { keepBusy, openShop } from './simulated/shop.js';

const directory = mkdtempSync(join(tmpdir(), 'portolan-demo-'));
process.on('exit', () => rmSync(directory, { recursive: true, force: true }));

const engine = await new SimulatedEngine(join(directory, 'simulated.sock')).start();
openShop(engine.world);
const stopShop = keepBusy(engine.world);

console.log('This is a demo on a SIMULATED engine: no container is real, and nothing is kept.');
// Through the environment, so that flags given to the demo still win. The user's own settings stay out of it.
for (const name of Object.keys(process.env)) if (name.startsWith('PORTOLAN_')) delete process.env[name];
Object.assign(process.env, {
  PORTOLAN_RUNTIME: `docker=${engine.endpoint}`,
  PORTOLAN_NO_AUTO_DETECT: 'true',
  PORTOLAN_DATA_DIR: directory,
  PORTOLAN_HOST_NAME: 'simulated',
});
process.argv.splice(2, 0, 'serve');
await import('../../src/cli/main.js');

stopShop();
await engine.stop();
