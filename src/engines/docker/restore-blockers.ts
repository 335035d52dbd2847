// What stops a restore, and what recreating a container would lose, as far as that is known without trying.
import type { Details } from './container-config.js';
import { flagValues } from './podman-inspect.js';
import { secretsOf } from './podman-secrets.js';

const MANAGERS: Readonly<Record<string, string>> = {
  'com.docker.swarm.task.id': 'Swarm',
  'io.kubernetes.pod.uid': 'Kubernetes',
};

/** Podman's inspect does not show what these set. */
const HIDDEN_FLAGS = [
  'cgroup-conf',
  'group-entry',
  'passwd-entry',
  'personality',
  'preserve-fds',
  'seccomp-policy',
];

const isText = (clause: unknown): clause is string => typeof clause === 'string';

export function restoreBlockersOf({ inspect: { Config, HostConfig } }: Details): string[] {
  const unit = Config.Labels?.PODMAN_SYSTEMD_UNIT;
  // podman-compose sets the label whether or not there is such a unit.
  const isUnit = !!unit && !unit.startsWith('podman-compose@');
  return [
    ...Object.entries(MANAGERS).map(
      ([label, manager]) => !!Config.Labels?.[label] && `${manager} manages it`,
    ),
    isUnit &&
      HostConfig.AutoRemove === true &&
      `systemd manages it as ${unit}, and replaces it whenever it stops`,
  ].filter(isText);
}

export function rebuildLossesOf({ native, pod }: Details): string[] {
  if (!native) return [];
  const hasSecretsWithoutTargets = native.Config.CreateCommand.length === 0 && secretsOf(native).length > 0;
  return [
    flagValues(native, 'rootfs').length > 0 && 'Podman would drop its --rootfs',
    ...HIDDEN_FLAGS.map((flag) => flagValues(native, flag).length > 0 && `Podman would drop its --${flag}`),
    hasSecretsWithoutTargets &&
      'Podman does not tell the targets of its secrets, so they would get the default ones',
    !!pod?.infra?.Mounts.length &&
      'its pod, if that is removed too, would come back without volumes of its own',
  ].filter(isText);
}
