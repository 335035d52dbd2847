import { memo, type CSSProperties, type ReactNode } from 'react';
import { AnsiText } from '../parts/ansi-text.js';
import { counted } from '../parts/words.js';
import type { Entry } from './log-buffer.js';

const CLOCK = { hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23' } as const;
const TODAY = new Intl.DateTimeFormat(undefined, { ...CLOCK, fractionalSecondDigits: 3 });
const EARLIER = new Intl.DateTimeFormat(undefined, { ...CLOCK, month: 'short', day: 'numeric' });

function formatLogTime(at: string): string {
  const date = new Date(at);
  return (date.toDateString() === new Date().toDateString() ? TODAY : EARLIER).format(date);
}

interface Props {
  readonly entry: Entry;
  /** In a project's log, the short name of the line's container, and its colour. */
  readonly label?: string;
  readonly hue?: number;
  readonly wanted?: string;
}

export const LogEntry = memo(function LogEntry({ entry, label, hue, wanted }: Props): ReactNode {
  if ('skipped' in entry)
    return (
      <div className="log-gap">
        {counted(entry.skipped, 'line')} skipped: the log grew faster than this page could read it
      </div>
    );
  const { at, containerName, stream, text, partial } = entry.line;
  return (
    <div className={stream === 'STDERR' ? 'log-line stderr' : 'log-line'}>
      {at && (
        <time dateTime={at} title={`${at}, ${stream.toLowerCase()}`}>
          {formatLogTime(at)}
        </time>
      )}
      {label && (
        <span className="source name" title={containerName} style={{ '--hue': hue } as CSSProperties}>
          <bdi>{label}</bdi>
        </span>
      )}
      <samp>
        <AnsiText wanted={wanted}>{text}</AnsiText>
        {partial && <span className="tag">continues</span>}
      </samp>
    </div>
  );
});
