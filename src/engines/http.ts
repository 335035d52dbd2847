// What the clients of HTTP APIs share.
import { Agent, type AgentOptions } from 'node:http';
import { EngineFailure } from './failures.js';

/** The engine answered, with an error. */
export class StatusFailure extends EngineFailure {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super('failed', message);
  }
}

/**
 * Podman and proxies close an idle connection, some after 5 seconds, and a call that takes it at that moment fails. So the
 * agent closes it first. The timeout ends no connection that is in use.
 */
export const KEEP_ALIVE: AgentOptions = { keepAlive: true, timeout: 4000 };

export function socketAgent(socketPath: string): Agent {
  return new Agent({ ...KEEP_ALIVE, socketPath } as AgentOptions);
}

export function escapeSegment(value: string): string {
  return encodeURIComponent(value).replaceAll('%3A', ':');
}

/** A path with its variables escaped. */
export function route(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values.map(escapeSegment));
}

export async function nullIfMissing<T>(call: Promise<T>): Promise<T | null> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof StatusFailure && error.status === 404) return null;
    throw error;
  }
}
