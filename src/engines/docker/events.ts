import { z } from 'zod';
import type { ContainerAction } from '../../model/vocabulary.js';
import type { EngineEvent, LifecycleEvent } from '../engine.js';
import { health, labels, optionalText } from '../reply-schemas.js';

/** Only the fields that every API version has: 1.52 dropped `status`, `id` and `from`. */
export const DockerEvent = z.object({
  Type: z.string(),
  Action: z.string(),
  Actor: z.object({ ID: optionalText, Attributes: labels }),
  time: z.number().optional(),
  // Too large for a double to hold exactly, but right to the millisecond.
  timeNano: z.number().optional(),
  // Podman reports here what Docker appends to the action.
  HealthStatus: optionalText,
});
type DockerEvent = z.infer<typeof DockerEvent>;

const LIFECYCLE_ACTIONS = new Map<string, ContainerAction>([
  ['create', 'created'],
  ['start', 'started'],
  ['pause', 'paused'],
  ['unpause', 'unpaused'],
  ['die', 'exited'],
  ['died', 'exited'],
  ['oom', 'out_of_memory'],
  ['health_status', 'health_changed'],
  ['rename', 'renamed'],
  ['destroy', 'removed'],
  ['remove', 'removed'],
]);

/**
 * These change nothing in the graph. Reading is itself the cause of some (`archive-path`, `mount`, Podman's
 * `sync`), so re-reading on them would loop.
 */
const IGNORED_ACTIONS =
  /^(exec(_.*)?|archive-path|extract-to-dir|copy|export|attach|detach|resize|top|mount|unmount|sync|push|save)$/;

/** Engines mix these into a container's labels. */
const NOT_LABELS = new Set([
  'name',
  'oldName',
  'image',
  'exitCode',
  'containerExitCode',
  'execDuration',
  'podId',
]);

export function translateEvent(event: DockerEvent): EngineEvent | null {
  const { Type, Actor } = event;
  // An action can have a suffix, which for an exec is a command line and so may hold a secret.
  const [action = '', suffix] = event.Action.split(': ');
  if (IGNORED_ACTIONS.test(action)) return null;

  if (Type === 'image' || action === 'commit') return { about: 'images' };
  if (Type === 'volume') return { about: 'volumes' };
  if (Type === 'network' && action !== 'connect' && action !== 'disconnect') return { about: 'networks' };

  // Docker's actor is the network here, and Podman's the container.
  const containerId =
    Type === 'network' ? (Actor.Attributes.container ?? Actor.ID) : Type === 'container' && Actor.ID;
  if (!containerId) return null;
  const lifecycleAction = LIFECYCLE_ACTIONS.get(action);
  return {
    about: 'container',
    containerId,
    lifecycle: lifecycleAction ? toLifecycleEvent(event, lifecycleAction, suffix) : null,
  };
}

export function timeOf({ timeNano = 0, time = 0 }: DockerEvent): number {
  return timeNano / 1e6 || time * 1000 || Date.now();
}

function toLifecycleEvent(
  event: DockerEvent,
  action: ContainerAction,
  suffix: string | undefined,
): LifecycleEvent {
  const { Attributes } = event.Actor;
  const exitCode = Number.parseInt(Attributes.exitCode ?? Attributes.containerExitCode ?? '', 10);
  return {
    at: new Date(timeOf(event)).toISOString(),
    action,
    containerName: Attributes.name ?? '',
    exitCode: action === 'exited' && !Number.isNaN(exitCode) ? exitCode : null,
    health:
      action === 'health_changed'
        ? health.parse(suffix ?? event.HealthStatus ?? Attributes.health_status)
        : null,
    labels: Object.fromEntries(Object.entries(Attributes).filter(([key]) => !NOT_LABELS.has(key))),
  };
}
