// Walks a tree that a stranger may have filled. No link is followed, even one that is swapped in meanwhile.
// Small calls are synchronous, which makes them five times as fast, and the walk pauses to let the server breathe.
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
const BREATHE_EVERY_MS = 15;

/** An open file or directory. On Linux, `path` keeps leading to it whatever happens to its parents. */
export class Pin {
  readonly fd: number;
  readonly path: string;

  constructor(path: string, flags: number = NO_FOLLOW) {
    this.fd = openSync(bytesOf(path), flags, 0o600);
    this.path = process.platform === 'linux' ? `/proc/${realpathOfSelf}/fd/${this.fd}` : path;
  }

  static directory(path: string): Pin {
    return new Pin(path, NO_FOLLOW | constants.O_DIRECTORY);
  }

  /** Refuses a path that has come to hold a link. */
  static root(path: string): Pin {
    const pin = Pin.directory(asBytes(path));
    if (realpathSync.native(bytesOf(pin.path)) === path) return pin;
    pin.close();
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

  async use<T>(work: (pin: Pin) => Promise<T>): Promise<T> {
    try {
      return await work(this);
    } finally {
      this.close();
    }
  }
}

/** By number, so that a child process can use a pin too. */
const realpathOfSelf = process.platform === 'linux' ? readlinkSync('/proc/self') : '';

let lastBreath = 0;

export async function yieldToEventLoop(): Promise<void> {
  if (performance.now() - lastBreath < BREATHE_EVERY_MS) return;
  await setImmediate();
  lastBreath = performance.now();
}

export function statAt(path: string): BigIntStats | undefined {
  return lstatSync(bytesOf(path), { bigint: true, throwIfNoEntry: false });
}

/** `at` reaches the entry, and is good until the next one is asked for. Parents come before their children. */
export async function* walk(root: string): AsyncGenerator<{ entry: Entry; at: string }, void> {
  const firstPaths = new Map<bigint, string>();
  const top = Pin.root(root);
  const { dev } = fstatSync(top.fd, { bigint: true });

  async function* below(directory: Pin, path: string): AsyncGenerator<{ entry: Entry; at: string }, void> {
    try {
      const own = fstatSync(directory.fd, { bigint: true });
      if (own.dev !== dev)
        throw new PortolanError(
          'UNSUPPORTED',
          `Another file system is mounted at ${root}/${asText(path)}, and a copy does not cross into one.`,
        );
      yield { entry: entryOf(path, own, directory.path), at: directory.path };
      for (const name of directory.names()) {
        await yieldToEventLoop();
        const [at, childPath] = [directory.child(name), joinPath(path, name)];
        const stats = statAt(at);
        if (!stats || stats.isSocket()) continue;
        if (stats.isDirectory()) {
          const child = unlessGone(() => Pin.directory(at));
          if (child) yield* below(child, childPath);
          continue;
        }
        const target = stats.isFile() && stats.nlink > 1n ? firstPaths.get(stats.ino) : undefined;
        if (stats.nlink > 1n && target === undefined) firstPaths.set(stats.ino, childPath);
        const entry = entryOf(childPath, stats, at);
        yield { entry: target === undefined ? entry : { ...entry, type: 'hardlink', size: 0, target }, at };
      }
    } finally {
      directory.close();
    }
  }
  yield* below(top, '');
}

/** A program on the host is not paused, and may delete a file at any time. */
export function unlessGone<T>(open: () => T): T | null {
  try {
    return open();
  } catch (error) {
    return nullIfNotThere(error);
  }
}

export function entryOf(path: string, stats: BigIntStats, at: string): Entry {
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
    return { ...common, type: 'symlink', target: readlinkSync(bytesOf(at), 'latin1') };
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
