// Reads from the host's /proc what engines do not report. A process may exit at any point during a read.
import { readdir, readFile, readlink, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { LocalHost } from './local-host.js';

async function readEachProcess<T>(host: LocalHost, read: (directory: string) => Promise<T[]>): Promise<T[]> {
  const proc = host.toLocalPath('/proc');
  const pids = (await readdir(proc).catch(() => [])).filter((name) => /^\d+$/.test(name));
  return (await pLimit(16).map(pids, (pid) => read(join(proc, pid)).catch(() => []))).flat();
}

export function readCommandLines(host: LocalHost): Promise<string[]> {
  return readEachProcess(host, async (directory) => [
    (await readFile(join(directory, 'cmdline'), 'utf8')).replaceAll('\0', ' ').trim(),
  ]);
}

/** Mount tables escape spaces and similar characters in octal. */
export function unescapeField(field: string): string {
  return field.replaceAll(/\\([0-7]{3})/g, (_, octal: string) =>
    String.fromCharCode(Number.parseInt(octal, 8)),
  );
}

/** In this process's mount namespace. */
export async function listMountPointsBelow(directory: string): Promise<string[]> {
  const [top, table] = [
    await realpath(directory).catch(() => directory),
    await readFile('/proc/self/mounts', 'utf8'),
  ];
  return table
    .split('\n')
    .map((line) => unescapeField(line.split(' ')[1] ?? ''))
    .filter((path) => path.startsWith(`${top}/`));
}

/** The names of the programs that have this file open, as far as the server may see them. */
export function findHolders(host: LocalHost, path: string): Promise<string[]> {
  return readEachProcess(host, async (directory) => {
    const descriptors = await readdir(join(directory, 'fd'));
    const open = await Promise.all(
      descriptors.map((fd) => readlink(join(directory, 'fd', fd)).catch(() => '')),
    );
    const holds = open.includes(path) || open.includes(`${path} (deleted)`);
    return holds ? [(await readFile(join(directory, 'comm'), 'utf8')).trim()] : [];
  });
}
