// Walks an untrusted directory tree. No link is followed, even one that is swapped in meanwhile.
// Small calls are synchronous, which makes them five times as fast, so the walk regularly yields to the event loop.
import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  type BigIntStats,
} from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { nullIfNotThere } from '../../engines/local-host.js';
import { PortolanError } from '../../model/errors.js';
import { asBytes, asText, bytesOf, joinPath, type Entry } from './entry.js';

const NO_FOLLOW = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
const YIELD_INTERVAL_MS = 15;

/** An open file or directory. On Linux, `path` still resolves to it if its parents are moved or replaced. */
export class OpenFile {
  readonly fd: number;
  readonly path: string;

  constructor(path: string, flags: number = NO_FOLLOW) {
    this.fd = openSync(bytesOf(path), flags, 0o600);
    this.path = process.platform === 'linux' ? `/proc/${ownPid}/fd/${this.fd}` : path;
  }

  static directory(path: string): OpenFile {
    return new OpenFile(path, NO_FOLLOW | constants.O_DIRECTORY);
  }

  /** Rejects a path that now contains a symbolic link. */
  static root(path: string): OpenFile {
    const file = OpenFile.directory(asBytes(path));
    if (realpathSync.native(bytesOf(file.path)) === path) return file;
    file.close();
    throw new PortolanError(
      'CONFLICT',
      `${path} now leads elsewhere through a symbolic link, so it is left alone.`,
    );
  }

  names(): string[] {
    return readdirSync(bytesOf(this.path), { encoding: 'latin1' }).toSorted();
  }

  child(name: string): string {
    return `${this.path}/${name}`;
  }

  close(): void {
    closeSync(this.fd);
  }

  async use<T>(work: (file: OpenFile) => Promise<T>): Promise<T> {
    try {
      return await work(this);
    } finally {
      this.close();
    }
  }
}

/** The pid and not `self`, so that a child process can use an open file's `path` too. */
const ownPid = process.platform === 'linux' ? readlinkSync('/proc/self') : '';

let lastYieldAt = 0;

export async function yieldToEventLoop(): Promise<void> {
  if (performance.now() - lastYieldAt < YIELD_INTERVAL_MS) return;
  await setImmediate();
  lastYieldAt = performance.now();
}

export function lstatIfExists(path: string): BigIntStats | undefined {
  return lstatSync(bytesOf(path), { bigint: true, throwIfNoEntry: false });
}

/** `accessPath` opens the entry, and is valid until the next one is requested. Parents come before their children. */
export async function* walk(root: string): AsyncGenerator<{ entry: Entry; accessPath: string }, void> {
  const firstPaths = new Map<bigint, string>();
  const top = OpenFile.root(root);
  const { dev } = fstatSync(top.fd, { bigint: true });

  async function* walkDirectory(
    directory: OpenFile,
    path: string,
  ): AsyncGenerator<{ entry: Entry; accessPath: string }, void> {
    try {
      const directoryStats = fstatSync(directory.fd, { bigint: true });
      if (directoryStats.dev !== dev)
        throw new PortolanError(
          'UNSUPPORTED',
          `Another file system is mounted at ${root}/${asText(path)}, and a copy does not cross into one.`,
        );
      yield { entry: readEntry(path, directoryStats, directory.path), accessPath: directory.path };
      for (const name of directory.names()) {
        await yieldToEventLoop();
        const [accessPath, childPath] = [directory.child(name), joinPath(path, name)];
        const stats = lstatIfExists(accessPath);
        if (!stats || stats.isSocket()) continue;
        if (stats.isDirectory()) {
          const child = openIfExists(() => OpenFile.directory(accessPath));
          if (child) yield* walkDirectory(child, childPath);
          continue;
        }
        const target = stats.isFile() && stats.nlink > 1n ? firstPaths.get(stats.ino) : undefined;
        if (stats.nlink > 1n && target === undefined) firstPaths.set(stats.ino, childPath);
        const entry = readEntry(childPath, stats, accessPath);
        yield {
          entry: target === undefined ? entry : { ...entry, type: 'hardlink', size: 0, target },
          accessPath,
        };
      }
    } finally {
      directory.close();
    }
  }
  yield* walkDirectory(top, '');
}

/** A program on the host is not paused, and may delete a file at any time. */
export function openIfExists<T>(open: () => T): T | null {
  try {
    return open();
  } catch (error) {
    return nullIfNotThere(error);
  }
}

export function readEntry(path: string, stats: BigIntStats, accessPath: string): Entry {
  const common = {
    path,
    uid: Number(stats.uid),
    gid: Number(stats.gid),
    mode: Number(stats.mode) & 0o7777,
    mtimeMs: Number(stats.mtimeNs / 1000n) / 1000,
    size: 0,
  };
  if (stats.isFile()) return { ...common, type: 'file', size: Number(stats.size) };
  if (stats.isDirectory()) return { ...common, type: 'directory' };
  if (stats.isSymbolicLink())
    return { ...common, type: 'symlink', target: readlinkSync(bytesOf(accessPath), 'latin1') };
  if (!stats.isBlockDevice() && !stats.isCharacterDevice()) return { ...common, type: 'fifo' };
  const [major, minor] = [
    (stats.rdev >> 8n) & 0xfffn,
    (stats.rdev & 0xffn) | ((stats.rdev >> 12n) & 0xfff00n),
  ];
  return {
    ...common,
    type: stats.isBlockDevice() ? 'block-device' : 'character-device',
    target: `${major} ${minor}`,
  };
}
