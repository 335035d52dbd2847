// Where engines may be. Nothing here connects to one.
import { createHash } from 'node:crypto';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { codeOf, messageOf } from '../model/errors.js';
import type { EngineType } from '../model/vocabulary.js';
import { doorOf, parseEndpoint, socketPathOf } from './endpoint.js';
import type { EngineAddress } from './engine.js';

export interface Machine {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly home: string;
  /** What /run and /var/run are below. */
  readonly root: string;
}

export interface Candidate {
  readonly address: EngineAddress;
  /** What led here, such as DOCKER_HOST. */
  readonly source: string;
  /** True where somebody said that an engine is here; false for a place where one often is. */
  readonly expected: boolean;
  /** True for a place that another engine brings along, so that being shut out of it is no fault. */
  readonly incidental?: boolean;
  /** False for a socket that does not exist. */
  readonly exists: boolean;
  /** Equal for two paths to one socket. */
  readonly place: string;
}

export interface Survey {
  readonly candidates: readonly Candidate[];
  /** Settings that name an engine but could not be understood. */
  readonly problems: readonly string[];
}

export type Lead = Omit<Candidate, 'exists' | 'place'>;

export function thisMachine(): Machine {
  return { env: { ...process.env }, home: homedir(), root: '/' };
}

export function configuredLead(address: EngineAddress): Lead {
  return { address, source: '--runtime', expected: true };
}

/** The `configured` engines, then those that `machine` suggests. Two paths to one socket give one candidate. */
export async function locateEngines(configured: readonly Lead[], machine: Machine | null): Promise<Survey> {
  const leads = [...configured];
  const problems: string[] = [];
  if (machine) {
    for (const find of [dockerHost, dockerContext, ...VARIABLES.map(fromVariable), usualSockets]) {
      try {
        leads.push(...(await find(machine)));
      } catch (error) {
        problems.push(messageOf(error));
      }
    }
  }

  const candidates = new Map<string, Candidate>();
  for (const lead of leads) {
    const { place, exists } = await placeOf(lead.address.endpoint);
    const door = doorOf({ ...lead.address, endpoint: place });
    if (!candidates.has(door)) candidates.set(door, { ...lead, exists, place });
  }
  return { candidates: [...candidates.values()], problems };
}

async function placeOf(endpoint: string): Promise<{ place: string; exists: boolean }> {
  const socket = socketPathOf(endpoint);
  try {
    return { place: socket === null ? endpoint : await realpath(socket), exists: true };
  } catch {
    // Also where a parent directory is closed to us, as /run/podman is: that says nothing of an engine.
    return { place: endpoint, exists: false };
  }
}

function named(
  engineType: EngineType,
  url: string,
  source: string,
  tlsDirectory: string | null = null,
): Lead[] {
  return [
    {
      address: { engineType, endpoint: parseEndpoint(url, source, engineType), tlsDirectory },
      source,
      expected: true,
    },
  ];
}

function dockerConfigOf({ env, home }: Machine): string {
  return env.DOCKER_CONFIG || join(home, '.docker');
}

async function dockerHost(machine: Machine): Promise<Lead[]> {
  const { DOCKER_HOST, DOCKER_TLS_VERIFY, DOCKER_CERT_PATH } = machine.env;
  const tlsDirectory = DOCKER_TLS_VERIFY ? DOCKER_CERT_PATH || dockerConfigOf(machine) : null;
  return DOCKER_HOST?.trim() ? named('docker', DOCKER_HOST, 'DOCKER_HOST', tlsDirectory) : [];
}

type Variable = readonly [name: string, engineType: EngineType, socket?: string];

const VARIABLES: readonly Variable[] = [
  ['CONTAINER_HOST', 'podman'],
  ['CONTAINERD_ADDRESS', 'containerd'],
  ['CONTAINER_RUNTIME_ENDPOINT', 'cri-o'],
  ['LXD_DIR', 'lxd', '/unix.socket'],
  ['INCUS_DIR', 'lxd', '/unix.socket'],
  ['LXC_PATH', 'lxc'],
];

function fromVariable([name, engineType, socket = '']: Variable): (machine: Machine) => Promise<Lead[]> {
  return async ({ env }) => {
    const value = env[name]?.trim();
    return value ? named(engineType, value + socket, name) : [];
  };
}

const DockerConfig = z.object({ currentContext: z.string().optional() });
const ContextMeta = z.object({ Endpoints: z.object({ docker: z.object({ Host: z.string() }) }) });

async function dockerContext(machine: Machine): Promise<Lead[]> {
  const config = dockerConfigOf(machine);
  const name =
    machine.env.DOCKER_CONTEXT || (await readJson(join(config, 'config.json'), DockerConfig))?.currentContext;
  if (!name || name === 'default') return [];

  const folder = createHash('sha256').update(name).digest('hex');
  const meta = await readJson(join(config, 'contexts', 'meta', folder, 'meta.json'), ContextMeta);
  if (!meta)
    throw new Error(
      `The Docker context "${name}" does not exist. Choose another with \`docker context use\`.`,
    );
  const tls = join(config, 'contexts', 'tls', folder, 'docker');
  const hasTls = await stat(tls).catch(() => null);
  return named('docker', meta.Endpoints.docker.Host, `Docker context "${name}"`, hasTls ? tls : null);
}

async function readJson<T>(file: string, shape: z.ZodType<T>): Promise<T | undefined> {
  try {
    const text = new TextDecoder().decode(await readFile(file)).trim();
    return text ? shape.parse(JSON.parse(text)) : undefined;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    // Without the parser's message, which quotes the file and so could show a registry's password.
    throw new Error(`Cannot read ${file} (${codeOf(error) ?? 'not the JSON that Docker writes'}).`, {
      cause: error,
    });
  }
}

async function usualSockets({ env, home, root }: Machine): Promise<Lead[]> {
  const runtimeDirectories = env.XDG_RUNTIME_DIR ? [env.XDG_RUNTIME_DIR] : [];
  const colimaProfiles = await readdir(join(home, '.colima')).catch(() => []);
  const docker = [
    join(root, 'var/run/docker.sock'),
    ...runtimeDirectories.map((directory) => join(directory, 'docker.sock')),
    join(home, '.docker/run/docker.sock'),
    ...colimaProfiles.map((profile) => join(home, '.colima', profile, 'docker.sock')),
    join(home, '.orbstack/run/docker.sock'),
    join(home, '.rd/docker.sock'),
  ];
  const podman = [join(root, 'run'), ...runtimeDirectories].map((directory) =>
    join(directory, 'podman/podman.sock'),
  );
  const belowRoot = (...paths: string[]): string[] => paths.map((path) => join(root, path));
  const lxd = belowRoot(
    'var/snap/lxd/common/lxd/unix.socket',
    'var/lib/lxd/unix.socket',
    'run/incus/unix.socket',
    'var/lib/incus/unix.socket',
  );
  const usual =
    (engineType: EngineType, incidental = false) =>
    (socket: string) => ({
      incidental,
      address: { engineType, endpoint: `unix://${socket}`, tlsDirectory: null },
      source: 'a usual place',
      expected: false,
    });
  return [
    ...docker.map(usual('docker')),
    ...podman.map(usual('podman')),
    // Docker installs containerd, and LXD installs LXC.
    ...belowRoot('run/containerd/containerd.sock').map(usual('containerd', true)),
    ...belowRoot('run/k3s/containerd/containerd.sock').map(usual('containerd')),
    ...belowRoot('run/crio/crio.sock').map(usual('cri-o')),
    ...lxd.map(usual('lxd')),
    ...[join(root, 'var/lib/lxc'), join(home, '.local/share/lxc')].map(usual('lxc', true)),
  ];
}
