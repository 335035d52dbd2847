// A Podman container's namespaces, as Podman's own API takes them.
import type { IdMap, IdRange } from '../snapshot-driver.js';
import type { DockerApi } from './client.js';
import { flagValues, inspectWithLibpod, splitAt, type PodmanInspect } from './podman-inspect.js';
import { providerOf } from './references.js';

/** Undefined, which is the default, for one that the pod provides. */
export function namespaceOf(
  mode: unknown,
  infraId: string | null,
): { nsmode: string; value?: string } | undefined {
  if (typeof mode !== 'string' || mode === '' || mode === `container:${infraId}`) return undefined;
  const [kind, value] = splitAt(mode, ':');
  return { nsmode: kind === 'ns' ? 'path' : kind, ...(value && { value }) };
}

function idMapOf({ HostConfig: { IDMappings } }: PodmanInspect): IdMap | null {
  if (!IDMappings || IDMappings.UidMap.length + IDMappings.GidMap.length === 0) return null;
  const rangeOf = (text: string): IdRange => {
    const [inside = 0, outside = 0, length = 0] = text.split(':').map(Number);
    return [inside, outside, length];
  };
  return { uids: IDMappings.UidMap.map(rangeOf), gids: IDMappings.GidMap.map(rangeOf) };
}

/** `--userns=auto` comes back with the range that it had, which owns the files in its volumes. */
export function usersOf(inspect: PodmanInspect, infraId: string | null): object {
  const { UsernsMode } = inspect.HostConfig;
  if (/^(container|ns):/.test(String(UsernsMode))) return { userns: namespaceOf(UsernsMode, infraId) };
  const mode =
    inspect.Config.Annotations?.['io.podman.annotations.userns'] ?? flagValues(inspect, 'userns').at(-1);
  return mode?.startsWith('keep-id') ? { userns: namespaceOf(mode, null) } : mappedUsersOf(idMapOf(inspect));
}

export function mappedUsersOf(idMap: IdMap | null): object {
  if (!idMap) return {};
  const mappingsOf = (ranges: readonly IdRange[]): object[] =>
    ranges.map(([inside, outside, size]) => ({ container_id: inside, host_id: outside, size }));
  return {
    userns: { nsmode: 'private' },
    idmappings: { UIDMap: mappingsOf(idMap.uids), GIDMap: mappingsOf(idMap.gids) },
  };
}

/** Also for a container that shares the users of its pod or of another container. */
export async function readIdMap(api: DockerApi, inspect: PodmanInspect): Promise<IdMap | null> {
  const provider = providerOf(inspect.HostConfig.UsernsMode);
  return idMapOf(inspect) ?? (provider ? readIdMap(api, await inspectWithLibpod(api, provider)) : null);
}
