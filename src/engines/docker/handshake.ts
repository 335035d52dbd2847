import { z } from 'zod';
import { isOnThisMachine, remoteHostOf } from '../endpoint.js';
import type { EngineIdentity } from '../engine.js';
import { EngineFailure } from '../failures.js';
import { StatusFailure } from '../http.js';
import type { LocalHost } from '../local-host.js';
import { isThisMachine } from '../same-machine.js';
import { nullIfRefused, type DockerApi } from './client.js';
import { listOf, optionalText } from '../reply-schemas.js';

/** The newest API version that this client supports. */
const NEWEST_KNOWN_API = '1.52';

const apiVersion = z.string().regex(/^\d+\.\d+$/);

const Version = z.object({
  Version: z.string(),
  ApiVersion: apiVersion,
  MinAPIVersion: apiVersion.optional(),
  Platform: z.object({ Name: optionalText }).nullish(),
  Components: listOf(z.object({ Name: z.string() })),
});

const Info = z.object({
  ID: optionalText,
  Name: optionalText,
  DockerRootDir: optionalText,
  OperatingSystem: optionalText,
  KernelVersion: optionalText,
  CgroupVersion: optionalText,
  MemTotal: z.number().nullish(),
  SecurityOptions: listOf(z.string()),
  DriverStatus: listOf(z.tuple([z.string(), z.string()])).catch([]),
});

/** Where an engine that speaks Docker's API departs from Docker on Linux. */
export interface Dialect {
  readonly podman: boolean;
  readonly desktop: boolean;
  readonly isRootless: boolean;
  /** Its containers' users are by default not its own. Assumed where it does not tell. */
  readonly remapsUsers: boolean;
  /** By default each container has a cgroup namespace of its own, as under cgroup v2. */
  readonly hasCgroupNamespaces: boolean;
  /** Faults that were seen in 4.3 and not in 5.8 are assumed of all before 5. */
  readonly isOldPodman: boolean;
  /** It mounts a volume's subpath, and shows that in an inspect. Older ones would mount the whole volume. */
  readonly hasSubpaths: boolean;
  /** Null where it does not tell. */
  readonly storage: { readonly root: string; readonly status: ReadonlyMap<string, string> } | null;
}

/** Finds out which engine this is, and agrees on an API version. */
export async function handshake(
  api: DockerApi,
  host: LocalHost,
  timeoutMs: number,
): Promise<{ identity: EngineIdentity; dialect: Dialect; sharesHostFiles: boolean }> {
  const { endpoint } = api.address;
  const version = await api
    .requestJson(Version, (docker) => docker.version(), { timeoutMs })
    .catch((error: unknown) => {
      if (!(error instanceof StatusFailure && error.status === 404)) throw error;
      throw new EngineFailure('foreign', `What listens at ${endpoint} is not Docker or Podman.`);
    });
  const agreed = negotiate(version.ApiVersion, version.MinAPIVersion);
  api.useVersion(agreed);

  // A socket proxy may hide it.
  const info = await nullIfRefused(api.requestJson(Info, (docker) => docker.info()));
  const podman = version.Components.some(({ Name }) => Name.startsWith('Podman'));
  const desktop = [version.Platform?.Name, info?.OperatingSystem].some((name) =>
    name?.includes('Docker Desktop'),
  );
  const machine = isOnThisMachine(endpoint) ? host.name.toLowerCase() : remoteHostOf(endpoint);
  // Podman generates a new ID for each call, so the machine name is used to distinguish its stores.
  const instanceId = podman ? machine : info?.ID;
  const report = info && {
    engineId: info.ID,
    hostname: info.Name,
    kernel: info.KernelVersion,
    memoryBytes: info.MemTotal,
    dataDirectory: info.DockerRootDir,
  };
  return {
    sharesHostFiles:
      host.isDeclaredShared('/') || (!desktop && report !== null && (await isThisMachine(report, host))),
    identity: {
      engineType: podman ? 'podman' : 'docker',
      fingerprint: (info ? [instanceId, info.Name, info.DockerRootDir] : [machine, endpoint]).join(' '),
      version: version.Version,
      apiVersion: agreed,
    },
    dialect: {
      podman,
      desktop,
      isRootless: info?.SecurityOptions.includes('name=rootless') ?? false,
      remapsUsers: info?.SecurityOptions.includes('name=userns') ?? true,
      isOldPodman: podman && isBefore(version.Version, '5.0'),
      hasSubpaths: podman ? !isBefore(version.Version, '5.4') : !isBefore(agreed, '1.45'),
      hasCgroupNamespaces: info?.CgroupVersion === '2',
      storage: info?.DockerRootDir ? { root: info.DockerRootDir, status: new Map(info.DriverStatus) } : null,
    },
  };
}

/** The newest version that both support, or the engine's oldest if it no longer supports ours. */
function negotiate(newest: string, oldest = '0.0'): string {
  if (isBefore(newest, NEWEST_KNOWN_API)) return newest;
  return isBefore(NEWEST_KNOWN_API, oldest) ? oldest : NEWEST_KNOWN_API;
}

/** By the first two numbers. */
function isBefore(a: string, b: string): boolean {
  const rankOf = (version: string): number =>
    version.split('.', 2).reduce((rank, part) => rank * 1000 + Number.parseInt(part), 0);
  return rankOf(a) < rankOf(b);
}
