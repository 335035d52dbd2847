// Finds the settings through which a process in a container could change its host.
import { posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Privileges } from '../control.js';
import { route } from '../http.js';
import { listOf, optionalText } from '../reply-schemas.js';
import { libpod, nullIfRefused, type DockerApi } from './client.js';
import { inspectContainer, readDetails, type Details } from './container-config.js';
import type { Dialect } from './handshake.js';
import { createHelper, mountPathOf, removeHelper } from './helper-container.js';
import { flagValues, runtimeConfigPathOf } from './podman-inspect.js';
import {
  copyRuntimeConfig,
  deviceRulesOf,
  readRuntimeConfigFile,
  unmaskedPathsOf,
  type RuntimeConfig,
} from './podman-runtime-config.js';
import { providersOf } from './references.js';

const texts = listOf(z.string());
const Settings = z.looseObject({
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

/** As the OCI config names them. */
const RUNTIME_NAMESPACES = { network: 'network', pid: 'PID', ipc: 'IPC', uts: 'UTS' };

export class PrivilegeReader {
  readonly #api: DockerApi;
  readonly #dialect: Dialect;
  /** By container id and start time, since a read may take a helper. */
  readonly #runtimeConfigs = new LRUCache<string, RuntimeConfig, () => Promise<RuntimeConfig | undefined>>({
    max: 1000,
    fetchMethod: (_, __, { context: read }) => read(),
  });

  constructor(api: DockerApi, dialect: Dialect) {
    this.#api = api;
    this.#dialect = dialect;
  }

  async read(containerId: string, helperName: string): Promise<Privileges | null> {
    const [api, dialect] = [this.#api, this.#dialect];
    const details = await readDetails(api, dialect, containerId);
    if (!details) return null;
    const providers = await Promise.all(
      providersOf((details.native ?? details.inspect).HostConfig).map(
        async (ref) => (await inspectContainer(api, ref))?.Id ?? [],
      ),
    );
    const podId = details.native?.Pod;
    const pod = podId ? await api.requestJson(Pod, libpod('GET', route`/pods/${podId}/json`)) : null;
    const podMemberIds =
      pod?.InfraContainerID === containerId
        ? pod.Containers.map(({ Id }) => Id).filter((id) => id !== containerId)
        : undefined;
    const path = details.native && runtimeConfigPathOf(details.native);
    const hidden = path
      ? hiddenReasonsOf(await this.#readRuntimeConfig(details, path, helperName, podMemberIds?.[0]))
      : [];
    // Podman 5 gives a pod's infra container a directory of its own making.
    const root = details.native?.Rootfs && !podMemberIds ? ["runs on a directory of the host's"] : [];
    return {
      reasons: details.inspect.HostConfig.Privileged
        ? ['is privileged']
        : [...new Set([...reasonsOf(details, dialect), ...root, ...hidden])],
      isComplete: !details.native || !!path,
      providerIds: [...new Set(providers.flat())],
      podMemberIds,
    };
  }

  /** The helper never runs, so any image serves. An infra container may have none, and takes a pod member's. */
  #readRuntimeConfig(
    { inspect }: Details,
    path: string,
    name: string,
    memberId?: string,
  ): Promise<RuntimeConfig | undefined> {
    const [api, dialect] = [this.#api, this.#dialect];
    const readThroughHelper = async (): Promise<RuntimeConfig | undefined> => {
      const sources = [{ directory: posix.dirname(path) }];
      try {
        await createHelper(api, dialect, {
          name,
          image: (memberId && (await inspectContainer(api, memberId))?.Image) || inspect.Image,
          argv: ['true'],
          sources,
          hasDefaultUsers: false,
        });
        return await copyRuntimeConfig(api, name, mountPathOf(0), path);
      } finally {
        await removeHelper(api, dialect, name);
      }
    };
    return this.#runtimeConfigs.fetch(`${inspect.Id} ${inspect.State.StartedAt}`, {
      context: async () =>
        (await readRuntimeConfigFile(path)) ?? (await nullIfRefused(readThroughHelper())) ?? undefined,
    });
  }
}

/** Podman's inspect shows no device rule and no single unmasked path, and that of 4.3 not even `--ipc host`. */
function hiddenReasonsOf(config: RuntimeConfig | undefined): string[] {
  if (!config) return ['may be unconfined, since Podman does not let its OCI config be read'];
  const [unmasked] = unmaskedPathsOf(config);
  const writable = config.mounts.find(
    ({ destination, options }) => /^\/sys(\/fs\/cgroup)?$/.test(destination) && !options.includes('ro'),
  );
  // Rootless, a device is a bind mount.
  const bindsDevice = config.mounts.some(({ source = '' }) => /^\/dev\/(?!(shm|mqueue)(\/|$))/.test(source));
  return [
    ...(unmasked ? [`is unconfined (unmask=${unmasked})`] : []),
    ...(writable ? [`can write to ${writable.destination}, as with systemd or unmask`] : []),
    ...(bindsDevice || deviceRulesOf(config).length + config.linux.devices.length > 0
      ? ['has a device']
      : []),
    ...Object.entries(RUNTIME_NAMESPACES)
      .filter(([type]) => !config.linux.namespaces.some((each) => each.type === type))
      .map(([, name]) => `is in the host's ${name} namespace`),
  ];
}

function reasonsOf({ inspect, native }: Details, { podman, hasCgroupNamespaces }: Dialect): string[] {
  const settings = Settings.parse(inspect.HostConfig);
  // The flags count too, for a container that has no OCI config yet.
  const flags = (name: string): string[] => (native ? flagValues(native, name) : []);
  const loosening = [...settings.SecurityOpt, ...flags('security-opt')].find(
    (option) => !TIGHTENING_OPTION.test(option),
  );
  const hasDevice = [
    settings.Devices,
    settings.DeviceRequests,
    settings.DeviceCgroupRules,
    ...['device', 'device-cgroup-rule', 'gpus'].map(flags),
  ].some((list) => list.length > 0);
  const namespaces = Object.entries({
    ...NAMESPACES,
    ...(hasCgroupNamespaces && { CgroupnsMode: 'cgroup' }),
  });
  return [
    settings.CapAdd.length > 0 && `has added capabilities (${settings.CapAdd.join(', ')})`,
    loosening && `is unconfined (${loosening.slice(0, 40)})`,
    !podman && settings.MaskedPaths?.length === 0 && 'is unconfined (systempaths)',
    hasDevice && 'has a device',
    ...namespaces.map(
      ([setting, name]) =>
        /^(host$|ns:)/.test(String(settings[setting])) && `is in the host's ${name} namespace`,
    ),
  ].filter((reason): reason is string => !!reason);
}
