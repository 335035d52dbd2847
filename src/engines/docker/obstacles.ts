// What making a container again would break, as far as that is known without trying.
import { z } from 'zod';
import type { DockerApi } from './api.js';
import type { Details } from './blueprint.js';
import { listOf, optionalText } from './shapes.js';

const Others = listOf(
  z.object({
    Id: z.string(),
    Names: listOf(z.string()),
    HostConfig: z.object({ NetworkMode: optionalText }).nullish(),
  }),
);

const MANAGERS: Readonly<Record<string, string>> = {
  'com.docker.swarm.task.id': 'Swarm',
  'io.kubernetes.pod.uid': 'Kubernetes',
  PODMAN_SYSTEMD_UNIT: 'systemd',
};

/** Podman's Docker-compatible API drops these, and its inspect does not show them. */
const HIDDEN_FLAGS =
  /^--(sysctl|env-host|requires|rootfs|uidmap|gidmap|mac-address|hostuser|chrootdirs)(=|$)/;

export async function obstaclesTo(api: DockerApi, { inspect, native }: Details): Promise<string[]> {
  const { Id, Name, Config, HostConfig, NetworkSettings } = inspect;
  const others = await api.json('/containers/json', Others, { query: { all: true } });
  const isThis = (ref: string): boolean => Id.startsWith(ref) || `/${ref}` === Name;
  const dependants = others.filter((other) =>
    isThis(/^container:(.+)/.exec(other.HostConfig?.NetworkMode ?? '')?.[1] ?? '?'),
  );
  // A container that others link to has a name below each of theirs.
  const isLinked = others.some((other) => other.Id === Id && other.Names.length > 1);
  const flags = native?.Config.CreateCommand ?? [];
  const hidesAddress =
    flags.some((flag) => /^--ip6?(=|$)|[:,]ip=/.test(flag)) &&
    NetworkSettings.Networks.some(([name, each]) => name === 'podman' || !each.IPAddress);

  return [
    HostConfig.AutoRemove && 'it was run with --rm, so stopping it would delete it',
    ...Object.entries(MANAGERS).map(([label, manager]) => Config.Labels?.[label] && `${manager} manages it`),
    ...dependants.map(({ Names }) => `${Names[0]?.slice(1)} uses its network`),
    isLinked && 'another container has a --link to it',
    native?.Pod && 'it is in a pod',
    native?.Config.Secrets !== undefined && 'Podman would drop its secrets',
    native?.Config.Timezone !== undefined && 'Podman would drop its time zone',
    hidesAddress && 'Podman would drop its static address',
    ...flags.map((flag) => HIDDEN_FLAGS.test(flag) && `Podman would drop its ${flag.split('=')[0]}`),
  ].filter((obstacle) => typeof obstacle === 'string' && obstacle !== '') as string[];
}
