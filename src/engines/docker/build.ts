// Recreates a container from its config, fitted to the containers, networks and pods that exist now.
import { containerGone } from '../failures.js';
import { SNAPSHOT_LABEL, type BuildOptions } from '../snapshot-driver.js';
import { changedSettings } from './changed-settings.js';
import type { DockerApi } from './client.js';
import { IMAGE_LABEL, imageTagOf, isUserTag, readDetails, type Details } from './container-config.js';
import { withCurrentNetworks } from './current-networks.js';
import { createOnDocker } from './docker-create.js';
import type { Dialect } from './handshake.js';
import { findPod } from './pod-definition.js';
import { findSecrets } from './podman-secrets.js';
import { createOnPodman, specOf } from './podman-spec.js';
import { findCurrentIds, withCurrentIds } from './references.js';

export async function build(
  api: DockerApi,
  dialect: Dialect,
  saved: Details,
  { name, image, newIds }: BuildOptions,
): Promise<{ containerId: string; lostSettings: string[] }> {
  const pod = await withCurrentPod(api, saved);
  const oldInfraId = saved.pod?.infra?.Id;
  const replaced = oldInfraId && pod.infraId ? new Map([...newIds, [oldInfraId, pod.infraId]]) : newIds;
  const references = withCurrentIds(pod.details, await findCurrentIds(api, saved, replaced));
  const networks = await withCurrentNetworks(api, references.details);
  const { inspect, native } = networks.details;
  const creation = { name, image, labels: labelsOf(saved, image) };

  const secrets = native && (await findSecrets(api, native));
  const containerId = native
    ? await createOnPodman(api, {
        ...specOf(native, inspect.Config, pod.infraId),
        ...secrets?.spec,
        ...creation,
      })
    : await createOnDocker(api, inspect, creation);
  const copy = await readDetails(api, dialect, containerId);
  if (!copy) throw containerGone(containerId);
  const lost = [
    ...[pod, references, networks].flatMap((step) => step.lost),
    ...(secrets?.isComplete === false ? ['Secrets'] : []),
    ...changedSettings(networks.details, copy),
  ];
  return { containerId, lostSettings: [...new Set(lost)] };
}

function labelsOf(saved: Details, image: string): Record<string, string> {
  const { [SNAPSHOT_LABEL]: _, [IMAGE_LABEL]: __, ...labels } = saved.inspect.Config.Labels ?? {};
  const tag = imageTagOf(saved);
  return tag && !isUserTag(image) ? { ...labels, [IMAGE_LABEL]: tag } : labels;
}

async function withCurrentPod(
  api: DockerApi,
  details: Details,
): Promise<{ details: Details; infraId: string | null; lost: string[] }> {
  const { native } = details;
  if (!native?.Pod) return { details, infraId: null, lost: [] };
  const pod = await findPod(api, native.Pod, details.pod?.pod.Name);
  const parent = String(native.HostConfig.CgroupParent);
  const CgroupParent = pod || !parent.includes(native.Pod) ? parent.replace(native.Pod, pod?.Id ?? '') : '';
  return {
    details: {
      ...details,
      native: { ...native, Pod: pod?.Id ?? null, HostConfig: { ...native.HostConfig, CgroupParent } },
    },
    infraId: pod?.InfraContainerID ?? null,
    lost: pod ? [] : ['Pod'],
  };
}
