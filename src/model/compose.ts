// The labels with which Compose marks its containers.
import type { StoredLabels } from './facts.js';
import { labelValue } from './resource.js';

/** Together they name a container's place in a project, which the container that replaces it takes over. */
export const COMPOSE_IDENTITY = ['project', 'service', 'container-number'].map(
  (name) => `com.docker.compose.${name}`,
);

export function serviceOf(labels: StoredLabels): string | null {
  return labelValue(labels, 'com.docker.compose.service') ?? null;
}
