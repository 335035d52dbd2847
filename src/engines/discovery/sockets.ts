// Local sockets: those that a variable names, and those at default paths.
import { access, constants, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { EngineType } from '../../model/vocabulary.js';
import { socketPathOf } from '../endpoint.js';
import { namedLocation, type Location, type Machine } from './locations.js';

type Variable = readonly [name: string, engineType: EngineType, socket?: string];

export const SOCKET_VARIABLES: readonly Variable[] = [
  ['CONTAINERD_ADDRESS', 'containerd'],
  ['CONTAINER_RUNTIME_ENDPOINT', 'cri-o'],
  ['LXD_SOCKET', 'lxd'],
  ['LXD_DIR', 'lxd', '/unix.socket'],
  ['INCUS_SOCKET', 'lxd'],
  ['INCUS_DIR', 'lxd', '/unix.socket'],
  ['LXC_PATH', 'lxc'],
];

export async function findByVariable(
  { env }: Machine,
  [name, engineType, socket]: Variable,
): Promise<Location[]> {
  const value = env[name]?.trim();
  if (!value) return [];
  const location = namedLocation(engineType, value + (socket ?? ''), name);
  return [socket ? await chooseIncusSocket(location) : location];
}

export async function findDefaultSockets({ env, home, root }: Machine): Promise<Location[]> {
  const inRuntimeDirectory = (name: string): string[] =>
    env.XDG_RUNTIME_DIR ? [join(env.XDG_RUNTIME_DIR, name)] : [];
  const belowRoot = (...paths: string[]): string[] => paths.map((path) => join(root, path));
  const colimaProfiles = await readdir(join(home, '.colima')).catch(() => []);
  const docker = [
    ...belowRoot('var/run/docker.sock'),
    ...inRuntimeDirectory('docker.sock'),
    join(home, '.docker/run/docker.sock'),
    ...colimaProfiles.map((profile) => join(home, '.colima', profile, 'docker.sock')),
    join(home, '.orbstack/run/docker.sock'),
    join(home, '.rd/docker.sock'),
  ];
  const machineDirectories = [
    ...inRuntimeDirectory('podman'),
    ...(env.TMPDIR ? [join(env.TMPDIR, 'podman')] : []),
  ];
  const podman = [
    ...belowRoot('run/podman/podman.sock'),
    ...inRuntimeDirectory('podman/podman.sock'),
    ...(await Promise.all(machineDirectories.map(listMachineSockets))).flat(),
  ];
  const lxd = belowRoot(
    'var/snap/lxd/common/lxd/unix.socket',
    'var/lib/lxd/unix.socket',
    'run/incus/unix.socket',
    'var/lib/incus/unix.socket',
  );
  const defaultLocation =
    (engineType: EngineType, incidental = false) =>
    (socket: string): Location => ({
      incidental,
      address: { engineType, endpoint: `unix://${socket}`, tlsDirectory: null },
      source: 'a usual place',
      expected: false,
    });
  return [
    ...docker.map(defaultLocation('docker')),
    ...podman.map(defaultLocation('podman')),
    // Docker installs containerd, and LXD installs LXC.
    ...belowRoot('run/containerd/containerd.sock').map(defaultLocation('containerd', true)),
    ...belowRoot('run/k3s/containerd/containerd.sock').map(defaultLocation('containerd')),
    ...belowRoot('run/crio/crio.sock').map(defaultLocation('cri-o')),
    ...(await Promise.all(lxd.map(defaultLocation('lxd')).map(chooseIncusSocket))),
    ...[join(root, 'var/lib/lxc'), join(home, '.local/share/lxc')].map(defaultLocation('lxc', true)),
  ];
}

/** Podman machine's `NAME-api.sock`. Only this user's, since others may write to a temporary directory too. */
async function listMachineSockets(directory: string): Promise<string[]> {
  const names = (await readdir(directory).catch(() => [])).filter((name) => name.endsWith('-api.sock'));
  const sockets = names.map((name) => join(directory, name));
  const stats = await Promise.all(sockets.map((socket) => stat(socket).catch(() => null)));
  return sockets.filter((_, index) => stats[index]?.uid === process.geteuid?.());
}

/** A user in the group `incus`, and not `incus-admin`, reaches a project of their own through `unix.socket.user`. */
async function chooseIncusSocket(location: Location): Promise<Location> {
  const { address } = location;
  const socket = socketPathOf(address.endpoint) ?? '';
  const canWrite = (path: string): Promise<boolean> =>
    access(path, constants.W_OK).then(
      () => true,
      () => false,
    );
  if ((await canWrite(socket)) || !(await canWrite(`${socket}.user`))) return location;
  return { ...location, address: { ...address, endpoint: `${address.endpoint}.user` } };
}
