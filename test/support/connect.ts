import { onTestFinished } from 'vitest';
import { connectEngine } from '../../src/engines/connect.js';
import type { EngineAccess } from '../../src/engines/endpoint.js';
import { LocalHost } from '../../src/engines/local-host.js';

/** Portolan's client of an engine, with no server around it. */
export function connectTo(
  { endpoint }: { endpoint: string },
  {
    timeoutMs = 20_000,
    tlsDirectory = null as string | null,
    access = undefined as EngineAccess | undefined,
  } = {},
) {
  const connection = new AbortController();
  onTestFinished(() => connection.abort());
  return connectEngine(
    { engineType: 'docker', endpoint, tlsDirectory, access },
    { host: new LocalHost('here'), timeoutMs, signal: connection.signal },
  );
}
