// Subscription hooks. Each subscription is reopened after a reconnect.
import { useEffect, useEffectEvent, useState } from 'react';
import { ConnectionLost, subscribe } from './client.js';
import type { TypedDocumentString } from './generated.js';
import { useIsLive, useSession } from './session.js';

interface Latest<Value> {
  readonly data?: Value;
  readonly error?: Error;
}

export interface Stream<Value> extends Latest<Value> {
  readonly reopen: () => void;
}

/** The last value of a stream, which is reopened for each connection and each `streamKey`. */
export function useStream<Value>(
  streamKey: string,
  open: (signal: AbortSignal) => AsyncIterable<Value>,
): Stream<Value> {
  const isLive = useIsLive();
  const [round, setRound] = useState(0);
  const key = JSON.stringify([streamKey, round, useSession(({ epoch }) => epoch)]);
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
    const controller = new AbortController();
    if (isLive) void read(controller.signal);
    return () => controller.abort();
  }, [key, isLive]);
  return { ...(latest.key === key && latest), reopen: () => setRound(round + 1) };
}

export function useSubscription<Data, Variables extends object>(
  document: TypedDocumentString<Data, Variables>,
  variables: Variables,
): Stream<Data> {
  return useStream(JSON.stringify(variables), (signal) => subscribe(document, variables, signal));
}
