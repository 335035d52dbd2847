// The lab of real engines that ENGINE_LAB names, and the way into its namespaces.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, type AddressInfo, type Server } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { ROOT, spawnServer } from './cli.js';

export const inLabDirectory = (...names: string[]) => join(process.env.ENGINE_LAB ?? '', ...names);

export const LACKING_LAB =
  !(process.env.ENGINE_LAB && existsSync(inLabDirectory('ready'))) &&
  'ENGINE_LAB names no running lab (see docs/development.md)';

export async function run(program: string, ...args: string[]) {
  const running = promisify(execFile)(program, args, { maxBuffer: 2 ** 28 });
  // LXD's client waits for settings on its input.
  running.child.stdin!.end();
  return (await running).stdout.trim();
}

export const lab = (...args: string[]) => run('bash', join(ROOT, 'scripts/engine-lab'), ...args);

/** Put before a command, it runs it in the lab, where it is sent SIGTERM when the launcher ends. */
function labLauncher() {
  const outer = readFileSync(inLabDirectory('outer.pid'), 'utf8').trim();
  const init = execFileSync('pgrep', ['-P', outer], { encoding: 'utf8' }).trim();
  return `nsenter --target ${init} --mount --net --pid --cgroup --uts --ipc setpriv --pdeathsig TERM`.split(
    ' ',
  );
}

export function inLab(...argv: string[]) {
  const [program, ...args] = labLauncher();
  return run(program!, ...args, ...argv);
}

export const signalDaemon = (name: string, signal: string) =>
  inLab('kill', '-s', signal, readFileSync(inLabDirectory(`${name}.pid`), 'utf8').trim());

export async function portOf(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

/** A port on this loopback that leads to one on the lab's. */
export function relayIntoLab(port: number | string) {
  const [program, ...args] = labLauncher();
  const relay = createServer({ noDelay: true }, (socket) => {
    const pipe = spawn(program!, [...args, 'busybox', 'nc', '127.0.0.1', String(port)]);
    socket.pipe(pipe.stdin).on('error', () => socket.destroy());
    pipe.stdout.pipe(socket);
    socket.on('error', () => {}).on('close', () => pipe.kill());
  });
  return portOf(relay);
}

/** A server that shares the engines' namespaces, as one on their machine does. */
export function serveInLab(args: string[], dataDir?: string, env = {}) {
  return spawnServer(args, dataDir, {
    env,
    launcher: labLauncher(),
    reach: async (url) => `http://127.0.0.1:${await relayIntoLab(new URL(url).port)}`,
  });
}
