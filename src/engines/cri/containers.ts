// CRI's status is uniform but has few fields. The rest is in the verbose `info`, whose format differs by runtime.
import { z } from 'zod';
import type { Labels, PortFacts } from '../../model/facts.js';
import { labelValue } from '../../model/resource.js';
import type { ContainerReading } from '../engine.js';
import { execEnvFromSpec, mountsFromSpec, RuntimeSpec, settingsFromSpec } from '../oci.js';
import { failureOf, mountOf, normalizeMounts, normalizePorts, DEFAULT_CONTAINER_FACTS } from '../readings.js';
import { instantAt, listOf, optionalText, parseJson } from '../reply-schemas.js';

export interface Status {
  readonly id: string;
  readonly metadata: { readonly name: string; readonly attempt: number } | null;
  readonly state: keyof typeof STATES;
  readonly createdAt: number;
  readonly startedAt: number;
  readonly finishedAt: number;
  readonly exitCode: number;
  readonly image: { readonly name: string } | null;
  /** An image's id, or one of its names with a digest. */
  readonly imageRef: string;
  /** Such as `OOMKilled` or `StartError`. */
  readonly reason: string;
  readonly message: string;
  readonly logPath: string;
  readonly labels: Labels;
  readonly annotations: Labels;
  readonly mounts: readonly {
    containerPath: string;
    hostPath: string;
    readonly: boolean;
    propagation: number;
  }[];
}

export interface Verbose<T> {
  readonly status: T;
  readonly info: { readonly info?: string };
}

export type PodReply = Verbose<{
  readonly metadata: { readonly name: string; readonly namespace: string } | null;
}>;

const STATES = { CREATED: 'created', RUNNING: 'running', EXITED: 'stopped', UNKNOWN: 'unknown' } as const;
const PROPAGATIONS = ['rprivate', 'rslave', 'rshared'];
const PROTOCOLS = ['tcp', 'udp', 'sctp'] as const;

const Info = z.object({
  sandboxID: optionalText,
  pid: z.number().nullish(),
  runtimeSpec: RuntimeSpec.nullish(),
  // Only containerd sets these.
  snapshotter: optionalText,
  snapshotKey: optionalText,
});
export type Info = z.infer<typeof Info>;

const KubeletPorts = listOf(
  z.object({
    containerPort: z.number(),
    hostPort: z.number().optional(),
    hostIP: optionalText,
    protocol: optionalText,
  }),
);
const PodInfo = z.object({
  config: z.object({
    hostname: optionalText,
    port_mappings: listOf(
      z.object({
        container_port: z.number(),
        host_port: z.number().optional(),
        host_ip: optionalText,
        protocol: z.number().default(0),
      }),
    ),
  }),
});

export function parseInfo({ info }: Verbose<Status>): Info | undefined {
  return Info.safeParse(parseJson(info.info ?? '')).data;
}

export function readContainer(
  status: Status,
  info: Info | undefined,
  pod: PodReply | null,
  imageId: string | null,
): ContainerReading {
  const { labels, state } = status;
  const spec = info?.runtimeSpec ?? undefined;
  const podConfig = PodInfo.safeParse(parseJson(pod?.info.info ?? '')).data?.config;
  const instantOf = (nanoseconds: number): string | null => instantAt(nanoseconds / 1e6);
  const requestedMounts = status.mounts.map(({ hostPath, containerPath, readonly, propagation }) =>
    mountOf(hostPath, containerPath, hostPath ? 'bind' : 'image', [
      readonly ? 'ro' : 'rw',
      PROPAGATIONS[propagation] ?? '',
    ]),
  );
  return {
    facts: {
      ...DEFAULT_CONTAINER_FACTS,
      ...settingsFromSpec(spec),
      containerId: status.id,
      containerName: status.metadata?.name || status.id,
      namespace:
        pod?.status.metadata?.namespace || (labelValue(labels, 'io.kubernetes.pod.namespace') ?? null),
      group: pod?.status.metadata?.name || (labelValue(labels, 'io.kubernetes.pod.name') ?? null),
      state: STATES[state] ?? 'unknown',
      exitCode: state === 'EXITED' ? status.exitCode : null,
      imageRef: status.image?.name || null,
      imageId,
      pid: (state === 'RUNNING' && info?.pid) || null,
      hostname: spec?.hostname ?? podConfig?.hostname ?? null,
      engineCreatedAt: instantOf(status.createdAt),
      startedAt: instantOf(status.startedAt),
      finishedAt: instantOf(status.finishedAt),
      labels,
      ...(status.reason === 'OOMKilled' && { oomKilled: true }),
      ...(status.reason === 'StartError' && { failure: failureOf(status.message || status.reason) }),
      // The kubelet restarts a container by making another.
      restartCount: status.metadata?.attempt ?? 0,
      whyNotKept: 'CRI has no call to save a container',
    },
    attachments: [],
    // The specification also has the volumes that the image declares.
    mounts: normalizeMounts([...mountsFromSpec(spec), ...requestedMounts]),
    ports: normalizePorts(portsOf(status, podConfig).filter(({ hostPort }) => hostPort !== null)),
    execEnv: execEnvFromSpec(spec),
  };
}

/** Ports belong to the pod. Only the kubelet's annotations assign each to a container. */
function portsOf({ annotations }: Status, pod: z.infer<typeof PodInfo>['config'] | undefined): PortFacts[] {
  const portOf = (
    containerPort: number,
    hostPort: number | undefined,
    hostIp: string | null,
    protocol: string | undefined,
  ): PortFacts => ({
    containerPort,
    hostPort: hostPort || null,
    hostIp: hostIp ?? '0.0.0.0',
    protocol: PROTOCOLS.find((each) => each === protocol?.toLowerCase()) ?? 'tcp',
  });
  if (labelValue(annotations, 'io.kubernetes.container.hash') === undefined)
    return (pod?.port_mappings ?? []).map((each) =>
      portOf(each.container_port, each.host_port, each.host_ip, PROTOCOLS[each.protocol]),
    );
  const declared =
    KubeletPorts.safeParse(parseJson(labelValue(annotations, 'io.kubernetes.container.ports') ?? '')).data ??
    [];
  return declared.map((each) =>
    portOf(each.containerPort, each.hostPort, each.hostIP, each.protocol ?? undefined),
  );
}
