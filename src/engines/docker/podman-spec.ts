// Recreates a container through Podman's own API. Its Docker-compatible one would change the umask, the log
// driver and more, and refuses the ulimits that it reports.
import { constants } from 'node:os';
import { z } from 'zod';
import { libpod, LONG_CALL, type DockerApi } from './client.js';
import {
  booleanFlag,
  flagValues,
  maskOptionsOf,
  splitAt,
  umaskOf,
  type PodmanInspect,
} from './podman-inspect.js';
import { namespaceOf, usersOf } from './podman-namespaces.js';
import { networkingOf } from './podman-networking.js';
import { environmentOf } from './podman-secrets.js';
import { providersOf } from './references.js';

const HEALTH_ACTIONS: Readonly<Record<string, number>> = { kill: 2, restart: 3, stop: 4 };

export async function createOnPodman(api: DockerApi, spec: object): Promise<string> {
  const create = libpod('POST', '/containers/create', {}, spec);
  return (await api.requestJson(z.object({ Id: z.string() }), create, LONG_CALL)).Id;
}

/** `compatible` is the Config of Docker's inspect, where the entrypoint is a list and not a string. */
export function specOf(
  inspect: PodmanInspect,
  compatible: Record<string, unknown>,
  infraId: string | null,
): object {
  const { Config, HostConfig } = inspect;
  const uts = namespaceOf(HostConfig.UTSMode, infraId);
  const providers = [infraId, ...providersOf(HostConfig)];
  const { 'io.kubernetes.cri-o.SandboxID': _, ...annotations } = Config.Annotations ?? {};
  return {
    entrypoint: compatible.Entrypoint ?? [],
    command: Config.Cmd,
    env: environmentOf(inspect),
    unsetenvall: true,
    work_dir: Config.WorkingDir,
    terminal: Config.Tty,
    stdin: Config.OpenStdin,
    annotations,
    pod: inspect.Pod ?? undefined,
    dependencyContainers: inspect.Dependencies?.filter((id) => !providers.includes(id)),
    containerCreateCommand: Config.CreateCommand,
    oci_runtime: inspect.OCIRuntime,
    umask: umaskOf(inspect),
    timezone: Config.Timezone,
    manage_password: Config.Passwd,
    hostusers: flagValues(inspect, 'hostuser'),
    chroot_directories: Config.ChrootDirs,
    sysctl: sysctlOf(inspect),
    hostname: uts?.nsmode === 'private' ? Config.Hostname : undefined,
    utsns: uts,
    pidns: namespaceOf(HostConfig.PidMode, infraId),
    ipcns: namespaceOf(HostConfig.IpcMode, infraId),
    cgroupns: namespaceOf(HostConfig.CgroupMode, infraId),
    ...usersOf(inspect, infraId),
    ...lifecycleOf(inspect),
    ...securityOf(inspect),
    ...storageOf(inspect),
    ...networkingOf(inspect, infraId),
    ...limitsOf(inspect),
  };
}

export function sysctlOf(inspect: PodmanInspect): object {
  const given = flagValues(inspect, 'sysctl').flatMap((list) => list.split(/,(?=[\w.]+=)/));
  return { ...Object.fromEntries(given.map((pair) => splitAt(pair, '='))), ...inspect.sysctl };
}

function lifecycleOf({ Id, Config, HostConfig }: PodmanInspect): object {
  const { Type, Path, Tag, Size } = HostConfig.LogConfig;
  const [, amount = 0, unit = 'B'] = /^([\d.]+)(\w)/.exec(Size ?? '') ?? [];
  const signals: Readonly<Record<string, number>> = constants.signals;
  const signal = Config.StopSignal;
  return {
    init: HostConfig.Init,
    remove: HostConfig.AutoRemove,
    systemd: Config.SystemdMode ? 'always' : 'false',
    sdnotifyMode: Config.sdNotifyMode,
    stop_signal: typeof signal === 'string' ? (signals[signal] ?? Number(signal)) : signal,
    stop_timeout: Config.StopTimeout,
    timeout: Config.Timeout,
    restart_policy: HostConfig.RestartPolicy.Name,
    restart_tries: HostConfig.RestartPolicy.MaximumRetryCount || undefined,
    healthconfig: Config.Healthcheck,
    startupHealthConfig: Config.StartupHealthCheck,
    health_check_on_failure_action: HEALTH_ACTIONS[String(Config.HealthcheckOnFailureAction)],
    healthLogDestination: Config.HealthLogDestination,
    healthMaxLogCount: Config.HealthcheckMaxLogCount,
    healthMaxLogSize: Config.HealthcheckMaxLogSize,
    log_configuration: {
      driver: Type,
      path: Path?.includes(Id) ? undefined : Path,
      size: Math.round(Number(amount) * 1000 ** 'BkMG'.indexOf(unit)),
      options: Tag ? { tag: Tag } : undefined,
    },
  };
}

function securityOf(inspect: PodmanInspect): object {
  const { Config, HostConfig, EffectiveCaps } = inspect;
  const options = (name: string): string[] =>
    HostConfig.SecurityOpt.flatMap((option) =>
      option.startsWith(`${name}=`) ? option.slice(name.length + 1) : [],
    );
  const unmask = [...new Set([...maskOptionsOf(inspect, 'unmask'), ...(inspect.unmaskedPaths ?? [])])];
  return {
    user: Config.User,
    groups: HostConfig.GroupAdd,
    privileged: HostConfig.Privileged,
    // CapAdd leaves out what Podman's source has as a default and its configuration does not.
    cap_add: HostConfig.Privileged ? [] : EffectiveCaps,
    cap_drop: HostConfig.CapDrop,
    no_new_privileges: HostConfig.SecurityOpt.includes('no-new-privileges'),
    selinux_opts: options('label'),
    seccomp_profile_path: options('seccomp')[0],
    apparmor_profile: options('apparmor')[0],
    mask: maskOptionsOf(inspect, 'mask'),
    // On cgroup v2, Podman 4 reads the first item without checking that there is one.
    unmask: unmask.length > 0 ? unmask : undefined,
    read_only_filesystem: HostConfig.ReadonlyRootfs,
    read_write_tmpfs: HostConfig.ReadonlyRootfs && (booleanFlag(inspect, 'read-only-tmpfs') ?? true),
    device_cgroup_rule: inspect.deviceRules ?? flagValues(inspect, 'device-cgroup-rule').map(deviceRuleOf),
  };
}

/** From a rule such as `c 42:* rmw`. */
function deviceRuleOf(rule: string): object {
  const [type, major, minor, access] = rule.split(/[ :]+/);
  const numberOf = (text = '*'): number | undefined => (text === '*' ? undefined : Number(text));
  return { allow: true, type, major: numberOf(major), minor: numberOf(minor), access };
}

export function storageOf(inspect: PodmanInspect): Record<string, unknown> {
  const { Mounts, HostConfig } = inspect;
  const devices = HostConfig.Devices.map(
    ({ PathOnHost, PathInContainer }) => `${PathOnHost}:${PathInContainer}`,
  );
  // `Binds` has the options in the order in which they were given, and ends with `rw` where that was left out.
  const namesRw = (target: string): boolean =>
    [HostConfig.Binds].flat().some((bind) => String(bind).includes(`:${target}:rw,`));
  const optionsOf = ({
    Destination,
    Options,
    RW,
    Mode,
    Propagation,
  }: PodmanInspect['Mounts'][number]): string[] =>
    [RW ? (namesRw(Destination) ? 'rw' : null) : 'ro', Mode, Propagation, ...Options].filter(
      (option) => option !== null,
    );
  const [volumes, binds] = [Mounts.filter(({ Name }) => Name), Mounts.filter(({ Name }) => !Name)];
  return {
    volumes: volumes.map((each) => ({
      Name: each.Name,
      Dest: each.Destination,
      Options: optionsOf(each),
      SubPath: each.SubPath,
    })),
    mounts: [
      ...binds.map((each) => ({
        type: each.Type,
        source: each.Source,
        destination: each.Destination,
        options: optionsOf(each),
      })),
      ...HostConfig.Tmpfs.map(([destination, options]) => ({
        type: 'tmpfs',
        source: 'tmpfs',
        destination,
        options: options.split(','),
      })),
    ],
    // Rootless, inspect shows none.
    devices: (devices.length > 0 ? devices : flagValues(inspect, 'device')).map((path) => ({ path })),
    shm_size: /^(private|shareable)$/.test(String(HostConfig.IpcMode)) ? HostConfig.ShmSize : undefined,
  };
}

function limitsOf({ Pod, HostConfig: host }: PodmanInspect): object {
  /** In an inspect reply, zero means "not set". */
  const group = (limits: Record<string, unknown>): object | undefined => {
    const set = Object.entries(limits).filter(([, limit]) => limit);
    return set.length > 0 ? Object.fromEntries(set) : undefined;
  };
  return {
    cgroup_parent: Pod && String(host.CgroupParent).includes(Pod) ? undefined : host.CgroupParent,
    cgroups_mode: host.Cgroups === 'default' ? undefined : host.Cgroups,
    oom_score_adj: host.OomScoreAdj || undefined,
    r_limits: host.Ulimits.map(({ Name, Soft, Hard }) => ({
      type: Name.replace('RLIMIT_', '').toLowerCase(),
      soft: Soft,
      hard: Hard,
    })),
    resource_limits: group({
      // Left out, it would get the default, which a container made through Docker's API does not have.
      pids: host.Cgroups === 'disabled' ? undefined : { limit: host.PidsLimit },
      blockIO: group({ weight: host.BlkioWeight }),
      cpu: group({
        shares: host.CpuShares,
        quota: host.CpuQuota,
        period: host.CpuPeriod,
        cpus: host.CpusetCpus,
        mems: host.CpusetMems,
      }),
      memory: group({
        limit: host.Memory,
        reservation: host.MemoryReservation,
        swap: host.MemorySwap,
        swappiness: Math.max(0, Number(host.MemorySwappiness)),
        disableOOMKiller: host.OomKillDisable,
      }),
    }),
  };
}
