// State that a resource inherits from its ancestors. None of it is stored, so an engine becoming unreachable is
// one changelog entry, not one for each of its resources.
import { TYPE_TABLE } from '../model/resource-types.js';
import { isA, type Container, type Resource, type Runtime } from '../model/resource.js';
import type { Capabilities, Presence, ResourceType, SandboxStrategy } from '../model/vocabulary.js';
import type { Lookup } from './graph.js';
import { linkedResourcesOf } from './traversal.js';

export function runtimeOf(graph: Lookup, resource: Resource): Runtime | undefined {
  const runtime = resource.runtimeId === null ? resource : graph.get(resource.runtimeId);
  return isA(runtime, 'container-runtime') ? runtime : undefined;
}

export function hostOf(graph: Lookup, resource: Resource): string | null {
  const { facts } = runtimeOf(graph, resource) ?? resource;
  return 'host' in facts ? facts.host : null;
}

/** The resource itself if it is of this type, else the nearest one that contains it. */
export function enclosing<T extends ResourceType>(
  graph: Lookup,
  resource: Resource,
  type: T,
): Resource<T> | undefined {
  if (isA(resource, type)) return resource;
  for (const parent of linkedResourcesOf(graph, resource, 'contains')) {
    const found = enclosing(graph, parent, type);
    if (found) return found;
  }
  return undefined;
}

export function containerOf(graph: Lookup, resource: Resource): Container | undefined {
  return enclosing(graph, resource, 'container-instance');
}

export function presenceOf(graph: Lookup, resource: Resource): Presence {
  if (resource.missing || containerOf(graph, resource)?.missing) return 'missing';
  return runtimeOf(graph, resource)?.facts.connection === 'unreachable' ? 'stale' : 'present';
}

export function snapshotBlockerOf({ facts }: Resource): string | undefined {
  return 'whyNotKept' in facts ? facts.whyNotKept : undefined;
}

/** The effective strategy. One that the resource does not support falls back to none. */
export function strategyOf(graph: Lookup, resource: Resource): SandboxStrategy {
  const { strategy, ownStrategies } = TYPE_TABLE[resource.type];
  const wanted = resource.sandboxStrategyOverride ?? strategy;
  if (snapshotBlockerOf(resource)) return 'none';
  // The volume is a host directory, which is snapshotted only if that directory is itself registered.
  if (isA(resource, 'container-volume') && resource.facts.backingPath) return 'none';
  // A directory is a boundary of its own on a host only: elsewhere its container or volume is.
  const mayBeBoundary = strategy !== null || resource.runtimeId === null;
  if (wanted && mayBeBoundary && ownStrategies.includes(wanted)) {
    return runtimeOf(graph, resource)?.facts.connection === 'unmanaged' ? 'none' : wanted;
  }
  const [parent] = strategy === null ? linkedResourcesOf(graph, resource, 'contains') : [];
  const inherited = parent ? strategyOf(graph, parent) : 'none';
  return wanted === null || wanted === inherited ? inherited : 'none';
}

export function capabilitiesOf(graph: Lookup, resource: Resource): Capabilities {
  const maximum = TYPE_TABLE[resource.type].capabilities;
  const hasStrategy = strategyOf(graph, resource) !== 'none';
  return {
    readable: maximum.readable,
    writable: maximum.writable && !enclosing(graph, resource, 'container-mount')?.facts.readOnly,
    sandboxable: maximum.sandboxable && hasStrategy,
    checkpointable: maximum.checkpointable && hasStrategy,
  };
}

/** Changes exactly when a value changes that descendants inherit through the functions above. */
export function inheritedStateKey(resource: Resource): string {
  const { facts, missing, sandboxStrategyOverride } = resource;
  const fromRuntime = 'connection' in facts && [
    facts.engineType,
    facts.host,
    facts.connection === 'unreachable',
    facts.connection === 'unmanaged',
  ];
  const parents = resource.edges.filter((edge) => edge.kind === 'contains').map((edge) => edge.peerId);
  const inheritsStrategy = TYPE_TABLE[resource.type].strategy === null;
  return JSON.stringify([
    missing,
    sandboxStrategyOverride,
    snapshotBlockerOf(resource),
    fromRuntime,
    'readOnly' in facts && facts.readOnly,
    inheritsStrategy && parents,
  ]);
}
