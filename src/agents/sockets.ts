// Looks for Unix sockets below a host path. A process can connect to one through a read-only mount too.
import { lstat, opendir, readFile, realpath } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { isWithin } from '../derive/paths.js';
import type { LocalHost } from '../engines/local-host.js';

/** The search runs at every call, so it sees only the upper levels of a large tree. */
const MAX_SEARCHED_ENTRIES = 2000;

/** The host paths of the sockets that are bound in the server's network namespace, at any depth, and of these. */
export async function listBoundSockets(host: LocalHost, known: readonly string[]): Promise<string[]> {
  const table = await readFile('/proc/net/unix', 'utf8').catch(() => '');
  const bound =
    host.root === '/' ? [...table.matchAll(/^\S+(?: +\S+){6} (\/.*)$/gm)].map(([, path = '']) => path) : [];
  const resolve = async (path: string): Promise<string[]> => {
    const real = await realpath(host.toLocalPath(path)).catch(() => null);
    return real === null ? [] : [join('/', relative(host.root, real))];
  };
  return [...known, ...(await Promise.all([...new Set([...known, ...bound])].map(resolve))).flat()];
}

/** The first socket at or below `path`, if one is found. It follows no link, since one in a mount leads into the container. */
export async function findSocket(
  host: LocalHost,
  path: string,
  boundSockets: readonly string[],
): Promise<string | undefined> {
  const bound = boundSockets.find((socket) => isWithin(path, socket));
  if (bound) return bound;
  if ((await lstat(host.toLocalPath(path)).catch(() => null))?.isSocket()) return path;

  const directories = [path];
  let count = 0;
  for (const directory of directories)
    for await (const entry of (await opendir(host.toLocalPath(directory), { bufferSize: 256 }).catch(
      () => null,
    )) ?? []) {
      if (entry.isSocket()) return join(directory, entry.name);
      if (++count > MAX_SEARCHED_ENTRIES) return undefined;
      if (entry.isDirectory()) directories.push(join(directory, entry.name));
    }
  return undefined;
}
