// Subscriptions for components. Each is opened again when the connection is back.
import { useEffect, useEffectEvent, useState } from 'react';
import { ConnectionLost, follow } from './client.js';
import type { TypedDocumentString } from './generated.js';
import { useIsLive, useSession } from './session.js';

interface Latest<Value> {
  readonly data?: Value;
  readonly error?: Error;
}

export interface Stream<Value> extends Latest<Value> {
  readonly reopen: () => void;
}

/** The last value of a stream, which is opened afresh for each connection and each `subject`. */
export function useStream<Value>(
  subject: string,
  open: (signal: AbortSignal) => AsyncIterable<Value>,
): Stream<Value> {
  const isLive = useIsLive();
  const [round, setRound] = useState(0);
  const key = JSON.stringify([subject, round, useSession(({ spell }) => spell)]);
  const [latest, setLatest] = useState<Latest<Value> & { key: string }>({ key });
  const read = useEffectEvent(async (signal: AbortSignal) => {
    try {
      for await (const data of open(signal)) setLatest({ key, data });
    } catch (error) {
      if (error instanceof Error && !(error instanceof ConnectionLost) && !signal.aborted)
        setLatest({ key, error });
    }
  });
  useEffect(() => {
    const reading = new AbortController();
    if (isLive) void read(reading.signal);
    return () => reading.abort();
  }, [key, isLive]);
  return { ...(latest.key === key && latest), reopen: () => setRound(round + 1) };
}

export function useSubscription<Data, Variables extends object>(
  document: TypedDocumentString<Data, Variables>,
  variables: Variables,
): Stream<Data> {
  return useStream(JSON.stringify(variables), (signal) => follow(document, variables, signal));
}
