// Recreates a container through Podman's own API. Its Docker-compatible one would change the umask, the log
// driver and more, and refuses the ulimits that it reports.
import { constants } from 'node:os';
import { SNAPSHOT_LABEL } from '../snapshot-driver.js';
import { requestsStaticIp, type PodmanInspect } from './podman-inspect.js';

/** `compatible` is the Config of Docker's inspect, where the entrypoint is a list and not a string. */
export function specOf(
  inspect: PodmanInspect,
  compatible: Record<string, unknown>,
  snapshotName: string,
): object {
  const { Config, HostConfig } = inspect;
  const uts = namespaceOf(HostConfig.UTSMode);
  return {
    entrypoint: compatible.Entrypoint,
    command: Config.Cmd,
    env: Object.fromEntries(Config.Env.map((pair) => pair.split(/=(.*)/s, 2))),
    unsetenvall: true,
    work_dir: Config.WorkingDir,
    terminal: Config.Tty,
    stdin: Config.OpenStdin,
    labels: { ...Config.Labels, [SNAPSHOT_LABEL]: snapshotName },
    annotations: Config.Annotations,
    containerCreateCommand: Config.CreateCommand,
    oci_runtime: inspect.OCIRuntime,
    umask: Config.Umask,
    timezone: Config.Timezone,
    manage_password: Config.Passwd,
    sysctl: inspect.sysctl,
    hostname: uts?.nsmode === 'private' ? Config.Hostname : undefined,
    utsns: uts,
    pidns: namespaceOf(HostConfig.PidMode),
    ipcns: namespaceOf(HostConfig.IpcMode),
    cgroupns: namespaceOf(HostConfig.CgroupMode),
    ...lifecycleOf(inspect),
    ...securityOf(inspect),
    ...storageOf(inspect),
    ...networkingOf(inspect),
    ...limitsOf(inspect),
  };
}

function namespaceOf(mode: unknown): { nsmode: string; value?: string } | undefined {
  if (typeof mode !== 'string' || mode === '') return undefined;
  const [kind = '', value] = mode.split(/:(.*)/);
  return { nsmode: kind === 'ns' ? 'path' : kind, ...(value && { value }) };
}

function lifecycleOf({ Id, Config, HostConfig }: PodmanInspect): object {
  const { Type, Path, Tag, Size } = HostConfig.LogConfig;
  const [, amount = 0, unit = 'B'] = /^([\d.]+)(\w)/.exec(Size ?? '') ?? [];
  const signals: Readonly<Record<string, number>> = constants.signals;
  const signal = Config.StopSignal;
  return {
    init: HostConfig.Init,
    systemd: Config.SystemdMode ? 'always' : 'false',
    sdnotifyMode: Config.sdNotifyMode,
    stop_signal: typeof signal === 'string' ? (signals[signal] ?? Number(signal)) : signal,
    stop_timeout: Config.StopTimeout,
    timeout: Config.Timeout,
    restart_policy: HostConfig.RestartPolicy.Name,
    restart_tries: HostConfig.RestartPolicy.MaximumRetryCount || undefined,
    healthconfig: Config.Healthcheck,
    log_configuration: {
      driver: Type,
      path: Path?.includes(Id) ? undefined : Path,
      size: Math.round(Number(amount) * 1000 ** 'BkMG'.indexOf(unit)),
      options: Tag ? { tag: Tag } : undefined,
    },
  };
}

function securityOf({ Config, HostConfig, EffectiveCaps }: PodmanInspect): object {
  const options = (name: string): string[] =>
    HostConfig.SecurityOpt.flatMap((option) =>
      option.startsWith(`${name}=`) ? option.slice(name.length + 1) : [],
    );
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
    unmask: options('unmask').map((path) => (path === 'all' ? 'ALL' : path)),
    read_only_filesystem: HostConfig.ReadonlyRootfs,
  };
}

function storageOf({ Mounts, HostConfig }: PodmanInspect): object {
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
    volumes: volumes.map((each) => ({ Name: each.Name, Dest: each.Destination, Options: optionsOf(each) })),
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
    devices: HostConfig.Devices.map(({ PathOnHost, PathInContainer }) => ({
      path: `${PathOnHost}:${PathInContainer}`,
    })),
    shm_size: /^(private|shareable)$/.test(String(HostConfig.IpcMode)) ? HostConfig.ShmSize : undefined,
  };
}

function networkingOf(inspect: PodmanInspect): object {
  const { Id, HostConfig, NetworkSettings } = inspect;
  const netns = namespaceOf(HostConfig.NetworkMode);
  const networks = NetworkSettings.Networks.map(([name, { IPAddress, GlobalIPv6Address, Aliases }]) => {
    // Podman does not report whether an address is static, so every address on a user-defined network is preserved.
    const isPinned = name !== 'podman' || requestsStaticIp(inspect);
    return [
      name,
      {
        static_ips: isPinned ? [IPAddress, GlobalIPv6Address].filter(Boolean) : [],
        aliases: Aliases.filter((alias) => alias !== Id.slice(0, 12)),
      },
    ] as const;
  });
  return {
    netns,
    Networks: netns?.nsmode === 'bridge' ? Object.fromEntries(networks) : undefined,
    portmappings: HostConfig.PortBindings.flatMap(([port, bindings]) =>
      bindings.map(({ HostIp, HostPort }) => ({
        container_port: Number.parseInt(port),
        protocol: port.split('/')[1],
        host_ip: HostIp,
        host_port: Number(HostPort),
      })),
    ),
    publish_image_ports: HostConfig.PublishAllPorts,
    dns_server: HostConfig.Dns,
    dns_search: HostConfig.DnsSearch,
    dns_option: HostConfig.DnsOptions,
    hostadd: HostConfig.ExtraHosts,
    base_hosts_file: HostConfig.HostsFile,
  };
}

function limitsOf({ HostConfig: host }: PodmanInspect): object {
  /** In an inspect reply, zero means "not set". */
  const group = (limits: Record<string, unknown>): object | undefined => {
    const set = Object.entries(limits).filter(([, limit]) => limit);
    return set.length > 0 ? Object.fromEntries(set) : undefined;
  };
  return {
    cgroup_parent: host.CgroupParent,
    cgroups_mode: host.Cgroups === 'default' ? undefined : host.Cgroups,
    oom_score_adj: host.OomScoreAdj || undefined,
    r_limits: host.Ulimits.map(({ Name, Soft, Hard }) => ({
      type: Name.replace('RLIMIT_', '').toLowerCase(),
      soft: Soft,
      hard: Hard,
    })),
    resource_limits: group({
      pids: group({ limit: host.PidsLimit }),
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
