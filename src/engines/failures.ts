import { maskValues } from '../model/credentials.js';
import { codeOf, messageOf, PortolanError } from '../model/errors.js';
import type { EngineType } from '../model/vocabulary.js';
import { socketPathOf } from './endpoint.js';
import type { EngineAddress } from './endpoint.js';

/** Why a connection failed, as far as callers need to know. `foreign`: the reply is not that engine's protocol. */
export type FailureKind = 'absent' | 'denied' | 'foreign' | 'failed';

/** Its message may quote the engine's. */
export class EngineFailure extends PortolanError {
  constructor(
    readonly kind: FailureKind,
    message: string,
  ) {
    super('ENGINE_UNREACHABLE', maskValues(message));
  }
}

/** A healthy engine answers a ping or a version request at once, however busy it is. */
export const LIVENESS_TIMEOUT_MS = 10_000;

const AS_ROOT = 'Run Portolan as root.';
const PERMISSION_ADVICE: Partial<Record<EngineType, string>> = {
  containerd: AS_ROOT,
  'cri-o': AS_ROOT,
  lxc: AS_ROOT,
  lxd: 'Run Portolan as a user in the group lxd, or for Incus incus-admin.',
};

export function timedOut(endpoint: string, timeoutMs: number): EngineFailure {
  return new EngineFailure(
    'failed',
    `${endpoint} did not answer within ${timeoutMs / 1000} s. The engine may be hung.`,
  );
}

/** Converts a connection error to a one-line message with the cause and the remedy. */
export function explainConnectionError(
  error: unknown,
  { endpoint, engineType }: EngineAddress,
): PortolanError {
  if (error instanceof PortolanError) return error;
  const place = socketPathOf(endpoint) ?? endpoint;
  const start =
    engineType === 'podman' ? 'Start it with `systemctl --user start podman.socket`' : 'Start the engine';
  const code = codeOf(error) ?? '';

  if (code === 'ENOENT')
    return new EngineFailure('absent', `There is no socket at ${place}. ${start}, or correct the path.`);
  if (code === 'ECONNREFUSED') return new EngineFailure('absent', `Nothing listens at ${place}. ${start}.`);
  if (code === 'EACCES' || code === 'EPERM') {
    const advice =
      PERMISSION_ADVICE[engineType] ??
      "Run Portolan as a user in the socket's group (for Docker: `sudo usermod -aG docker $USER`, then log in again).";
    return new EngineFailure('denied', `No permission to use ${place}. ${advice}`);
  }
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') {
    return new EngineFailure('failed', `The host of ${place} is unknown. Check its name.`);
  }
  if (code.startsWith('HPE_'))
    return new EngineFailure('foreign', `What listens at ${place} does not speak HTTP/1.1.`);
  const reason = messageOf(error).trim().split('\n')[0];
  if (/CERT|TLS|SSL|EPROTO|SIGNATURE/.test(code)) {
    return new EngineFailure(
      'failed',
      `TLS with ${place} failed (${reason}). Check ca.pem, cert.pem and key.pem.`,
    );
  }
  return new EngineFailure(
    'failed',
    `The connection to ${place} failed (${reason}). Check that the engine is running.`,
  );
}

/** For a call that has no return value for "not found". */
export function containerGone(containerId: string): PortolanError {
  return new PortolanError('NOT_FOUND', `The container ${containerId} is gone.`);
}
