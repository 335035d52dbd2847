// What a lease can be on, and the key that it is stored under.
import type { Lookup } from '../graph/graph.js';
import { hostOf, runtimeOf } from '../graph/inherited-state.js';
import type { Resource } from '../model/resource.js';

/** The first given field that has a holder decides the server. With no holder, the work runs on this server. */
export interface Scope {
  readonly runtimeId?: string | null;
  readonly host?: string | null;
  readonly serverId?: string;
}

export const runtimeLeaseKey = (runtimeId: string): string => `runtime ${runtimeId}`;
export const hostLeaseKey = (host: string): string => `host ${host.toLowerCase()}`;
/** Held for as long as the server runs. */
export const serverLeaseKey = (serverId: string): string => `server ${serverId}`;

export function leaseKeysOf({ runtimeId, host, serverId }: Scope): string[] {
  return [
    ...(runtimeId == null ? [] : [runtimeLeaseKey(runtimeId)]),
    ...(host == null ? [] : [hostLeaseKey(host)]),
    ...(serverId == null ? [] : [serverLeaseKey(serverId)]),
  ];
}

/** A resource is read by the holder of its runtime or, where that has none, of its host. */
export function scopeOf(graph: Lookup, resource: Resource): Scope {
  return { runtimeId: runtimeOf(graph, resource)?.id, host: hostOf(graph, resource) };
}
