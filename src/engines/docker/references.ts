// The settings in which a container refers to other containers.
import type { DockerApi } from './client.js';
import { inspectContainer, nameOf, type Details, type Reference } from './container-config.js';
import { splitAt, type PodmanInspect } from './podman-inspect.js';

const NAMESPACE_MODES = ['NetworkMode', 'PidMode', 'IpcMode', 'UTSMode', 'UsernsMode', 'CgroupMode'];
const VOLUMES_FROM_ANNOTATION = 'io.podman.annotations.volumes-from';

/** The current id for each reference. One that is missing refers to a container that is gone. */
export type CurrentIds = ReadonlyMap<string, string>;

export const providerOf = (mode: unknown): string | undefined => /^container:(.+)/.exec(String(mode))?.[1];

/** The containers whose namespaces it shares. */
export function providersOf(hostConfig: Readonly<Record<string, unknown>>): string[] {
  return NAMESPACE_MODES.flatMap((name) => providerOf(hostConfig[name]) ?? []);
}

/** Docker shows a link as `/PROVIDER:/OWN_NAME/ALIAS`. */
export function parseLink(link: string): { ref: string; alias: string } {
  const [ref, alias = ref] = splitAt(link, ':');
  return { ref: ref.replace(/^\//, ''), alias: alias.split('/').at(-1) ?? alias };
}

function refsOf({ inspect, native }: Details): string[] {
  const { Links, VolumesFrom } = inspect.HostConfig;
  return [
    ...new Set([
      ...providersOf((native ?? inspect).HostConfig),
      ...(Links ?? []).map((link) => parseLink(link).ref),
      ...(VolumesFrom ?? []).map((each) => splitAt(each, ':')[0]),
      ...(native?.Dependencies ?? []),
    ]),
  ];
}

export async function readReferences(api: DockerApi, details: Details): Promise<Reference[]> {
  const references = await Promise.all(
    refsOf(details).map(async (ref) => {
      const other = await inspectContainer(api, ref);
      return other ? [{ ref, id: other.Id, name: nameOf(other) }] : [];
    }),
  );
  return references.flat();
}

/** Each refers to its replacement, or else to the same container, or else to the one that has its name now. */
export async function findCurrentIds(
  api: DockerApi,
  details: Details,
  newIds: ReadonlyMap<string, string>,
): Promise<CurrentIds> {
  const find = async (ref: string): Promise<string | undefined> => {
    const { id = ref, name } = details.references?.find((each) => each.ref === ref) ?? {};
    if (newIds.has(id)) return newIds.get(id);
    const current = (await inspectContainer(api, id)) ?? (name ? await inspectContainer(api, name) : null);
    return current ? (newIds.get(current.Id) ?? current.Id) : undefined;
  };
  const ids = new Map<string, string>();
  for (const ref of refsOf(details)) {
    const id = await find(ref);
    if (id) ids.set(ref, id);
  }
  return ids;
}

/** `lost` names the settings that were dropped because their container is gone. Volumes are attached by name anyway. */
export function withCurrentIds(details: Details, ids: CurrentIds): { details: Details; lost: string[] } {
  const { inspect, native } = details;
  const lost = new Set<string>();
  const follow = (setting: string, ref: string): string[] => {
    const id = ids.get(ref);
    if (!id) lost.add(setting);
    return id ? [id] : [];
  };
  const modesOf = (hostConfig: Readonly<Record<string, unknown>>): Record<string, string> =>
    Object.fromEntries(
      NAMESPACE_MODES.flatMap((name) => {
        const ref = providerOf(hostConfig[name]);
        if (!ref) return [];
        const [id] = follow(name, ref);
        // The default network could expose what a VPN's container was to hide.
        return [[name, id ? `container:${id}` : name === 'NetworkMode' ? 'none' : '']];
      }),
    );
  const VolumesFrom = inspect.HostConfig.VolumesFrom?.flatMap((each) => {
    const [ref] = splitAt(each, ':');
    return ids.has(ref) ? [`${ids.get(ref)}${each.slice(ref.length)}`] : [];
  });
  const Links = inspect.HostConfig.Links?.map(parseLink).flatMap(({ ref, alias }) =>
    follow('Links', ref).map((id) => `${id}:${alias}`),
  );
  const providers = providersOf(native?.HostConfig ?? {});
  const current: Details = native
    ? {
        ...details,
        native: {
          ...native,
          Config: withVolumesFrom(native.Config, VolumesFrom ?? []),
          HostConfig: { ...native.HostConfig, ...modesOf(native.HostConfig), VolumesFrom },
          Dependencies: native.Dependencies?.filter((ref) => !providers.includes(ref)).flatMap((ref) =>
            follow('Requires', ref),
          ),
        },
      }
    : {
        ...details,
        inspect: {
          ...inspect,
          HostConfig: { ...inspect.HostConfig, ...modesOf(inspect.HostConfig), VolumesFrom, Links },
        },
      };
  return { details: current, lost: [...lost] };
}

/** Podman copies the mounts when it creates the container, and keeps only this record. */
function withVolumesFrom(
  config: PodmanInspect['Config'],
  volumesFrom: readonly string[],
): PodmanInspect['Config'] {
  const { [VOLUMES_FROM_ANNOTATION]: old = '', ...others } = config.Annotations ?? {};
  const value = volumesFrom.join(old.includes(';') ? ';' : ',');
  return { ...config, Annotations: { ...others, ...(value && { [VOLUMES_FROM_ANNOTATION]: value }) } };
}
