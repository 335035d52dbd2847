// What the host's /proc tells where an engine does not. A process may end at any moment of this.
import { readdir, readFile, readlink, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { LocalHost } from './local-host.js';

async function eachProcess<T>(host: LocalHost, read: (directory: string) => Promise<T[]>): Promise<T[]> {
  const proc = host.seenAt('/proc');
  const pids = (await readdir(proc).catch(() => [])).filter((name) => /^\d+$/.test(name));
  return (await pLimit(16).map(pids, (pid) => read(join(proc, pid)).catch(() => []))).flat();
}

export function readCommandLines(host: LocalHost): Promise<string[]> {
  return eachProcess(host, async (directory) => [
    (await readFile(join(directory, 'cmdline'), 'utf8')).replaceAll('\0', ' ').trim(),
  ]);
}

/** Tables of mounts write a space, and the like, in octal. */
export function unescapeField(field: string): string {
  return field.replaceAll(/\\([0-7]{3})/g, (_, octal: string) =>
    String.fromCharCode(Number.parseInt(octal, 8)),
  );
}

/** As this process sees them. */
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
  return eachProcess(host, async (directory) => {
    const descriptors = await readdir(join(directory, 'fd'));
    const open = await Promise.all(
      descriptors.map((fd) => readlink(join(directory, 'fd', fd)).catch(() => '')),
    );
    const holds = open.includes(path) || open.includes(`${path} (deleted)`);
    return holds ? [(await readFile(join(directory, 'comm'), 'utf8')).trim()] : [];
  });
}
