// The lab of real engines that ENGINE_LAB names, and access to its namespaces.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, readFileSync } from 'node:fs';
import { createServer, type AddressInfo, type Server } from 'node:net';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { onCleanup } from './cleanup.js';
import { ROOT, spawnServer } from './cli.js';
import { temporaryDirectory } from './temporary.js';

export const inLabDirectory = (...names: string[]) => join(process.env.ENGINE_LAB ?? '', ...names);

export const NO_LAB_REASON =
  !process.env.PORTOLAN_TEST_ENGINES && 'PORTOLAN_TEST_ENGINES is not set (see docs/development.md)';

/** False for Debian 12's Docker, Podman and containerd. */
export const HAS_CURRENT_ENGINES = process.env.PORTOLAN_TEST_ENGINES !== 'old';
export const isOldPodman = ({ name }: { name: string }) => name === 'podman' && !HAS_CURRENT_ENGINES;

/** The uid and gid of the lab's ordinary user. */
export const LAB_UID = 4242;

export async function run(program: string, ...args: string[]) {
  const running = promisify(execFile)(program, args, { maxBuffer: 2 ** 28 });
  // LXD's client waits for settings on stdin.
  running.child.stdin!.end();
  return (await running).stdout.trim();
}

export const lab = (...args: string[]) => run('bash', join(ROOT, 'scripts/engine-lab'), ...args);

/** Asking the script whether a daemon runs would take much of a test's time. */
export const ensureUp = async (engine: string, sign = `${engine}.pid`) =>
  existsSync(inLabDirectory(sign)) || lab('up', engine);

/** A command prefix that runs the command in the lab, where it is sent SIGTERM when the launcher exits. */
function labLauncher() {
  const init = readFileSync(inLabDirectory('init.pid'), 'utf8').trim();
  return `nsenter --target ${init} --mount --net --pid --cgroup --uts --ipc setpriv --pdeathsig TERM`.split(
    ' ',
  );
}

export function runInLab(...argv: string[]) {
  const [program, ...args] = labLauncher();
  return run(program!, ...args, ...argv);
}

export const signalDaemon = (name: string, signal: string) =>
  runInLab('kill', '-s', signal, readFileSync(inLabDirectory(`${name}.pid`), 'utf8').trim());

export async function listenOnFreePort(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onCleanup(() => void server.close());
  return (server.address() as AddressInfo).port;
}

/** A port on this loopback that is forwarded to one on the lab's. */
export function relayIntoLab(port: number | string) {
  const [program, ...args] = labLauncher();
  const relay = createServer({ noDelay: true, allowHalfOpen: true }, (socket) => {
    const pipe = spawn(program!, [...args, 'busybox', 'nc', '127.0.0.1', String(port)]);
    socket.pipe(pipe.stdin).on('error', () => socket.destroy());
    pipe.stdout.pipe(socket);
    socket.on('error', () => {}).on('close', () => pipe.kill());
  });
  return listenOnFreePort(relay);
}

/** The lab's user may have no access to the checkout or to Node, so the lab also mounts both under /run. */
async function asLabUser() {
  const script = 'mountpoint -q "$1" || mount --mkdir --bind "$0" "$1"';
  await runInLab('sh', '-c', script, ROOT, '/run/portolan');
  await runInLab('sh', '-c', script, dirname(dirname(process.execPath)), '/run/node');
  return {
    launcher: [...labLauncher(), '--reuid=lab', '--regid=lab', '--init-groups'],
    node: '/run/node/bin/node',
    main: '/run/portolan/dist/cli/main.js',
  };
}

/** A server that shares the engines' namespaces, as one on their machine does. */
export async function serveInLab(
  args: string[],
  { dataDir = temporaryDirectory(), env = {}, asUser = false, main = undefined as string | undefined },
) {
  if (asUser) chownSync(dataDir, LAB_UID, LAB_UID);
  return spawnServer(args, dataDir, {
    env,
    ...(asUser ? await asLabUser() : { launcher: labLauncher() }),
    ...(main && { main }),
    reach: async (url) => `http://127.0.0.1:${await relayIntoLab(new URL(url).port)}`,
  });
}
