// A container as Podman's own API describes it, with the settings that Docker's API lacks.
import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { route } from '../http.js';
import { entriesOf, listOf, optionalText, parseJson } from '../reply-schemas.js';
import { libpod, type DockerApi } from './client.js';

const texts = listOf(z.string());
const Mount = z.object({
  Type: z.string(),
  Name: optionalText,
  Source: z.string(),
  Destination: z.string(),
  Mode: optionalText,
  Options: texts,
  RW: z.boolean(),
  Propagation: optionalText,
});

/** Loose, so that a setting which is not passed back is detected as missing from the copy. */
const Inspect = z.object({
  Id: z.string(),
  Pod: optionalText,
  OCIConfigPath: optionalText,
  OCIRuntime: optionalText,
  EffectiveCaps: texts,
  BoundingCaps: texts,
  Mounts: listOf(Mount),
  Config: z.looseObject({
    Env: texts,
    CreateCommand: texts,
    Labels: z.record(z.string(), z.string()).nullish(),
    StopSignal: z.union([z.number(), z.string()]).optional(),
  }),
  HostConfig: z.looseObject({
    NetworkMode: z.string(),
    SecurityOpt: texts,
    LogConfig: z.object({ Type: z.string(), Path: optionalText, Tag: optionalText, Size: optionalText }),
    RestartPolicy: z.object({ Name: z.string(), MaximumRetryCount: z.number() }),
    PortBindings: entriesOf(listOf(z.object({ HostIp: z.string(), HostPort: z.string() }))),
    Tmpfs: entriesOf(z.string()),
    Devices: listOf(z.object({ PathOnHost: z.string(), PathInContainer: z.string() })),
    Ulimits: listOf(z.object({ Name: z.string(), Soft: z.number(), Hard: z.number() })),
  }),
  NetworkSettings: z.object({
    Networks: entriesOf(
      z.object({ IPAddress: optionalText, GlobalIPv6Address: optionalText, Aliases: texts }),
    ),
  }),
});
const RuntimeConfig = z.object({ linux: z.object({ sysctl: z.record(z.string(), z.string()).default({}) }) });

/** `sysctl` is null where it could not be found out. */
export type PodmanInspect = z.infer<typeof Inspect> & { readonly sysctl: Record<string, string> | null };

export async function inspectWithLibpod(api: DockerApi, containerId: string): Promise<PodmanInspect> {
  const inspect = await api.requestJson(Inspect, libpod('GET', route`/containers/${containerId}/json`));
  // No API call returns a container's sysctls. Its OCI config file has them, if Podman is on this machine.
  const file = inspect.OCIConfigPath?.includes(inspect.Id) && inspect.OCIConfigPath;
  const config = file ? await readFile(file, 'utf8').catch(() => '') : '';
  return { ...inspect, sysctl: RuntimeConfig.safeParse(parseJson(config)).data?.linux.sysctl ?? null };
}

export function requestsStaticIp({ Config }: PodmanInspect): boolean {
  return Config.CreateCommand.some((flag) => /^--ip6?(=|$)|[:,]ip6?=/.test(flag));
}
