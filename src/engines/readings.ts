// What makes the readings of different engines alike.
import { posix } from 'node:path';
import type { ExecEnvFacts, MountFacts, PortFacts } from '../model/facts.js';
import { withholdSecrets } from '../model/secrets.js';
import type { ContainerAction, Propagation } from '../model/vocabulary.js';
import type { ContainerReading, EngineEvent } from './engine.js';
import { byText } from './shapes.js';

/** What engines give a command in a container that sets no PATH. */
export const DEFAULT_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

/** For an engine to fill in what it knows. */
export const DEFAULT_CONTAINER_FACTS = {
  namespace: null,
  group: null,
  health: null,
  exitCode: null,
  imageRef: null,
  imageId: null,
  pid: null,
  hostname: null,
  workingDir: null,
  readOnlyRoot: false,
  engineCreatedAt: null,
  startedAt: null,
  finishedAt: null,
  labels: {},
} satisfies Partial<ContainerReading['facts']>;

/** An entry without `=` unsets its variable. */
export function parseEnvironment(entries: readonly string[]): Map<string, string> {
  return new Map(
    entries.flatMap((entry) => {
      const equals = entry.indexOf('=');
      return equals > 0 ? [[entry.slice(0, equals), entry.slice(equals + 1)]] : [];
    }),
  );
}

export function assignmentsOf(variables: Readonly<Record<string, string>>): string[] {
  return Object.entries(variables).map(([name, value]) => `${name}=${value}`);
}

export function variablesOf(
  environment: ReadonlyMap<string, string>,
): Pick<ExecEnvFacts, 'pathDirs' | 'envVars'> {
  return {
    // An empty entry is the working directory.
    pathDirs: (environment.get('PATH') ?? DEFAULT_PATH).split(':').map((directory) => directory || '.'),
    envVars: withholdSecrets(environment),
  };
}

export function execEnvOf(
  environment: ReadonlyMap<string, string>,
  more: Partial<ExecEnvFacts>,
): ExecEnvFacts {
  const shell = environment.get('SHELL') ?? null;
  return {
    ...variablesOf(environment),
    shell,
    os: 'linux',
    architecture: null,
    user: null,
    workingDir: null,
    ...more,
  };
}

const ARCHITECTURES = new Map([
  ['x86_64', 'amd64'],
  ['x64', 'amd64'],
  ['aarch64', 'arm64'],
  ['armv7l', 'arm'],
  ['i686', '386'],
]);

/** As images spell it, and not as the kernel or Node does. */
export function architectureOf(name: string): string {
  return ARCHITECTURES.get(name) ?? name;
}

export const PROPAGATIONS: readonly Propagation[] = [
  'rprivate',
  'private',
  'rshared',
  'shared',
  'rslave',
  'slave',
];

/** From the fields of a line of fstab. */
export function mountOf(
  source: string,
  target: string,
  type: string,
  options: readonly string[],
): MountFacts {
  const isBind = type === 'bind' || options.includes('bind') || options.includes('rbind');
  return {
    mountType: isBind ? 'bind' : type === 'tmpfs' ? 'tmpfs' : 'other',
    // Any other source can hold a share's password.
    source: isBind ? posix.normalize(source).replace(/(?<=.)\/$/, '') : type,
    target: posix.resolve('/', target),
    readOnly: options.findLast((option) => option === 'ro' || option === 'rw') === 'ro',
    propagation: (isBind && PROPAGATIONS.find((each) => options.includes(each))) || null,
    subpath: null,
  };
}

/** Without the kernel's own, which every container has. Of two at one target, the later is the one that shows. */
export function normalizeMounts(mounts: readonly MountFacts[]): MountFacts[] {
  const own = mounts.filter(
    ({ mountType, target }) =>
      mountType === 'bind' || mountType === 'volume' || !/^\/(proc|sys|dev)(\/|$)/.test(target),
  );
  return [...new Map(own.map((mount) => [mount.target, mount])).values()].toSorted(
    byText(({ target }) => target),
  );
}

export const MAX_PORT = 65_535;

export function isPort(number: number): boolean {
  return Number.isInteger(number) && number >= 1 && number <= MAX_PORT;
}

/** In order, and without those that no socket could have. Engines store some settings unchecked. */
export function normalizePorts(ports: readonly PortFacts[]): PortFacts[] {
  return ports
    .filter(({ containerPort, hostPort }) => isPort(containerPort) && (hostPort === null || isPort(hostPort)))
    .toSorted(byPort);
}

function byPort(a: PortFacts, b: PortFacts): number {
  return (
    a.containerPort - b.containerPort ||
    a.protocol.localeCompare(b.protocol) ||
    (a.hostIp ?? '').localeCompare(b.hostIp ?? '') ||
    (a.hostPort ?? 65_536) - (b.hostPort ?? 65_536)
  );
}

/** Without an action it is only a prompt. Without a name, the step is told under the one that the container is known by. */
export function containerEvent(
  containerId: string,
  action?: ContainerAction,
  { at = new Date().toISOString(), containerName = '', exitCode = null as number | null } = {},
): EngineEvent {
  const step = action ? { at, action, containerName, exitCode, health: null, labels: {} } : null;
  return { about: 'container', containerId, step };
}
