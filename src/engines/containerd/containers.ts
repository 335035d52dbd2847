import { labelValue } from '../../model/resource.js';
import type { ContainerState } from '../../model/vocabulary.js';
import type { ContainerReading } from '../engine.js';
import { execEnvFromSpec, mountsFromSpec, settingsFromSpec } from '../oci.js';
import { DEFAULT_CONTAINER_FACTS } from '../readings.js';
import { instantOf, specOf, type ContainerRecord, type Task } from './client.js';

export const KUBERNETES_NAMESPACE = 'k8s.io';
export const NAME_LABEL = 'nerdctl/name';

/** With `userns-remap`, Docker appends the remapped uid and gid. */
export const isDockerNamespace = (name: string): boolean => /^moby(-\d+\.\d+)?$/.test(name);

const STATES: Readonly<Record<Task['status'], ContainerState>> = {
  UNKNOWN: 'unknown',
  CREATED: 'created',
  RUNNING: 'running',
  PAUSING: 'running',
  PAUSED: 'paused',
  STOPPED: 'stopped',
};

/** The system that manages this namespace's containers, and does not expect others to stop or change them. */
export function ownerOf(namespace: string): string | null {
  return namespace === KUBERNETES_NAMESPACE ? 'Kubernetes' : isDockerNamespace(namespace) ? 'Docker' : null;
}

export function nameOf({ id, labels }: ContainerRecord): string {
  return labelValue(labels, NAME_LABEL) ?? labelValue(labels, 'io.kubernetes.container.name') ?? id;
}

export function readContainer(
  namespace: string,
  container: ContainerRecord,
  task: Task | null,
  imageId: string | null,
): ContainerReading {
  const { id, labels, image, snapshotKey, createdAt } = container;
  const spec = specOf(container);
  // Without a task, containerd has no record of whether the container ever ran.
  const state = task ? (STATES[task.status] ?? 'unknown') : 'stopped';
  const exitedTask = task?.status === 'STOPPED' ? task : undefined;
  const owner = ownerOf(namespace);
  const whyNotKept = owner ? `${owner} owns it` : !snapshotKey && 'its root is no snapshot of containerd';
  return {
    facts: {
      ...DEFAULT_CONTAINER_FACTS,
      ...settingsFromSpec(spec),
      containerId: `${namespace}/${id}`,
      containerName: nameOf(container),
      namespace,
      group:
        labelValue(labels, 'com.docker.compose.project') ??
        labelValue(labels, 'io.kubernetes.pod.name') ??
        null,
      state,
      exitCode: exitedTask?.exitStatus ?? null,
      imageRef: image || null,
      imageId,
      pid: ((state === 'running' || state === 'paused') && task?.pid) || null,
      engineCreatedAt: instantOf(createdAt),
      finishedAt: instantOf(exitedTask?.exitedAt ?? null),
      labels,
      ...(whyNotKept && { whyNotKept }),
    },
    attachments: [],
    mounts: mountsFromSpec(spec),
    ports: [],
    execEnv: execEnvFromSpec(spec),
  };
}
