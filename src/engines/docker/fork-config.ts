// Turns a saved container's config into that of its copy in a fork.
import { FORK_LABEL, forkNameOf } from '../../model/forks.js';
import type { ForkOptions } from '../snapshot-driver.js';
import { detailsOf, nameOf, type Details, type Reference } from './container-config.js';
import type { PodDefinition } from './definitions.js';
import { withForkMounts } from './fork-mounts.js';
import { withForkNetworks } from './fork-networks.js';
import { flagValues, splitAt } from './podman-inspect.js';
import { providersOf } from './references.js';

type Labels = Record<string, string>;

/** With these, another program would take the copy for a container that it manages, or send it the original's requests. */
const MANAGER_LABELS =
  /^(com\.docker\.(compose|swarm|stack)\.|io\.podman\.compose\.|io\.kubernetes\.|io\.containers\.autoupdate|PODMAN_SYSTEMD_UNIT$|traefik\.|caddy(\.|_|$))/;
const KEPT_LABELS = /^com\.docker\.compose\.(service|container-number|oneoff|depends_on)$/;
const PROJECT_LABELS = ['com.docker.compose.project', 'io.podman.compose.project'];

function memberOf(saved: Details, ref: string, members: readonly Details[]): Details | undefined {
  const id = saved.references?.find((each) => each.ref === ref)?.id ?? ref;
  return members.find(({ inspect }) => inspect.Id === id || nameOf(inspect) === ref);
}

export function checkFork(
  saved: Details,
  members: readonly Details[],
): { blockers: string[]; warnings: string[] } {
  const { HostConfig } = saved.native ?? saved.inspect;
  const [{ native }, infra] = [saved, saved.pod?.infra];
  const flags = (name: string): string[] => (native ? flagValues(native, name) : []);
  const modesOf = (name: string): string[] =>
    [HostConfig, infra?.HostConfig].map((each) => String(each?.[name]));
  const isShared = (name: string): boolean => modesOf(name).some((mode) => /^(host$|ns:)/.test(mode));
  const outsiders = providersOf(HostConfig)
    .filter((ref) => ref !== infra?.Id && !memberOf(saved, ref, members))
    .map((ref) => saved.references?.find((each) => each.ref === ref)?.name ?? ref);
  const clauses = (all: Record<string, unknown>): string[] =>
    Object.keys(all).filter((clause) => all[clause]);
  return {
    blockers: [
      ...clauses({
        "it is privileged, so its copy could write to the original's storage": HostConfig.Privileged,
        "it has no network of its own, so its copy would take the original's ports": isShared('NetworkMode'),
        "it has no process namespace of its own, so its copy could reach the original's files":
          isShared('PidMode'),
        'the snapshot has no definition of its pod': saved.native?.Pod && !saved.pod,
      }),
      ...[...new Set(outsiders)].map(
        (name) => `it shares a namespace with ${name}, which is not in the snapshot`,
      ),
    ],
    warnings: clauses({
      "has shared memory of its own, and not the host's": isShared('IpcMode'),
      'uses the same devices as the original': [HostConfig.Devices, flags('device')].flat().some(Boolean),
      "lacks the device rules and unmasked paths that were given through Podman's API":
        native?.Config.CreateCommand.length === 0 &&
        [native.deviceRules, native.unmaskedPaths].flat().some(Boolean),
    }),
  };
}

/** An image that Compose built has the project's label too, so it is replaced, and not just left out. */
function labelsOf(saved: Labels | null | undefined, forkId: string): Labels {
  const all = Object.entries(saved ?? {});
  return {
    ...Object.fromEntries(all.filter(([key]) => KEPT_LABELS.test(key) || !MANAGER_LABELS.test(key))),
    ...Object.fromEntries(
      all
        .filter(([key]) => PROJECT_LABELS.includes(key))
        .map(([key, name]) => [key, forkNameOf(name, forkId)]),
    ),
    ...(all.some(([key]) => key.startsWith('traefik.')) && { 'traefik.enable': 'false' }),
    [FORK_LABEL]: forkId,
  };
}

/** Git refuses a repository of another user, as a developer's is for a container's root. */
function withSafeDirectories(env: unknown, directories: readonly string[]): string[] {
  const variables = new Map(((env ?? []) as string[]).map((pair) => [splitAt(pair, '=')[0], pair]));
  const set = (name: string, value: string | number): unknown => variables.set(name, `${name}=${value}`);
  let count = Number(variables.get('GIT_CONFIG_COUNT')?.split('=')[1]) || 0;
  for (const directory of directories) {
    set(`GIT_CONFIG_KEY_${count}`, 'safe.directory');
    set(`GIT_CONFIG_VALUE_${count}`, directory);
    set('GIT_CONFIG_COUNT', ++count);
  }
  return [...variables.values()];
}

/** The fork's pod is known by its name, since it has no id yet. */
function podOf({ pod, infra }: PodDefinition, forkId: string): PodDefinition {
  const Name = forkNameOf(pod.Name, forkId);
  return {
    pod: {
      ...pod,
      Id: Name,
      Name,
      Hostname: pod.Hostname ?? pod.Name,
      Labels: labelsOf(pod.Labels, forkId),
      CreateCommand: [],
      RestartPolicy: null,
      Containers: infra ? [{ Id: infra.Id, Name: `${Name}-infra` }] : [],
    },
    infra,
  };
}

export function forkDetailsOf(saved: Details, options: ForkOptions): Details {
  const { forkId, mounts, gitDirectories } = options;
  const members = options.members.map(detailsOf);
  const { inspect, native, networks, ...rest } = withForkMounts(
    withForkNetworks(saved, members, forkId),
    mounts,
  );
  const pod = rest.pod && podOf(rest.pod, forkId);

  // By name alone, so that no lookup can find the original.
  const referenceTo = (ref: string): Reference[] => {
    const member = memberOf(saved, ref, members);
    const name = member
      ? forkNameOf(nameOf(member.inspect), forkId)
      : pod?.pod.Containers.find(({ Id }) => Id === ref)?.Name;
    return name ? [{ ref, id: name, name }] : [];
  };
  const { HostConfig } = native ?? inspect;
  const Dependencies = native?.Dependencies?.filter((ref) => referenceTo(ref).length > 0);
  const references = [...providersOf(HostConfig), ...(Dependencies ?? [])].flatMap(referenceTo);

  const settings = {
    // A stop would delete the fork's work.
    AutoRemove: false,
    ContainerIDFile: '',
    ...(/^(host$|ns:)/.test(String(HostConfig.IpcMode)) && { IpcMode: 'shareable' }),
  };
  const Labels = labelsOf(inspect.Config.Labels, forkId);
  return {
    networks,
    references,
    pod,
    inspect: {
      ...inspect,
      Name: `/${forkNameOf(nameOf(inspect), forkId)}`,
      Config: { ...inspect.Config, Labels, Env: withSafeDirectories(inspect.Config.Env, gitDirectories) },
      HostConfig: { ...inspect.HostConfig, ...settings },
    },
    native: native && {
      ...native,
      Pod: pod?.pod.Id ?? null,
      Dependencies,
      // The privileges of a copy that has not run must be known from its inspect.
      deviceRules: undefined,
      unmaskedPaths: undefined,
      Config: {
        ...native.Config,
        Labels,
        Env: withSafeDirectories(native.Config.Env, gitDirectories),
        HealthLogDestination: native.Config.HealthLogDestination && 'local',
      },
      HostConfig: {
        ...native.HostConfig,
        ...settings,
        LogConfig: { ...native.HostConfig.LogConfig, Path: null },
        ...(pod && { CgroupParent: '' }),
      },
    },
  };
}
