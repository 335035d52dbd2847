// Finds the containers that a call is about, and their engines.
import type { Engine } from '../engines/engine.js';
import { containerMatcher, type ContainerFilter } from '../graph/filters.js';
import type { GraphReader } from '../graph/graph.js';
import { PortolanError } from '../model/errors.js';
import type { Container } from '../model/resource.js';
import type { Services } from '../registry/services.js';

export interface Target {
  readonly engine: Engine;
  readonly containerId: string;
}

/** Throws where its engine cannot be asked from this server. */
export function targetOf({ watchers }: Services, { facts, missing, runtimeId }: Container): Target {
  const { engine } = watchers.connectionTo(runtimeId);
  if (missing || facts.containerId === null)
    throw new PortolanError(
      'NOT_FOUND',
      `${facts.containerName} is registered, but its engine has no such container.`,
    );
  return { engine, containerId: facts.containerId };
}

/** Without those that are only registered. */
export function existingContainers(
  graph: GraphReader,
  filter: ContainerFilter | null | undefined,
): Container[] {
  const matches = containerMatcher(graph, filter);
  return graph
    .ofType('container-instance')
    .filter((each) => !each.missing && each.facts.containerId !== null && matches(each));
}

export function isAlive({ facts: { state } }: Container): boolean {
  return state === 'running' || state === 'paused';
}

/** The error with the container's name before its message. */
export function errorAbout(
  { facts }: Container,
  { code, message, extensions }: PortolanError,
): PortolanError {
  return new PortolanError(code, `${facts.containerName}: ${message}`, extensions);
}
