// Defaults and normalisation that all engines' readings share.
import { posix } from 'node:path';
import { maskValues } from '../model/credentials.js';
import type { ExecEnvFacts, MountFacts, PortFacts } from '../model/facts.js';
import { withholdSecrets } from '../model/secrets.js';
import type { ContainerAction, Propagation } from '../model/vocabulary.js';
import type { ContainerReading, EngineEvent } from './engine.js';
import { byText } from './reply-schemas.js';

/** What engines give a command in a container that sets no PATH. */
export const DEFAULT_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

/** An engine overrides the fields that it reports. */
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

const MAX_FAILURE_LENGTH = 1000;

/** An engine's reason for a failed start, fit to be stored. The cause is at its end. */
export function failureOf(message: string): string {
  const masked = maskValues(message.trim().slice(0, 10 * MAX_FAILURE_LENGTH));
  return masked.length > MAX_FAILURE_LENGTH ? `…${masked.slice(1 - MAX_FAILURE_LENGTH)}` : masked;
}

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

/** The OCI name, rather than the kernel's or Node's. */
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
    ...(type === 'tmpfs' &&
      options.findLast((option) => /^(no)?exec$/.test(option)) === 'noexec' && { isNoExec: true }),
    subpath: null,
  };
}

/** Drops the kernel file systems, which every container has. Of two mounts at one target, the later one wins. */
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

/** Sorts the ports and drops invalid ones. Engines store some settings unchecked. */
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

/** Without an action it only triggers a re-read. Without a name, it is recorded under the container's last known name. */
export function containerEvent(
  containerId: string,
  action?: ContainerAction,
  { at = new Date().toISOString(), containerName = '', exitCode = null as number | null } = {},
): EngineEvent {
  const lifecycle = action ? { at, action, containerName, exitCode, health: null, labels: {} } : null;
  return { about: 'container', containerId, lifecycle };
}
