import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { client } from '../api/client.js';
import { LogsDocument, type LogFilter } from '../api/generated.js';
import { LogBuffer, type Limits, type LogState } from './log-buffer.js';

/** A flood is rendered this often, however many batches it comes in. */
const RENDER_DELAY_MS = 100;

export interface LogRequest {
  readonly filter: LogFilter;
  readonly last: number;
  readonly limits: Limits;
  /** While false, nothing is read. Reading then goes on after the last line. */
  readonly isWanted: boolean;
}

export interface Log {
  /** Undefined until the first batch has come. */
  readonly state: LogState | undefined;
  readonly error: Error | undefined;
  readonly retry: () => void;
  readonly setHeld: (isHeld: boolean) => void;
}

/** Follows one log. Its component needs a new `key` for another filter. */
export function useLog({ filter, last, limits, isWanted }: LogRequest): Log {
  const [buffer] = useState(() => new LogBuffer(limits));
  const [state, setState] = useState<LogState>();
  const [error, setError] = useState<Error>();
  const cursor = useRef<string>(null);

  const follow = useEffectEvent(async (signal: AbortSignal) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const render = (): void => {
      timer = undefined;
      setState(buffer.state());
    };
    const batches = client.subscribe(
      LogsDocument,
      { filter, last, after: cursor.current },
      { signal, resume: ({ logs }, variables) => ({ ...variables, after: logs.cursor }) },
    );
    try {
      for await (const { logs: batch } of batches) {
        cursor.current = batch.cursor;
        buffer.append(batch);
        timer ??= setTimeout(render, RENDER_DELAY_MS);
      }
    } catch (failure) {
      if (failure instanceof Error && !signal.aborted) setError(failure);
    }
  });
  useEffect(() => {
    const controller = new AbortController();
    if (isWanted && !error) void follow(controller.signal);
    return () => controller.abort();
  }, [isWanted, error]);

  return {
    state,
    error,
    retry: () => setError(undefined),
    setHeld(isHeld) {
      buffer.setHeld(isHeld);
      setState(buffer.state());
    },
  };
}
