// Reads a Podman pod's definition, and creates the pod again from it.
import { nullIfMissing, route } from '../http.js';
import { libpod, LONG_CALL, type DockerApi } from './client.js';
import { Pod, type PodDefinition } from './definitions.js';
import { inspectWithLibpod, type PodmanInspect } from './podman-inspect.js';
import { usersOf } from './podman-namespaces.js';
import { networkingOf } from './podman-networking.js';
import { sysctlOf } from './podman-spec.js';

export function inspectPod(api: DockerApi, pod: string): Promise<Pod | null> {
  return nullIfMissing(api.requestJson(Pod, libpod('GET', route`/pods/${pod}/json`)));
}

export async function readPodDefinition(api: DockerApi, podId: string): Promise<PodDefinition | null> {
  const pod = await inspectPod(api, podId);
  if (!pod?.InfraContainerID) return pod && { pod, infra: null };
  const infra = await inspectWithLibpod(api, pod.InfraContainerID);
  // The pod's command line has the flags of its infra container.
  return { pod, infra: { ...infra, Config: { ...infra.Config, CreateCommand: pod.CreateCommand } } };
}

/** The pod itself, or else the one that has its name. */
export async function findPod(api: DockerApi, podId: string, name: string | undefined): Promise<Pod | null> {
  const same = await inspectPod(api, podId);
  if (same || name === undefined) return same;
  const named = await inspectPod(api, name);
  return named?.Name === name ? named : null;
}

export async function createPodIfMissing(api: DockerApi, { pod, infra }: PodDefinition): Promise<void> {
  if (await findPod(api, pod.Id, pod.Name)) return;
  const cpu = { period: pod.cpu_period, quota: pod.cpu_quota, shares: pod.cpu_shares, cpus: pod.cpuset_cpus };
  const limits = {
    ...(Object.values(cpu).some(Boolean) && { cpu }),
    ...(pod.memory_limit && { memory: { limit: pod.memory_limit } }),
  };
  const spec = {
    name: pod.Name,
    labels: pod.Labels,
    pod_create_command: pod.CreateCommand,
    exit_policy: pod.ExitPolicy ?? undefined,
    restart_policy: pod.RestartPolicy ?? undefined,
    share_parent: pod.CreateCgroup,
    resource_limits: Object.keys(limits).length > 0 ? limits : undefined,
    ...(infra ? infraSpecOf(pod, infra) : { no_infra: true }),
  };
  await api.send(libpod('POST', '/pods/create', {}, spec), LONG_CALL);
}

function infraSpecOf({ Hostname, SharedNamespaces, Containers }: Pod, infra: PodmanInspect): object {
  return {
    infra_name: Containers.find(({ Id }) => Id === infra.Id)?.Name,
    hostname: Hostname ?? undefined,
    shared_namespaces: SharedNamespaces.length > 0 ? SharedNamespaces : ['none'],
    shm_size: infra.HostConfig.ShmSize,
    sysctl: sysctlOf(infra),
    ...usersOf(infra, null),
    ...networkingOf(infra, null),
  };
}
