// What a lease can be on.
import type { Lookup } from '../graph/graph.js';
import { hostOf, runtimeOf } from '../graph/standing.js';
import type { Resource } from '../model/resource.js';

export const runtimeSubject = (runtimeId: string): string => `runtime ${runtimeId}`;
export const hostSubject = (host: string): string => `host ${host.toLowerCase()}`;
/** Held for as long as the server runs. */
export const serverSubject = (serverId: string): string => `server ${serverId}`;

/** Whose holder reads a resource from its source: its runtime's or, where that has none, its host's. */
export function subjectsOf(graph: Lookup, resource: Resource): string[] {
  const [runtime, host] = [runtimeOf(graph, resource), hostOf(graph, resource)];
  return [...(runtime ? [runtimeSubject(runtime.id)] : []), ...(host === null ? [] : [hostSubject(host)])];
}
