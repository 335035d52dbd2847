import type { Container } from '../api/replica.js';
import { containerStatus } from '../parts/status.js';

export interface Filter {
  readonly search: string;
  readonly state: string;
  readonly runtime: string;
  readonly project: string;
}

/** Each mapping once, although engines give one for IPv4 and one for IPv6. */
export function portsOf({ ports }: Container): string {
  const texts = ports.map(({ hostPort, containerPort, protocol }) => {
    const inner = protocol === 'TCP' ? containerPort : `${containerPort}/${protocol.toLowerCase()}`;
    return hostPort === null ? inner : `${hostPort}→${inner}`;
  });
  return [...new Set(texts)].join(', ');
}

/** The state as the table shows it, without an exit code. */
export function stateOf(container: Container): string {
  return containerStatus(container, { withCode: false }).word;
}

/** Each word of the search has to be somewhere in the row, or to start its engine id. */
export function matcherOf({ search, state, runtime, project }: Filter): (container: Container) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const isFound = (container: Container): boolean => {
    const { displayName, name, imageRef, group, containerId } = container;
    const text = [displayName, name, imageRef, group, portsOf(container)].join(' ').toLowerCase();
    return words.every((word) => text.includes(word) || (word.length >= 6 && containerId?.startsWith(word)));
  };
  // An unhealthy container is also running.
  const isInState = (container: Container): boolean =>
    stateOf(container) === state || (state === 'running' && stateOf(container) === 'unhealthy');
  return (container) =>
    (!state || isInState(container)) &&
    (!runtime || container.runtime.id === runtime) &&
    (!project || container.group === project) &&
    (words.length === 0 || isFound(container));
}
