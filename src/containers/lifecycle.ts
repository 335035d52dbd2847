import { defineRemoteCall } from '../cluster/cluster.js';
import { EngineFailure } from '../engines/failures.js';
import { required } from '../graph/refs.js';
import { badInput, PortolanError } from '../model/errors.js';
import { isA, type Container } from '../model/resource.js';
import type { Role, StateChange } from '../model/vocabulary.js';
import { refreshFromEngine } from '../registry/refresh.js';
import type { Services } from '../registry/services.js';
import { recordRequest } from './audit.js';
import { targetOf } from './targets.js';

/** Below the five minutes for which one server waits for another. */
export const MAX_STOP_SECONDS = 240;

export interface StateRequest {
  readonly change: StateChange;
  readonly role: Role;
  readonly stopTimeoutSeconds?: number;
}

export const CHANGE_STATE = defineRemoteCall('change-state', changeStateLocally);

/** Resolves once this server's graph shows the result. */
export function changeState(
  services: Services,
  { id, runtimeId }: Container,
  request: StateRequest,
): Promise<void> {
  const { stopTimeoutSeconds: seconds = 0 } = request;
  if (seconds < 0 || seconds > MAX_STOP_SECONDS)
    throw badInput('timeoutSeconds', `timeoutSeconds must be from 0 to ${MAX_STOP_SECONDS}, not ${seconds}.`);
  return services.cluster.runOnHolder({ runtimeId }, CHANGE_STATE, services, { ...request, id });
}

async function changeStateLocally(
  services: Services,
  { id, change, role, stopTimeoutSeconds }: StateRequest & { readonly id: string },
): Promise<void> {
  const current = (): Container | undefined => {
    const resource = services.changelog.graph.get(id);
    return isA(resource, 'container-instance') ? resource : undefined;
  };
  const container = required(current(), 'container', id);
  const { engine, containerId } = targetOf(services, container);
  await recordRequest(services, container, change, role);
  try {
    await engine.control.changeState(containerId, change, stopTimeoutSeconds);
  } catch (error) {
    if (!(error instanceof EngineFailure)) throw error;
    // This throws where the engine does not answer at all. Otherwise it has refused.
    await refreshFromEngine(services, container);
    const failure = (change === 'start' || change === 'restart') && current()?.facts.failure;
    throw new PortolanError(
      'CONFLICT',
      `${container.facts.containerName} did not ${change}: ${failure || error.message}`,
    );
  }
  await refreshFromEngine(services, container);
}
