// A container's state according to the lifecycle events published so far. If that differs from its actual state,
// the engine did not report the events in between, and they are inferred.
import type { LifecycleEvent } from '../engines/engine.js';
import { runIdOf, type ContainerFacts } from '../model/facts.js';
import type { ContainerAction, ContainerState, Health } from '../model/vocabulary.js';

type Phase = 'absent' | 'created' | 'running' | 'paused' | 'stopped';

export interface ReportedState {
  readonly phase: Phase;
  readonly name: string;
  readonly health: Health | null;
  /** Identifies one run of the container. Undefined after a reported start, until the next reading identifies the run. */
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
  // Engines report no event for the health "starting".
  return {
    phase: PHASE_OF_STATE[state] ?? 'stopped',
    name: containerName,
    health: health === 'starting' ? null : health,
    run: runIdOf(facts),
  };
}

/** Podman reports the health after every probe, not only when it changes. */
export function changesState(reported: ReportedState, { action, health }: LifecycleEvent): boolean {
  return (
    action !== 'health_changed' || (health !== null && health !== 'starting' && health !== reported.health)
  );
}

export function applyEvent(
  reported: ReportedState,
  { action, containerName, health }: LifecycleEvent,
): ReportedState {
  const phase = PHASE_AFTER[action] ?? reported.phase;
  return {
    phase,
    name: action === 'renamed' || !reported.name ? containerName : reported.name,
    health: action === 'health_changed' ? health : action === 'started' ? null : reported.health,
    run: action === 'started' ? undefined : reported.run,
  };
}

/** The shortest sequence of lifecycle actions from the reported state to the actual one. */
export function actionsBetween(reported: ReportedState, actual: ReportedState): ContainerAction[] {
  const wasUp = reported.phase === 'running' || reported.phase === 'paused';
  const isUp = actual.phase === 'running' || actual.phase === 'paused';
  if (actual.phase === 'absent')
    return reported.phase === 'absent' ? [] : wasUp ? ['exited', 'removed'] : ['removed'];

  const startedAgain = reported.run !== undefined && actual.run !== null && reported.run !== actual.run;
  const started = startedAgain || (isUp && !wasUp);
  const actions: [ContainerAction, boolean][] = [
    ['created', reported.phase === 'absent'],
    ['renamed', reported.phase !== 'absent' && reported.name !== '' && reported.name !== actual.name],
    ['exited', wasUp && (started || !isUp)],
    ['started', started],
    ['exited', started && !isUp],
    ['paused', actual.phase === 'paused' && (started || reported.phase !== 'paused')],
    ['unpaused', actual.phase === 'running' && reported.phase === 'paused' && !started],
    ['health_changed', actual.health !== null && (started || actual.health !== reported.health)],
  ];
  return actions.filter(([, happened]) => happened).map(([action]) => action);
}

/** When an inferred action happened, where the engine has kept that. It keeps only the last start and the last exit. */
export function timeOf(action: ContainerAction, isLastExit: boolean, facts: ContainerFacts): string | null {
  const { engineCreatedAt, startedAt, finishedAt } = facts;
  if (action === 'created') return engineCreatedAt;
  if (action === 'started') return startedAt;
  if (action !== 'exited') return null;
  if (finishedAt === null || startedAt === null) return isLastExit ? finishedAt : startedAt;
  const [earlier, later] = finishedAt < startedAt ? [finishedAt, startedAt] : [startedAt, finishedAt];
  return isLastExit ? later : earlier;
}

export function previousNameOf(
  action: ContainerAction,
  { name }: ReportedState,
  newName: string,
): { previousName?: string } {
  return action === 'renamed' && name !== '' && name !== newName ? { previousName: name } : {};
}
