import { Pause, Play, RotateCw, Square, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { execute } from '../api/client.js';
import {
  PauseDocument,
  RestartDocument,
  StartDocument,
  StopDocument,
  UnpauseDocument,
  type TypedDocumentString,
} from '../api/generated.js';
import type { Container } from '../api/replica.js';
import { Action } from '../parts/action.js';
import { Failure, Waiting } from '../parts/notes.js';
import { useControl } from './use-control.js';

interface Step {
  readonly title: string;
  readonly progress: string;
  readonly icon: LucideIcon;
  readonly document: TypedDocumentString<unknown, { ref: string }>;
  /** The states in which it is offered. */
  readonly from: readonly Container['state'][];
}

const STEPS: readonly Step[] = [
  {
    title: 'Start',
    progress: 'Starting…',
    icon: Play,
    document: StartDocument,
    from: ['CREATED', 'STOPPED'],
  },
  {
    title: 'Stop',
    progress: 'Stopping…',
    icon: Square,
    document: StopDocument,
    from: ['RUNNING', 'PAUSED', 'RESTARTING'],
  },
  {
    title: 'Restart',
    progress: 'Restarting…',
    icon: RotateCw,
    document: RestartDocument,
    from: ['RUNNING', 'PAUSED', 'RESTARTING'],
  },
  { title: 'Pause', progress: 'Pausing…', icon: Pause, document: PauseDocument, from: ['RUNNING'] },
  { title: 'Unpause', progress: 'Unpausing…', icon: Play, document: UnpauseDocument, from: ['PAUSED'] },
];

/** The buttons that fit a container's state, followed by `children`. */
export function Lifecycle({ container, children }: { container: Container; children: ReactNode }): ReactNode {
  const { id, state, presence } = container;
  const { mutate, isPending, variables, error } = useControl(({ document }: Step) =>
    execute(document, { ref: id }),
  );
  return (
    <>
      <div className="bar actions">
        {STEPS.filter(({ from }) => presence === 'PRESENT' && from.includes(state)).map((step) => (
          <Action key={step.title} disabled={isPending} onClick={() => mutate(step)}>
            <step.icon aria-hidden /> {step.title}
          </Action>
        ))}
        {children}
      </div>
      {isPending && <Waiting>{variables.progress}</Waiting>}
      <Failure error={error} />
    </>
  );
}
