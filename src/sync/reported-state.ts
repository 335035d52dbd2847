// A story is what subscribers have been told of one container. Where it differs from how the container is,
// the steps in between went unreported.
import type { LifecycleEvent } from '../engines/engine.js';
import { runOf, type ContainerFacts } from '../model/facts.js';
import type { ContainerAction, ContainerState, Health } from '../model/vocabulary.js';

type Phase = 'absent' | 'created' | 'running' | 'paused' | 'stopped';

export interface ReportedState {
  readonly phase: Phase;
  readonly name: string;
  readonly health: Health | null;
  /** Undefined after a reported start, since only the next reading tells which run that began. */
  readonly run: string | null | undefined;
}

const PHASE_OF_STATE: Partial<Record<ContainerState, Phase>> = {
  created: 'created',
  running: 'running',
  paused: 'paused',
};

const PHASE_AFTER: Partial<Record<ContainerAction, Phase>> = {
  created: 'created',
  started: 'running',
  paused: 'paused',
  unpaused: 'running',
  exited: 'stopped',
  removed: 'absent',
};

export function reportedStateOf(facts: ContainerFacts | undefined): ReportedState {
  if (!facts) return { phase: 'absent', name: '', health: null, run: null };
  const { state, containerName, health } = facts;
  // Engines report no step for "starting".
  return {
    phase: PHASE_OF_STATE[state] ?? 'stopped',
    name: containerName,
    health: health === 'starting' ? null : health,
    run: runOf(facts),
  };
}

/** Podman reports the health after every probe, not only when it changes. */
export function changesState(story: ReportedState, { action, health }: LifecycleEvent): boolean {
  return action !== 'health_changed' || (health !== null && health !== 'starting' && health !== story.health);
}

export function applyEvent(
  story: ReportedState,
  { action, containerName, health }: LifecycleEvent,
): ReportedState {
  const phase = PHASE_AFTER[action] ?? story.phase;
  return {
    phase,
    name: action === 'renamed' || !story.name ? containerName : story.name,
    health: action === 'health_changed' ? health : action === 'started' ? null : story.health,
    run: action === 'started' ? undefined : story.run,
  };
}

/** The fewest steps that lead from what was told to what is. */
export function actionsBetween(told: ReportedState, actual: ReportedState): ContainerAction[] {
  const wasUp = told.phase === 'running' || told.phase === 'paused';
  const isUp = actual.phase === 'running' || actual.phase === 'paused';
  if (actual.phase === 'absent')
    return told.phase === 'absent' ? [] : wasUp ? ['exited', 'removed'] : ['removed'];

  const startedAgain = told.run !== undefined && actual.run !== null && told.run !== actual.run;
  const started = startedAgain || (isUp && !wasUp);
  const steps: [ContainerAction, boolean][] = [
    ['created', told.phase === 'absent'],
    ['renamed', told.phase !== 'absent' && told.name !== '' && told.name !== actual.name],
    ['exited', wasUp && (started || !isUp)],
    ['started', started],
    ['exited', started && !isUp],
    ['paused', actual.phase === 'paused' && (started || told.phase !== 'paused')],
    ['unpaused', actual.phase === 'running' && told.phase === 'paused' && !started],
    ['health_changed', actual.health !== null && (started || actual.health !== told.health)],
  ];
  return steps.filter(([, happened]) => happened).map(([action]) => action);
}
