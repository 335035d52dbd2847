// What recreating a container would break, as far as that is known without trying.
import pLimit from 'p-limit';
import { z } from 'zod';
import { nullIfMissing } from '../http.js';
import type { DockerApi } from './client.js';
import type { Details } from './container-config.js';
import { requestsStaticIp, type PodmanInspect } from './podman-inspect.js';
import { listOf, optionalText } from '../reply-schemas.js';

const Listed = listOf(z.object({ Id: z.string(), Names: listOf(z.string()) }));
const Other = z.object({
  Name: z.string(),
  HostConfig: z.object({
    NetworkMode: optionalText,
    PidMode: optionalText,
    IpcMode: optionalText,
    UTSMode: optionalText,
  }),
});
const NAMESPACES = {
  NetworkMode: 'network',
  PidMode: 'processes',
  IpcMode: 'shared memory',
  UTSMode: 'host name',
} as const;

const MANAGERS: Readonly<Record<string, string>> = {
  'com.docker.swarm.task.id': 'Swarm',
  'io.kubernetes.pod.uid': 'Kubernetes',
  PODMAN_SYSTEMD_UNIT: 'systemd',
};

/** Podman's inspect does not show what these set. */
const HIDDEN_FLAGS = /^--(requires|rootfs|uidmap|gidmap|mac-address|hostuser|chrootdirs|no-hosts)(=|$)/;

const isText = (blocker: unknown): blocker is string => typeof blocker === 'string';

export async function findRestoreBlockers(api: DockerApi, { inspect, native }: Details): Promise<string[]> {
  const { Id, Name, Config } = inspect;
  const listed = await api.requestJson(Listed, (docker) => docker.listContainers({ all: true }));
  const others = await pLimit(8).map(
    listed.filter((other) => other.Id !== Id),
    (other) => nullIfMissing(api.requestJson(Other, (docker) => docker.getContainer(other.Id).inspect())),
  );
  const isThis = (mode: string | null): boolean => {
    const ref = /^container:(.+)/.exec(mode ?? '')?.[1];
    return ref !== undefined && (Id.startsWith(ref) || `/${ref}` === Name);
  };
  const dependants = others
    .filter((other) => other !== null)
    .flatMap((other) =>
      Object.entries(NAMESPACES).map(
        ([setting, what]) =>
          isThis(other.HostConfig[setting as keyof typeof NAMESPACES]) &&
          `${other.Name.slice(1)} uses its ${what}`,
      ),
    );
  // A container that others link to has a name below each of theirs.
  const isLinked = listed.some((other) => other.Id === Id && other.Names.length > 1);

  return [
    ...Object.entries(MANAGERS).map(
      ([label, manager]) => !!Config.Labels?.[label] && `${manager} manages it`,
    ),
    ...dependants,
    isLinked && 'another container has a --link to it',
    ...(native ? podmanBlockersOf(native) : []),
  ].filter(isText);
}

function podmanBlockersOf(inspect: PodmanInspect): string[] {
  const { Pod, Config, NetworkSettings, sysctl } = inspect;
  const flags = Config.CreateCommand;
  const hidesAddress =
    requestsStaticIp(inspect) && NetworkSettings.Networks.some(([, each]) => !each.IPAddress);
  return [
    Pod !== null && 'it is in a pod',
    (Config.Secrets !== undefined || flags.some((flag) => /^--secret(=|$)/.test(flag))) &&
      'Podman would drop its secrets',
    hidesAddress && 'Podman does not tell its static address while it is stopped',
    sysctl === null && flags.some((flag) => /^--sysctl(=|$)/.test(flag)) && 'Podman would drop its --sysctl',
    ...flags.map((flag) => HIDDEN_FLAGS.test(flag) && `Podman would drop its ${flag.split('=')[0]}`),
  ].filter(isText);
}
