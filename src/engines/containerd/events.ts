import type { ContainerAction } from '../../model/vocabulary.js';
import type { EngineEvent } from '../engine.js';
import { containerEvent } from '../readings.js';
import { CONTAINERD, instantOf, type Timestamp } from './client.js';

export interface Envelope {
  readonly timestamp: Timestamp | null;
  readonly namespace: string;
  readonly topic: string;
  readonly event: { readonly value: Buffer } | null;
}

/** Undefined for a topic that changes a container but is not a lifecycle event. */
const TOPICS = new Map<string, ContainerAction | undefined>([
  ['/containers/create', 'created'],
  ['/containers/update', undefined],
  ['/containers/delete', 'removed'],
  ['/tasks/create', undefined],
  ['/tasks/start', 'started'],
  ['/tasks/paused', 'paused'],
  ['/tasks/resumed', 'unpaused'],
  ['/tasks/oom', 'out_of_memory'],
  ['/tasks/exit', 'exited'],
  ['/tasks/delete', undefined],
]);

export function translateEvent({ timestamp, namespace, topic, event }: Envelope): EngineEvent | null {
  if (topic.startsWith('/images/')) return { about: 'images' };
  if (!event || !TOPICS.has(topic)) return null;
  const { id } = CONTAINERD.decode<{ id: string }>('ById', event.value);
  const exit =
    topic === '/tasks/exit'
      ? CONTAINERD.decode<{ id: string; exitStatus: number }>('TaskExit', event.value)
      : null;
  // Exec processes emit exit events too.
  if (exit && exit.id !== id) return null;
  return containerEvent(`${namespace}/${id}`, TOPICS.get(topic), {
    at: instantOf(timestamp) ?? undefined,
    exitCode: exit?.exitStatus,
  });
}
