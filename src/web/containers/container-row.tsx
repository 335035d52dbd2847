import type { KeyboardEvent, ReactNode } from 'react';
import { runtimeOf, type Container } from '../api/replica.js';
import { useGraph } from '../api/session.js';
import { Name } from '../parts/name.js';
import { inactivePortsNote, portsOf } from '../parts/ports.js';
import { Badge, containerStatus } from '../parts/status.js';
import { Time } from '../parts/time.js';
import { formatBytes, runtimeName } from '../parts/words.js';
import { ReasonLine } from '../problems/reason-line.js';
import { reasonOf } from '../problems/reason.js';
import { formatPercent, type Usage } from '../usage/use-usage.js';

const ROW_HEIGHT = 36;
const REASON_HEIGHT = 20;

export const heightOf = (container: Container | undefined): number =>
  ROW_HEIGHT + (container && reasonOf(container) ? REASON_HEIGHT : 0);

export const isUp = ({ presence, state }: Container): boolean =>
  presence === 'PRESENT' && (state === 'RUNNING' || state === 'PAUSED');

function moveFocus({ key, currentTarget }: KeyboardEvent<HTMLElement>): HTMLElement | null | undefined {
  const row = currentTarget.closest('tr');
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[key];
  const button = next?.querySelector('button');
  button?.focus();
  return button;
}

interface Props {
  readonly container: Container;
  readonly index: number;
  readonly usage: Usage | undefined;
  /** Why there is no usage for any container. */
  readonly usageProblem: string | undefined;
  readonly isSelected: boolean;
  readonly onSelect: () => void;
}

export function ContainerRow({
  container,
  index,
  usage,
  usageProblem,
  isSelected,
  onSelect,
}: Props): ReactNode {
  const { displayName, imageRef, group, state, startedAt, finishedAt } = container;
  const runtime = runtimeName(runtimeOf(useGraph(), container.runtime.id));
  const [ports, note] = [portsOf(container), inactivePortsNote(container)];
  const since = state === 'RUNNING' || state === 'PAUSED' ? startedAt : finishedAt;
  const figure = (value: number | null | undefined, format: (value: number) => string): ReactNode => {
    const problem = usage?.problem ?? usageProblem;
    const text = typeof value === 'number' ? format(value) : problem && '–';
    return <td title={problem}>{isUp(container) && text}</td>;
  };
  return (
    // The name's button is the keyboard's way in, and its click comes here too.
    <tr
      aria-rowindex={index + 2}
      aria-current={isSelected}
      style={{ height: heightOf(container) }}
      onClick={onSelect}
    >
      <td>
        <button
          type="button"
          className="link"
          onKeyDown={(event) => moveFocus(event) && event.preventDefault()}
        >
          <Name>{displayName}</Name>
        </button>
      </td>
      <td>
        <Badge {...containerStatus(container)} /> <ReasonLine container={container} />
      </td>
      <Cell text={imageRef} />
      <Cell text={group} />
      <Cell text={ports && note ? `${note}: ${ports}` : ports} className={note && 'muted'} />
      {figure(usage?.cpuPercent, formatPercent)}
      {figure(usage?.memoryBytes, formatBytes)}
      <td>{since && <Time at={since} brief />}</td>
      <Cell text={runtime} />
    </tr>
  );
}

/** The tooltip has what the column cuts off. */
function Cell({ text, className }: { text: string | null; className?: string }): ReactNode {
  return (
    <td className={className} title={text ?? undefined}>
      {text}
    </td>
  );
}
