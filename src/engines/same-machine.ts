// Whether an engine has the host's file system. A local socket does not show that: it may lead into a VM.
import { stat } from 'node:fs/promises';
import { hostname, release, totalmem } from 'node:os';
import { hasCode } from '../model/errors.js';
import { socketPathOf } from './endpoint.js';
import { readWhole, resolveLinks } from './files.js';
import type { LocalHost } from './local-host.js';

/** What an engine reports of the machine that it runs on. */
export interface MachineReport {
  readonly engineId: string | null;
  readonly hostname: string | null;
  readonly kernel: string | null;
  readonly memoryBytes: number | null | undefined;
  readonly dataDirectory: string | null;
}

/**
 * A VM has another kernel or less memory. An engine in a container matches on both, but has another host name and
 * data directory. The same is true of every engine when the server itself is in a container.
 */
export async function isThisMachine(report: MachineReport, host: LocalHost): Promise<boolean> {
  if (report.dataDirectory === null || report.kernel !== release()) return false;
  const storedId = await readEngineId(host, report.dataDirectory);
  if (storedId) return storedId === report.engineId;

  // Under --host-root, this process has a container's name.
  const hasOurName = host.root !== '/' || report.hostname === hostname();
  if (!hasOurName || report.memoryBytes !== totalmem()) return false;
  return resolveLinks(host.files, report.dataDirectory).then(
    (found) => found.stat?.kind === 'directory',
    // It may lie in another user's home.
    (error: unknown) => hasCode(error, 'FORBIDDEN'),
  );
}

/** Docker 23 and later write this file. Only the daemon's user can read it. */
async function readEngineId({ files }: LocalHost, dataDirectory: string): Promise<string | undefined> {
  const read = async (): Promise<Buffer | null> =>
    readWhole(files, (await resolveLinks(files, `${dataDirectory}/engine-id`)).path, 1024);
  return (await read().catch(() => null))?.toString().trim();
}

/** For an engine that reports nothing of its machine. It runs as root, and a VM's socket is forwarded by a user. */
export async function isNativeSocket(endpoint: string, host: LocalHost): Promise<boolean> {
  const socket = socketPathOf(endpoint);
  if (socket === null) return false;
  if (host.isDeclaredShared('/')) return true;
  return process.platform === 'linux' && (await stat(socket).catch(() => null))?.uid === 0;
}
