// Finds the settings through which a process in a container could change its host.
import { z } from 'zod';
import type { Privileges } from '../control.js';
import { route } from '../http.js';
import { listOf, optionalText } from '../reply-schemas.js';
import { libpod, type DockerApi } from './client.js';
import { inspectContainer, readDetails, type Details } from './container-config.js';
import type { Dialect } from './handshake.js';
import { providersOf } from './references.js';

const texts = listOf(z.string());
const Settings = z.looseObject({
  Privileged: z.boolean().nullish(),
  CapAdd: texts,
  SecurityOpt: texts,
  Devices: listOf(z.unknown()),
  DeviceRequests: listOf(z.unknown()),
  DeviceCgroupRules: texts,
  MaskedPaths: z.array(z.string()).nullish(),
});

const Pod = z.object({ InfraContainerID: optionalText, Containers: listOf(z.object({ Id: z.string() })) });

const NAMESPACES = {
  NetworkMode: 'network',
  PidMode: 'PID',
  IpcMode: 'IPC',
  UTSMode: 'UTS',
  UsernsMode: 'user',
};
/** Any other option may take a restriction away, as a seccomp profile of one's own can. */
const TIGHTENING_OPTION = /^(no-new-privileges|mask=|label=level:)/;

export async function readPrivileges(
  api: DockerApi,
  dialect: Dialect,
  containerId: string,
): Promise<Privileges | null> {
  const details = await readDetails(api, dialect, containerId);
  if (!details) return null;
  const providers = await Promise.all(
    providersOf((details.native ?? details.inspect).HostConfig).map(
      async (ref) => (await inspectContainer(api, ref))?.Id ?? [],
    ),
  );
  const podId = details.native?.Pod;
  const pod = podId ? await api.requestJson(Pod, libpod('GET', route`/pods/${podId}/json`)) : null;
  return {
    reasons: reasonsOf(details, dialect),
    providerIds: [...new Set(providers.flat())],
    ...(pod?.InfraContainerID === containerId && {
      podMemberIds: pod.Containers.map(({ Id }) => Id).filter((id) => id !== containerId),
    }),
  };
}

function reasonsOf({ inspect, native }: Details, dialect: Dialect): string[] {
  const { podman, hasCgroupNamespaces, hidesPrivileges } = dialect;
  if (hidesPrivileges) return ['may be unconfined, which Podman does not report before version 5'];
  const settings = Settings.parse(inspect.HostConfig);
  if (settings.Privileged) return ['is privileged'];
  const loosening = settings.SecurityOpt.find((option) => !TIGHTENING_OPTION.test(option));
  // Podman's inspect hides this rule.
  const hasDeviceRule = native?.Config.CreateCommand.some((word) => word.startsWith('--device-cgroup-rule'));
  const hasDevice =
    hasDeviceRule ||
    [settings.Devices, settings.DeviceRequests, settings.DeviceCgroupRules].some((list) => list.length > 0);
  const namespaces = Object.entries({
    ...NAMESPACES,
    ...(hasCgroupNamespaces && { CgroupnsMode: 'cgroup' }),
  });
  return [
    settings.CapAdd.length > 0 && `has added capabilities (${settings.CapAdd.join(', ')})`,
    loosening && `is unconfined (${loosening.slice(0, 40)})`,
    !podman && settings.MaskedPaths?.length === 0 && 'is unconfined (systempaths)',
    hasDevice && 'has a device',
    native?.Rootfs && "runs on a directory of the host's",
    ...namespaces.map(
      ([setting, name]) =>
        /^(host$|ns:)/.test(String(settings[setting])) && `is in the host's ${name} namespace`,
    ),
  ].filter((reason): reason is string => !!reason);
}
