import { readdir, readFile, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { relativeWithin } from '../../derive/paths.js';
import { codeOf } from '../../model/errors.js';
import type { MountFacts } from '../../model/facts.js';
import type { ContainerState } from '../../model/vocabulary.js';
import type { ContainerReading } from '../engine.js';
import { EngineFailure, explainConnectionError } from '../failures.js';
import { nullIfNotThere } from '../local-host.js';
import { readCommandLines, unescapeField } from '../processes.js';
import {
  architectureOf,
  execEnvOf,
  mountOf,
  parseEnvironment,
  normalizeMounts,
  DEFAULT_CONTAINER_FACTS,
} from '../readings.js';
import type { LxcClient } from './client.js';

const KEYS = [
  'rootfs.path',
  'rootfs.options',
  'uts.name',
  'init.cwd',
  'environment',
  'mount.entry',
  'mount.fstab',
  'ephemeral',
  'hook.clone',
] as const;
type Key = (typeof KEYS)[number];

const STATES = new Map<string, ContainerState>([
  ['RUNNING', 'running'],
  ['THAWED', 'running'],
  ['FREEZING', 'running'],
  ['STOPPING', 'running'],
  ['FROZEN', 'paused'],
  ['STARTING', 'created'],
  ['STOPPED', 'stopped'],
]);

/** A container's monitor process keeps running briefly after the container has stopped. */
const MONITOR_EXIT_TIMEOUT_MS = 2000;

export interface Container {
  readonly name: string;
  readonly state: ContainerState;
  readonly pid: number | null;
  /** With included configuration files resolved. A running container reports the settings that it started with. */
  readonly settings: ReadonlyMap<Key, readonly string[]>;
  /** Null if the root filesystem is a device, a dataset or an overlay. */
  readonly root: string | null;
  readonly mounts: readonly MountFacts[];
}

/** A container is a directory with a file named `config`. Maps each name to a stamp that changes with that file. */
export async function listConfigs({ directory }: LxcClient): Promise<Map<string, string>> {
  try {
    const stamps = (await readdir(directory)).map(async (name): Promise<[string, string][]> => {
      const config = await stat(join(directory, name, 'config')).catch(nullIfNotThere);
      return config?.isFile() ? [[name, [config.ino, config.ctimeMs].join()]] : [];
    });
    return new Map((await Promise.all(stamps)).flat());
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? ''))
      throw new EngineFailure('absent', `There is no directory ${directory}.`);
    throw explainConnectionError(error, { engineType: 'lxc', endpoint: directory, tlsDirectory: null });
  }
}

/** The containers that have a monitor process, in any network namespace. */
export async function listMonitored({ directory, options }: LxcClient): Promise<string[]> {
  const title = `[lxc monitor] ${directory} `;
  return (await readCommandLines(options.host)).flatMap((line) =>
    line.startsWith(title) ? [line.slice(title.length)] : [],
  );
}

/** LXC's commands reach a container only from the network namespace it was started in. Elsewhere they report it stopped. */
export async function readContainer(
  client: LxcClient,
  name: string,
  monitored: () => Promise<string[]>,
): Promise<Container | null> {
  for (
    const deadline = performance.now() + MONITOR_EXIT_TIMEOUT_MS;
    performance.now() < deadline;
    await sleep(100)
  ) {
    const container = await runLxcInfo(client, name);
    if (container?.state !== 'stopped' || !(await monitored()).includes(name)) return container;
  }
  throw new EngineFailure(
    'denied',
    `${name} in ${client.directory} runs, but LXC's commands cannot reach it from here. Run Portolan in the network namespace that it was started from.`,
  );
}

async function runLxcInfo(client: LxcClient, name: string): Promise<Container | null> {
  const exists = async (): Promise<boolean> =>
    (await stat(join(client.directory, name, 'config')).catch(nullIfNotThere)) !== null;
  if (!(await exists())) return null;
  const argv = client.argvOf('info', name, '--state', '--pid', ...KEYS.map((key) => `--config=lxc.${key}`));
  const output = await client.run(argv).catch(async (error: unknown) => {
    if (await exists()) throw error;
    return null;
  });
  if (output === null) return null;

  const settings = parseSettings(output);
  const [path = '', fstab] = [settings.get('rootfs.path')?.[0], settings.get('mount.fstab')?.[0]];
  const root = /^(?:dir:|btrfs:)?(\/(?!dev\/).*)$/.exec(path)?.[1] ?? null;
  const lines = [
    ...((fstab && (await readFile(fstab, 'utf8').catch(nullIfNotThere))?.split('\n')) || []),
    ...(settings.get('mount.entry') ?? []),
  ];
  return {
    name,
    state: STATES.get(/^State:\s*(\w+)/m.exec(output)?.[1] ?? '') ?? 'unknown',
    pid: Number(/^PID:\s*(\d+)/m.exec(output)?.[1]) || null,
    settings,
    root,
    mounts: parseFstab(lines, root),
  };
}

/** A setting with several values has one on each line, and its name on the first. */
export function parseSettings(output: string): Map<Key, string[]> {
  const settings = new Map<Key, string[]>();
  let values: string[] = [];
  for (const line of output.split('\n').filter((each) => !/^(State|PID):/.test(each))) {
    const key = KEYS.find((each) => line.startsWith(`lxc.${each} =`));
    if (key) settings.set(key, (values = []));
    const value = (key ? line.slice(line.indexOf('=') + 1) : line).trim();
    if (value) values.push(value);
  }
  return settings;
}

/** A target is relative to the root, or is a host's path below it. LXC ignores any other. */
export function parseFstab(fstab: readonly string[], root: string | null): MountFacts[] {
  const mounts = fstab.flatMap((line) => {
    const fields = line.trim().split(/[ \t]+/);
    const [source = '', target, type = '', options = ''] = fields.map(unescapeField);
    const inside = target?.startsWith('/') ? root && relativeWithin(root, posix.resolve(target)) : target;
    return inside && !source.startsWith('#') ? [mountOf(source, inside, type, options.split(','))] : [];
  });
  // A distribution's common configuration binds some of the kernel's directories.
  return normalizeMounts(
    mounts.filter(({ source, target }) => !(source.startsWith('/sys/') && target.startsWith('/sys/'))),
  );
}

export function environmentOf({ settings }: Container): Map<string, string> {
  return parseEnvironment(settings.get('environment') ?? []);
}

export function readingOf(container: Container): ContainerReading {
  const { name, state, pid, settings, root, mounts } = container;
  const workingDir = settings.get('init.cwd')?.[0] ?? '/';
  return {
    facts: {
      ...DEFAULT_CONTAINER_FACTS,
      containerId: name,
      containerName: name,
      state,
      pid,
      hostname: settings.get('uts.name')?.[0] ?? null,
      workingDir,
      readOnlyRoot: settings.get('rootfs.options')?.[0]?.split(',').includes('ro') ?? false,
      ...(root === null && { whyNotKept: 'its root is not a plain directory' }),
    },
    attachments: [],
    mounts,
    ports: [],
    execEnv: execEnvOf(environmentOf(container), { architecture: architectureOf(process.arch), workingDir }),
  };
}
