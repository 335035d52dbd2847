// Preloaded into a built server. From the first restore or snapshot on, it kills the process after the CRASH_AT-th step with
// an effect: a journal write, a change on the engine, or a restored file. CRASH_AFTER selects the step by name instead.
import { subscribe } from 'node:diagnostics_channel';
import { AsyncLocalStorage } from 'node:async_hooks';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { ContainerdClient } from '../../dist/engines/containerd/client.js';
import { LxdClient } from '../../dist/engines/lxd/client.js';
import { LxcClient } from '../../dist/engines/lxc/client.js';
import { Maintenance } from '../../dist/snapshots/maintenance.js';
import { RecordStore } from '../../dist/store/record-store.js';

let steps = 0;
let phase = 'none';

// Old copies are deleted on a timer. Counting those steps would shift the operation's from one run to the next.
const inCleanup = new AsyncLocalStorage();
const { sweep } = Maintenance.prototype;
Maintenance.prototype.sweep = function () {
  return inCleanup.run(true, () => sweep.call(this));
};

function step(what) {
  if (inCleanup.getStore()) return;
  const { CRASH_AT, CRASH_AFTER } = process.env;
  phase = /^journal (\w+)/.exec(what)?.[1] ?? phase;
  if (CRASH_AFTER ? !what.includes(CRASH_AFTER) : ++steps < Number(CRASH_AT)) return;
  fs.writeSync(2, `Crashed after ${what}, in the phase ${phase}\n`);
  process.kill(process.pid, 'SIGKILL');
}

function after(owner, name, describe) {
  const original = owner[name];
  owner[name] = async function (...args) {
    const result = await original.apply(this, args);
    const what = describe(...args);
    if (what) step(what);
    return result;
  };
}

after(
  RecordStore.prototype,
  'put',
  (_, [record]) => record.kind === 'operation' && `journal ${record.journal?.phase ?? record.status}`,
);
subscribe('http.client.response.finish', ({ request: { method, path } }) => {
  const isToDocker = path.startsWith('/v');
  if (isToDocker && /POST|DELETE/.test(method)) step(`${method} ${path}`);
});

after(LxdClient.prototype, 'perform', (path, { method }) => `${method} ${path}`);
after(LxcClient.prototype, 'run', (argv) => !['lxc-info', 'sync'].includes(argv[0]) && argv.join(' '));
after(
  ContainerdClient.prototype,
  'call',
  (call) => /^Tasks\.(?!Get|Wait)|Update|Remove|Prepare|AddResource/.test(call) && call,
);

const { unlinkSync } = fs;
fs.unlinkSync = (path) => {
  unlinkSync(path);
  step('deleting a file');
};
syncBuiltinESMExports();
