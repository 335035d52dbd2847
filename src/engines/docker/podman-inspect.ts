// A container as Podman's own API describes it, with the settings that Docker's API lacks.
import { z } from 'zod';
import { nullIfMissing, route } from '../http.js';
import { entriesOf, listOf, optionalText } from '../reply-schemas.js';
import { libpod, type DockerApi } from './client.js';
import {
  deviceRulesOf,
  readRuntimeConfigFile,
  unmaskedPathsOf,
  type DeviceRule,
} from './podman-runtime-config.js';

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
  SubPath: z.string().optional(),
});

/**
 * Loose, so that a setting which is not passed back is detected as missing from the copy. What is optional may also be
 * missing from a config that version 0.1.0 stored.
 */
const Inspect = z.object({
  Id: z.string(),
  Pod: optionalText,
  Rootfs: z.string().optional(),
  State: z.object({ Status: z.string() }).optional(),
  /** The containers that it requires, or whose namespaces it shares. */
  Dependencies: z.array(z.string()).nullish(),
  OCIConfigPath: optionalText,
  OCIRuntime: optionalText,
  EffectiveCaps: texts,
  BoundingCaps: texts,
  Mounts: listOf(Mount),
  Config: z.looseObject({
    Env: texts,
    CreateCommand: texts,
    Labels: z.record(z.string(), z.string()).nullish(),
    Annotations: z.record(z.string(), z.string()).nullish(),
    Secrets: z
      .array(z.looseObject({ Name: z.string(), UID: z.number(), GID: z.number(), Mode: z.number() }))
      .nullish(),
    StopSignal: z.union([z.number(), z.string()]).optional(),
  }),
  HostConfig: z.looseObject({
    NetworkMode: z.string(),
    IDMappings: z.object({ UidMap: texts, GidMap: texts }).nullish(),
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
      z.object({
        IPAddress: optionalText,
        GlobalIPv6Address: optionalText,
        MacAddress: z.string().optional(),
        Aliases: texts,
      }),
    ),
  }),
});

/** The added settings come from the OCI config file, and are missing where that cannot be read. */
export type PodmanInspect = z.infer<typeof Inspect> & {
  readonly sysctl: Record<string, string> | null;
  readonly deviceRules?: readonly DeviceRule[];
  readonly unmaskedPaths?: readonly string[];
};

export async function inspectWithLibpod(api: DockerApi, containerId: string): Promise<PodmanInspect> {
  const inspect = await api.requestJson(Inspect, libpod('GET', route`/containers/${containerId}/json`));
  const path = runtimeConfigPathOf(inspect);
  const config = path && (await readRuntimeConfigFile(path));
  if (!config) return { ...inspect, sysctl: null };
  return {
    ...inspect,
    sysctl: config.linux.sysctl,
    ...(!inspect.HostConfig.Privileged && {
      deviceRules: deviceRulesOf(config),
      unmaskedPaths: unmaskedPathsOf(config),
    }),
  };
}

/** Undefined until the container first starts. */
export function runtimeConfigPathOf({ Id, OCIConfigPath }: z.infer<typeof Inspect>): string | undefined {
  return OCIConfigPath?.includes(Id) ? OCIConfigPath : undefined;
}

/** The values of `--security-opt NAME=VALUE`, for `mask` and `unmask`. Inspect shows only `unmask=all`. */
export function maskOptionsOf(inspect: PodmanInspect, name: 'mask' | 'unmask'): string[] {
  return [...inspect.HostConfig.SecurityOpt, ...flagValues(inspect, 'security-opt')]
    .flatMap((option) => (option.startsWith(`${name}=`) ? option.slice(name.length + 1).split(':') : []))
    .map((path) => (path === 'all' ? 'ALL' : path));
}

/** The arguments of `podman run` or `create`, without the container's own. Empty if it was made through an API. */
function argumentsOf({ Config: { CreateCommand, Cmd } }: PodmanInspect): string[] {
  const own = Array.isArray(Cmd) ? Cmd : [];
  const start = CreateCommand.length - own.length;
  return own.every((word, index) => CreateCommand[start + index] === word)
    ? CreateCommand.slice(0, start)
    : CreateCommand;
}

/** The values of a flag. Some settings are reported nowhere else. */
export function flagValues(inspect: PodmanInspect, ...names: string[]): string[] {
  return argumentsOf(inspect).flatMap((word, index, words) => {
    const [flag, value = words[index + 1]] = splitAt(word, '=');
    return names.some((name) => flag === `--${name}`) && value !== undefined ? [value] : [];
  });
}

/** Its command line without these flags and their values. */
export function withoutFlags(inspect: PodmanInspect, names: readonly string[]): string[] {
  const words = argumentsOf(inspect);
  const isFlag = (word = ''): boolean => names.some((name) => word === `--${name}`);
  return [
    ...words.filter((word, index) => !isFlag(splitAt(word, '=')[0]) && !isFlag(words[index - 1])),
    ...inspect.Config.CreateCommand.slice(words.length),
  ];
}

/** Podman reports 0000 for a container that was given none, as through Docker's API. That gets the runtime's default. */
export function umaskOf(inspect: PodmanInspect): unknown {
  return inspect.Config.Umask === '0000' && flagValues(inspect, 'umask').length === 0
    ? '0022'
    : inspect.Config.Umask;
}

/** Undefined if the flag was not given. */
export function booleanFlag(inspect: PodmanInspect, name: string): boolean | undefined {
  const word = argumentsOf(inspect).findLast((each) => splitAt(each, '=')[0] === `--${name}`);
  return word === undefined ? undefined : !/=(false|f|0)$/i.test(word);
}

/** Splits at the first separator. */
export function splitAt(text: string, separator: string): [string, string?] {
  const index = text.indexOf(separator);
  return index < 0 ? [text] : [text.slice(0, index), text.slice(index + 1)];
}

const LastExit = z.object({
  State: z.object({ Running: z.boolean(), ExitCode: z.number(), StoppedByUser: z.boolean().optional() }),
});
const KILLED = 137;

/** Podman's flag stays set through later runs, so it counts only after a kill that no user asked for. */
export async function confirmOutOfMemory(api: DockerApi, containerId: string): Promise<boolean> {
  const inspect = await nullIfMissing(
    api.requestJson(LastExit, libpod('GET', route`/containers/${containerId}/json`)),
  );
  return inspect?.State.ExitCode === KILLED && !inspect.State.Running && !inspect.State.StoppedByUser;
}
