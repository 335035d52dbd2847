import type { Container, Graph } from '../api/replica.js';
import { containerStatus } from '../parts/status.js';
import { wordsOf } from '../parts/words.js';
import { needsAttention } from '../problems/reason.js';
import { searchOf } from './search.js';

export interface Filter {
  readonly search: string;
  readonly state: string;
  readonly runtime: string;
  readonly project: string;
  readonly attention: boolean;
}

/** The state as the table shows it, without an exit code. */
export function stateOf(container: Container): string {
  return containerStatus(container, { withCode: false }).word;
}

export function matcherOf(
  graph: Graph,
  { search, state, runtime, project, attention }: Filter,
): (container: Container) => boolean {
  const isFound = searchOf(graph, search);
  // An unhealthy container is also running, and a crashed one is also stopped.
  const isInState = (container: Container): boolean =>
    stateOf(container) === state || (container.presence === 'PRESENT' && wordsOf(container.state) === state);
  return (container) =>
    (!attention || needsAttention(container)) &&
    (!state || isInState(container)) &&
    (!runtime || container.runtime.id === runtime) &&
    (!project || container.group === project) &&
    isFound(container);
}
