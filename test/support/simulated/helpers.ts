// A simulated engine's helper containers. Each runs the real tree worker as a child process, on its volumes' directories.
import { spawn } from 'node:child_process';
import type { Duplex } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { HELPER_LABEL } from '../../../src/engines/snapshot-driver.js';
import type { SimulatedEngine } from './engine.js';
import { framed } from './frames.js';

const WORKER = fileURLToPath(new URL('../../../dist/tree-worker.cjs', import.meta.url));

export function runHelpers(engine: SimulatedEngine, directoryOf: (volume: string) => string) {
  const { world } = engine;
  const attached = new Map<string, Duplex>();
  engine.onUpgrade((socket, path) => attached.set(world.container(path.split('/')[2]).id, socket));

  function run({ id, config, mounts, state }, socket: Duplex) {
    // A bind would show a real directory, so it shows nothing.
    const paths = [...(config.Entrypoint ?? []), ...(config.Cmd ?? [])].slice(2).map((target) => {
      const { Name } = mounts.find(({ Destination }) => Destination === target);
      return Name ? directoryOf(Name) : '/nonexistent';
    });
    const worker = spawn(process.execPath, [WORKER, ...paths]);
    socket.pipe(worker.stdin).on('error', () => {});
    worker.stdout.on('data', (chunk) => socket.write(framed(chunk)));
    worker.stderr.on('data', (chunk) => socket.write(framed(chunk, 2)));
    socket.on('close', () => worker.kill('SIGKILL'));
    worker.on('close', (code) => {
      socket.end();
      if (state.Pid) world.stop(id, code ?? 137);
    });
  }

  world.on('event', ({ Action, Actor: { ID, Attributes } }) => {
    const socket = Attributes[HELPER_LABEL] && attached.get(ID);
    if (!socket) return;
    if (Action === 'start') run(world.container(ID), socket);
    if (Action === 'die' || Action === 'destroy') {
      attached.delete(ID);
      socket.end(() => socket.destroy());
    }
  });
}
