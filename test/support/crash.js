// Preloaded into a built server. It kills the process after the CRASH_AT-th step with an effect: a journal write, a change on
// the engine or in the repository, or some progress of the tree worker. CRASH_AFTER selects the step by name instead.
// CRASH_IN says whose steps count: those of an `operation` (the default), of the `maintenance` that follows a change to a
// record, or all from the `start` of the process.
import { subscribe } from 'node:diagnostics_channel';
import { AsyncLocalStorage } from 'node:async_hooks';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { ContainerdClient } from '../../dist/engines/containerd/client.js';
import { LxdClient } from '../../dist/engines/lxd/client.js';
import { LxcClient } from '../../dist/engines/lxc/client.js';
import { Maintenance } from '../../dist/snapshots/operations/maintenance.js';
import { WorkerChannel } from '../../dist/snapshots/worker/channel.js';
import { RecordStore } from '../../dist/store/record-store.js';

const { CRASH_AT, CRASH_AFTER, CRASH_IN = 'operation' } = process.env;
const DATA_DIR = process.argv[process.argv.indexOf('--data-dir') + 1];

let steps = 0;
let phase = 'none';
let hasWrittenRecord = false;

// Garbage is also collected on a timer. Counting those steps would shift an operation's from one run to the next.
const inMaintenance = new AsyncLocalStorage();
const { sweep } = Maintenance.prototype;
Maintenance.prototype.sweep = function (...args) {
  return inMaintenance.run(true, () => sweep.apply(this, args));
};

function isCounted() {
  const current = inMaintenance.getStore() ? 'maintenance' : 'operation';
  return CRASH_IN === 'start' || (CRASH_IN === current && hasWrittenRecord);
}

function step(what) {
  if (!isCounted()) return;
  phase = /^journal (\w+)/.exec(what)?.[1] ?? phase;
  if (CRASH_AFTER ? !what.includes(CRASH_AFTER) : ++steps < Number(CRASH_AT)) return;
  fs.writeSync(2, `Crashed after ${what}, in the phase ${phase}\n`);
  process.kill(process.pid, 'SIGKILL');
}

function after(owner, name, describe) {
  const original = owner[name];
  owner[name] = async function (...args) {
    const result = await original.apply(this, args);
    const what = describe(args, result);
    if (what) step(what);
    return result;
  };
}

after(RecordStore.prototype, 'put', ([, [record]]) => {
  hasWrittenRecord = true;
  return record?.kind === 'operation' && `journal ${record.journal?.phase ?? record.status}`;
});
subscribe('http.client.response.finish', ({ request: { method, path } }) => {
  const isToDocker = path.startsWith('/v');
  if (isToDocker && /POST|DELETE/.test(method)) step(`${method} ${path}`);
});

after(LxdClient.prototype, 'perform', ([path, { method }]) => `${method} ${path}`);
after(LxcClient.prototype, 'run', ([argv]) => !['lxc-info', 'sync'].includes(argv[0]) && argv.join(' '));
after(
  ContainerdClient.prototype,
  'call',
  ([call]) => /^Tasks\.(?!Get|Wait)|Update|Remove|Prepare|AddResource/.test(call) && call,
);

after(WorkerChannel.prototype, 'receive', (_, received) => {
  const type = received?.message.type;
  return ['get', 'done'].includes(type) && `the worker's ${type}`;
});

// Version 0.1.0 kept its copies in `snapshots`, which the migration removes.
const isStored = (path) =>
  ['repository', 'snapshots'].some((name) => String(path).startsWith(`${DATA_DIR}/${name}`));
for (const name of ['rename', 'unlink', 'rm'])
  after(fs.promises, name, ([path]) => isStored(path) && `${name} ${path}`);
syncBuiltinESMExports();
