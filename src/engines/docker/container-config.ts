// A container config of Docker or Podman: the inspect replies, and what is read from them.
import { z } from 'zod';
import { nullIfMissing } from '../http.js';
import type { ContainerConfig, RunState } from '../snapshot-driver.js';
import type { DockerApi } from './client.js';
import type { NetworkDefinition, PodDefinition } from './definitions.js';
import type { Dialect } from './handshake.js';
import { inspectWithLibpod, type PodmanInspect } from './podman-inspect.js';
import { entriesOf, imageId, instantAt, listOf, optionalText } from '../reply-schemas.js';

/** The tag that a container was first made from, on one that was recreated from an id or an imported image. */
export const IMAGE_LABEL = 'portolan.image';

const Endpoint = z.object({
  NetworkID: z.string().optional(),
  MacAddress: z.string().optional(),
  IPAddress: z.string().optional(),
  IPAMConfig: z
    .looseObject({ IPv4Address: z.string().optional(), IPv6Address: z.string().optional() })
    .nullish(),
  Links: z.array(z.string()).nullish(),
  Aliases: z.array(z.string()).nullish(),
  DriverOpts: z.looseObject({}).nullish(),
  GwPriority: z.number().optional(),
});

export type Endpoint = z.infer<typeof Endpoint>;

/**
 * Loose, because every setting has to be passed back to the engine, also those of engines newer than this code.
 * What is optional may also be missing from a config that version 0.1.0 stored.
 */
export const FullInspect = z.object({
  Id: z.string(),
  Name: z.string(),
  Image: z.string(),
  Path: z.string(),
  Args: listOf(z.string()),
  Created: z.string().optional(),
  State: z.object({ Status: z.string(), StartedAt: z.string().optional() }),
  Driver: z.string().optional(),
  GraphDriver: z
    .object({ Data: z.object({ UpperDir: optionalText, LowerDir: optionalText }).nullish() })
    .nullish(),
  Config: z.looseObject({
    Image: z.string().optional(),
    MacAddress: z.string().optional(),
    Labels: z.record(z.string(), z.string()).nullish(),
  }),
  HostConfig: z.looseObject({
    AutoRemove: z.boolean().optional(),
    NetworkMode: z.string(),
    Links: z.array(z.string()).nullish(),
    VolumesFrom: z.array(z.string()).nullish(),
    Binds: z.array(z.string()).nullish(),
    Mounts: z
      .array(z.looseObject({ Type: z.string(), Target: z.string(), Source: z.string().optional() }))
      .nullish(),
    Tmpfs: z.record(z.string(), z.string()).nullish(),
  }),
  Mounts: listOf(
    z.object({
      Type: z.string(),
      Name: optionalText,
      Source: z.string().optional(),
      Destination: z.string(),
      RW: z.boolean(),
    }),
  ),
  NetworkSettings: z.object({ Networks: entriesOf(Endpoint) }),
});
export type FullInspect = z.infer<typeof FullInspect>;

export interface Details {
  readonly inspect: FullInspect;
  /** Podman's own inspect, which has the settings that Docker's API lacks. */
  readonly native: PodmanInspect | null;
  /** These are only in a full config. */
  readonly networks?: readonly NetworkDefinition[];
  readonly pod?: PodDefinition | null;
  readonly references?: readonly Reference[];
}

/** Another container, which the settings refer to as `ref`. */
export interface Reference {
  readonly ref: string;
  readonly id: string;
  readonly name: string;
}

const STATES: Readonly<Record<string, RunState>> = {
  running: 'running',
  restarting: 'running',
  stopping: 'running',
  paused: 'paused',
};

export const detailsOf = (config: ContainerConfig): Details => config.details as Details;
export const nameOf = ({ Name }: { Name: string }): string => Name.replace(/^\//, '');

export function inspectContainer(api: DockerApi, container: string): Promise<FullInspect | null> {
  return nullIfMissing(api.requestJson(FullInspect, (docker) => docker.getContainer(container).inspect()));
}

export async function readDetails(
  api: DockerApi,
  dialect: Dialect,
  container: string,
): Promise<Details | null> {
  const inspect = await inspectContainer(api, container);
  if (!inspect || !dialect.podman) return inspect && { inspect, native: null };
  const native = await nullIfMissing(inspectWithLibpod(api, inspect.Id));
  return native && { inspect, native };
}

export function runStateOf({ State }: FullInspect): RunState {
  return STATES[State.Status] ?? 'stopped';
}

export function toContainerConfig(details: Details): ContainerConfig {
  const { inspect } = details;
  const { Id, Created, State, HostConfig, Mounts } = inspect;
  const id = imageId.parse(inspect.Image);
  return {
    containerId: Id,
    name: nameOf(inspect),
    state: runStateOf(inspect),
    createdAt: sortableTime(Created),
    startedAt: sortableTime(State.StartedAt),
    // Podman can run a directory, with no image.
    image: /^(sha256:)?$/.test(id) ? undefined : { id, tag: imageTagOf(details) },
    isEphemeral: HostConfig.AutoRemove ?? false,
    whyNotStopped: HostConfig.AutoRemove ? 'it was run with --rm, so stopping it would delete it' : null,
    mountTargets: [...Mounts.map(({ Destination }) => Destination), ...Object.keys(HostConfig.Tmpfs ?? {})],
    volumes: Mounts.flatMap(({ Type, Name: volume }) => (Type === 'volume' && volume ? [volume] : [])),
    details,
  };
}

/** Engines leave out trailing zeros, and Podman gives local time. Undefined for "never". */
function sortableTime(time = ''): string | undefined {
  return instantAt(Date.parse(time)) ?? undefined;
}

/** False for an id, a digest, and the tags that Portolan gives. */
export function isUserTag(ref: string): boolean {
  return !/^$|@|^(sha256:)?[\da-f]{12,64}$|(^|\/)portolan-(restored|snapshot):/.test(ref);
}

export function imageTagOf({ inspect: { Config, Image }, native }: Details): string | null {
  const { Image: ref = '', Labels } = Config;
  const hex = Image.replace('sha256:', '');
  const isId = (word: string): boolean => word.length > 2 && hex.startsWith(word.replace('sha256:', ''));
  // For an id, Podman reports any tag of the image.
  if (native && Labels?.[IMAGE_LABEL]) return Labels[IMAGE_LABEL];
  const isTag =
    isUserTag(ref) &&
    !isId(ref) &&
    !native?.Config.CreateCommand.some((word) => word.length >= 12 && isId(word));
  return isTag ? ref : (Labels?.[IMAGE_LABEL] ?? null);
}
