import type { Container, Graph } from '../api/replica.js';
import { containerStatus } from '../parts/status.js';
import { searchOf } from './search.js';

export interface Filter {
  readonly search: string;
  readonly state: string;
  readonly runtime: string;
  readonly project: string;
}

/** The state as the table shows it, without an exit code. */
export function stateOf(container: Container): string {
  return containerStatus(container, { withCode: false }).word;
}

export function matcherOf(
  graph: Graph,
  { search, state, runtime, project }: Filter,
): (container: Container) => boolean {
  const isFound = searchOf(graph, search);
  // An unhealthy container is also running.
  const isInState = (container: Container): boolean =>
    stateOf(container) === state || (state === 'running' && stateOf(container) === 'unhealthy');
  return (container) =>
    (!state || isInState(container)) &&
    (!runtime || container.runtime.id === runtime) &&
    (!project || container.group === project) &&
    isFound(container);
}
