import { hostname } from 'node:os';
import { engineNameOf } from '../../model/engine-names.js';
import { messageOf } from '../../model/errors.js';
import type { EngineType } from '../../model/vocabulary.js';
import { connectEngine } from '../connect.js';
import { LocalHost } from '../local-host.js';
import { locateEngines, type Candidate } from './locate.js';
import type { Location, Machine } from './locations.js';

export interface Diagnosis {
  readonly endpoint: string;
  readonly source: string;
  readonly engineType: EngineType;
  readonly engineName: string;
  /** `absent` means that a default location has no socket, which is not an error. */
  readonly status: 'ok' | 'duplicate' | 'absent' | 'failed';
  readonly detail: string;
}

/** Connects to each endpoint that a server would try, and reports the results. */
export async function diagnose(
  configured: readonly Location[],
  machine: Machine | null,
  timeoutMs: number,
): Promise<{ engines: Diagnosis[]; problems: readonly string[] }> {
  const { candidates, problems } = await locateEngines(configured, machine);
  const attempts = await Promise.all(candidates.map((candidate) => tryEngine(candidate, timeoutMs)));
  const engines = attempts.map(({ diagnosis, fingerprint }): Diagnosis => {
    const first = attempts.find((attempt) => attempt.fingerprint === fingerprint)?.diagnosis;
    if (!fingerprint || first === diagnosis) return diagnosis;
    return {
      ...diagnosis,
      status: 'duplicate',
      detail: `${diagnosis.endpoint} is the engine at ${first?.endpoint} again.`,
    };
  });
  return { engines, problems };
}

async function tryEngine(
  { address, source, expected, exists }: Candidate,
  timeoutMs: number,
): Promise<{ diagnosis: Diagnosis; fingerprint?: string }> {
  const place = {
    endpoint: address.endpoint,
    source,
    engineType: address.engineType,
    engineName: engineNameOf({ ...address, version: null }),
  };
  const connection = new AbortController();
  try {
    const engine = await connectEngine(address, {
      host: new LocalHost(hostname()),
      timeoutMs,
      signal: connection.signal,
    });
    const { engineType, version, apiVersion, fingerprint } = engine.identity;
    const { length } = await engine.listContainerIds();
    const engineName = engineNameOf(engine.identity);
    // The version of a CRI runtime other than CRI-O starts with its name.
    const release = engineName === engineType ? `${engineType} ${version} (API` : `${version} (CRI`;
    const detail = `${address.endpoint} is ${release} ${apiVersion}). Containers: ${length}.`;
    return { diagnosis: { ...place, engineType, engineName, status: 'ok', detail }, fingerprint };
  } catch (error) {
    return {
      diagnosis: { ...place, status: expected || exists ? 'failed' : 'absent', detail: messageOf(error) },
    };
  } finally {
    connection.abort();
  }
}
