import { addAbortSignal } from 'node:stream';
import { z } from 'zod';
import { unsupported, type HealthProbe, type LogPiece, type LogRange } from '../control.js';
import { explainConnectionError } from '../failures.js';
import { nullIfMissing, route, StatusFailure } from '../http.js';
import { instant, listOf, optionalText } from '../reply-schemas.js';
import { libpodStream, LONG_CALL, type Call, type DockerApi } from './client.js';
import type { Dialect } from './handshake.js';
import { FramedLogParser, TerminalLogParser } from './log-parsers.js';

const NOT_IMPLEMENTED = 501;
/** For a container that is dead or is being removed. */
const CONFLICT = 409;

const LogSettings = z.object({
  Config: z.object({ Tty: z.boolean().nullish() }),
  HostConfig: z.object({ LogConfig: z.object({ Type: optionalText }).nullish() }),
});

export async function* readLog(
  api: DockerApi,
  { podman }: Dialect,
  containerId: string,
  { follows, tail, sinceUs }: LogRange,
  signal: AbortSignal,
): AsyncGenerator<LogPiece[], void> {
  const settings = await nullIfMissing(
    api.requestJson(LogSettings, (docker) => docker.getContainer(containerId).inspect()),
  );
  if (!settings) return;
  const driver = settings.HostConfig.LogConfig?.Type;
  const unreadable = unsupported(`Its log driver, ${driver}, keeps nothing that the engine can read back.`);
  if (driver === 'none' || driver?.startsWith('passthrough')) throw unreadable;

  const query = {
    stdout: true,
    stderr: true,
    timestamps: true,
    follow: follows,
    ...(tail !== undefined && { tail }),
    ...(sinceUs !== undefined && sinceUs > 0 && { since: (sinceUs / 1e6).toFixed(6) }),
  };
  // Podman's own API has frames for a TTY too. dockerode gives a stream only for a truthy `follow`, as the text "false" is.
  const call: Call = podman
    ? libpodStream(route`/containers/${containerId}/logs`, query)
    : (docker) =>
        docker.getContainer(containerId).logs({ ...query, follow: String(follows) as unknown as true });
  const reply = await api.open(call, { ...LONG_CALL, isLongLived: true, signal }).catch((error: unknown) => {
    const status = error instanceof StatusFailure ? error.status : 0;
    if (status === 404 || status === CONFLICT) return null;
    throw status === NOT_IMPLEMENTED ? unreadable : error;
  });
  if (!reply) return;

  const parser = settings.Config.Tty && !podman ? new TerminalLogParser() : new FramedLogParser();
  try {
    for await (const chunk of addAbortSignal(signal, reply)) yield parser.push(chunk as Buffer);
  } catch (error) {
    throw explainConnectionError(error, api.address);
  }
  yield parser.end();
}

const Probe = z.object({ End: instant, ExitCode: z.number(), Output: optionalText });
const Probes = z.object({ State: z.object({ Health: z.object({ Log: listOf(Probe) }).nullish() }) });

export async function readHealthProbes(api: DockerApi, containerId: string): Promise<HealthProbe[]> {
  const inspect = await nullIfMissing(
    api.requestJson(Probes, (docker) => docker.getContainer(containerId).inspect()),
  );
  return (inspect?.State.Health?.Log ?? []).map(({ End, ExitCode, Output }) => ({
    at: End,
    exitCode: ExitCode,
    output: Output ?? '',
  }));
}
