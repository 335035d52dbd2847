import { problemOf } from '../model/container-problems.js';
import { badInput, PortolanError } from '../model/errors.js';
import type { StoredLabels } from '../model/facts.js';
import { parseId } from '../model/ids.js';
import { displayNameOf } from '../model/presentation.js';
import { labelsOf, labelValue, type Container, type Resource, type Runtime } from '../model/resource.js';
import type { ContainerState, EngineType, Health, Presence, ResourceType } from '../model/vocabulary.js';
import type { GraphReader, Lookup } from './graph.js';
import { containerOf, hostOf, presenceOf, runtimeOf } from './inherited-state.js';
import { ancestorsOf, dependentsOfType } from './traversal.js';

type Optional<Fields> = { readonly [Name in keyof Fields]?: Fields[Name] | null };

export type ResourceFilter = Optional<{
  ids: readonly string[];
  types: readonly ResourceType[];
  within: string;
  labels: readonly string[];
  states: readonly ContainerState[];
  group: string;
  hosts: readonly string[];
  project: string;
  presence: readonly Presence[];
  search: string;
}>;

export type ContainerFilter = Omit<ResourceFilter, 'types' | 'within' | 'presence'> &
  Optional<{
    runtimeId: string;
    engineTypes: readonly EngineType[];
    health: readonly Health[];
    needsAttention: boolean;
    names: readonly string[];
    hostPort: number;
  }>;

/** Reads only the resource and its ancestors, so it also works on an earlier revision of the graph. */
export type Matcher = (graph: Lookup, resource: Resource) => boolean;

export function resourceMatcher(filter: ResourceFilter | null | undefined): Matcher {
  const { ids, types, within, labels, states, group, hosts, project, presence, search } = filter ?? {};
  const tests: Matcher[] = [];
  if (types) tests.push(oneOf(types, (_, resource) => resource.type));
  if (ids) {
    const wanted = ids.map((id) => parseId(id, 'filter.ids'));
    tests.push(oneOf(wanted, (_, resource) => resource.id));
  }
  if (states) tests.push(oneOf(states, (graph, resource) => containerOf(graph, resource)?.facts.state));
  if (group != null)
    tests.push(
      oneOf([normalize(group)], (graph, resource) =>
        containerOf(graph, resource)?.facts.group?.toLowerCase(),
      ),
    );
  if (presence) tests.push(oneOf(presence, presenceOf));
  if (hosts)
    tests.push(oneOf(hosts.map(normalize), (graph, resource) => hostOf(graph, resource)?.toLowerCase()));
  if (labels) {
    const matches = labelMatcher(labels, 'filter.labels');
    tests.push((graph, resource) => matches(labelsOf(containerOf(graph, resource) ?? resource) ?? {}));
  }
  if (within != null) {
    const id = parseId(within, 'filter.within');
    tests.push(selfOrAncestor((resource) => resource.id === id));
  }
  if (project != null) {
    const name = normalize(project);
    tests.push(
      selfOrAncestor((resource) => resource.linkedProjects.some((each) => normalize(each) === name)),
    );
  }
  if (search != null) {
    const part = normalize(search);
    tests.push((_, resource) => searchable(resource).some((text) => text?.toLowerCase().includes(part)));
  }
  return (graph, resource) => tests.every((test) => test(graph, resource));
}

/** Changes exactly when a value changes that filters on this resource's descendants depend on. */
export function inheritedFilterKey(resource: Resource): string {
  const own = resource.type === 'container-instance' && [
    resource.facts.state,
    resource.facts.group,
    resource.facts.labels,
  ];
  return JSON.stringify([own, resource.linkedProjects, resource.edges]);
}

export function containerMatcher(
  graph: GraphReader,
  filter: ContainerFilter | null | undefined,
): (container: Container) => boolean {
  const { runtimeId, engineTypes, health, needsAttention, names, hostPort } = filter ?? {};
  const matchesResource = resourceMatcher(filter);
  const wantedRuntime = runtimeId == null ? undefined : parseId(runtimeId, 'filter.runtimeId');
  const wantedNames = names && new Set(names.map((name) => name.trim().replace(/^\//, '')));
  const publishes = ({ id }: Container): boolean =>
    dependentsOfType(graph, id, 'container-port').some((port) => port.facts.hostPort === hostPort);
  return (container) =>
    (!wantedRuntime || container.runtimeId === wantedRuntime) &&
    (!engineTypes || engineTypes.some((type) => type === runtimeOf(graph, container)?.facts.engineType)) &&
    (!health || health.some((status) => status === container.facts.health)) &&
    (needsAttention == null || needsAttention === (problemOf(container) !== null)) &&
    (wantedNames?.has(container.facts.containerName) ?? true) &&
    (hostPort == null || publishes(container)) &&
    matchesResource(graph, container);
}

const MAX_LABEL_SELECTORS = 100;

/** Each selector is `key` or `key=value`, and all have to match. A withheld value matches no `key=value`. */
export function labelMatcher(selectors: readonly string[], field: string): (labels: StoredLabels) => boolean {
  if (selectors.length > MAX_LABEL_SELECTORS)
    throw new PortolanError(
      'LIMIT_EXCEEDED',
      `${field} has more than ${MAX_LABEL_SELECTORS} items, which would all have to match.`,
      { field },
    );
  const wanted = selectors.map((selector) => {
    const [key = '', ...rest] = selector.split('=');
    if (!key.trim()) throw badInput(field, `${JSON.stringify(selector)} is neither "key" nor "key=value".`);
    return { key: key.trim(), value: rest.length > 0 ? rest.join('=').trim() : undefined };
  });
  return (labels) =>
    wanted.every(({ key, value }) => {
      const actual = labelValue(labels, key);
      return actual !== undefined && (value === undefined || actual?.trim() === value);
    });
}

function oneOf<T>(values: readonly T[], pick: (graph: Lookup, resource: Resource) => T | undefined): Matcher {
  const wanted = new Set<T | undefined>(values);
  return (graph, resource) => wanted.has(pick(graph, resource));
}

function selfOrAncestor(test: (resource: Resource) => boolean): Matcher {
  return (graph, resource) => test(resource) || ancestorsOf(graph, resource).some(test);
}

function searchable(resource: Resource): (string | null)[] {
  const names = [resource.name, displayNameOf(resource)];
  if (resource.type === 'container-instance') return [...names, resource.facts.containerId];
  if (resource.type === 'container-image') return [...names, resource.facts.imageId, ...resource.facts.tags];
  return names;
}

function normalize(text: string): string {
  return text.trim().toLowerCase();
}

/** The engines that are not live, and may have containers which match the filter and which the graph lacks. */
export function unreadRuntimesOf(graph: GraphReader, filter: ContainerFilter | null | undefined): Runtime[] {
  const { ids, hosts, runtimeId, engineTypes } = filter ?? {};
  const isOnHost = resourceMatcher({ hosts });
  return graph
    .ofType('container-runtime')
    .filter(
      (runtime) =>
        !ids &&
        !['live', 'unmanaged'].includes(runtime.facts.connection) &&
        isOnHost(graph, runtime) &&
        (runtimeId == null || runtime.id === parseId(runtimeId, 'filter.runtimeId')) &&
        (!engineTypes || engineTypes.includes(runtime.facts.engineType)),
    );
}
