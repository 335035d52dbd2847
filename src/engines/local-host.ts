import { constants, type BigIntStats, type Dirent } from 'node:fs';
import { lstat, open, readdir, readlink, realpath, type FileHandle } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { isWithin } from '../derive/paths.js';
import { codeOf, PortolanError } from '../model/errors.js';
import { isSameHost } from '../model/hosts.js';
import {
  collectStream,
  pageOf,
  resolveLinks,
  type DirectoryEntry,
  type FileKind,
  type FileReader,
  type FileStat,
  type NameRange,
} from './files.js';

/** Without O_NONBLOCK, opening a FIFO would wait for a writer. */
const READ_ONLY = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
const NOT_THERE = new Set(['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'ENXIO']);

export interface HostOptions {
  /** Where the host's file system is seen. It has no symbolic link in it. */
  readonly root?: string;
  readonly home?: string;
  /** Directories that the user says every local engine has as the host does. */
  readonly sharedPaths?: readonly string[];
}

/** The machine that the server runs on. */
export class LocalHost {
  readonly files: FileReader;
  readonly root: string;
  readonly home: string;
  readonly #sharedPaths: readonly string[];

  constructor(
    readonly name: string,
    { root = '/', home = homedir(), sharedPaths = [] }: HostOptions = {},
  ) {
    this.root = root;
    this.home = home;
    this.#sharedPaths = sharedPaths;
    this.files = new LocalFiles(this);
  }

  is(host: string | null | undefined): boolean {
    return host != null && isSameHost(host, this.name);
  }

  isDeclaredShared(path: string): boolean {
    return this.#sharedPaths.some((shared) => isWithin(shared, path));
  }

  /** Where this process finds one of the host's paths. */
  seenAt(path: string): string {
    return resolve(join(this.root, resolve('/', path)));
  }
}

/**
 * Opens `path` only where no symbolic link is on the way to it. On Linux, the path that `use` gets keeps leading to
 * what was opened, even if a container swaps one of its parents for a link meanwhile.
 */
async function pinned<T>(
  path: string,
  use: (pin: string, handle: FileHandle) => Promise<T>,
): Promise<T | null> {
  const handle = await open(path, READ_ONLY).catch(nullIfNotThere);
  if (!handle) return null;
  try {
    const pin = process.platform === 'linux' ? `/proc/self/fd/${handle.fd}` : path;
    const actual = await (pin === path ? realpath(path) : readlink(pin));
    return actual === path ? await use(pin, handle) : null;
  } finally {
    await handle.close();
  }
}

export function nullIfNotThere(error: unknown): null {
  if (NOT_THERE.has(codeOf(error) ?? '')) return null;
  throw error;
}

class LocalFiles implements FileReader {
  constructor(readonly host: LocalHost) {}

  async stat(path: string): Promise<FileStat | null> {
    if (this.host.root === '/') return this.#lstat(path);
    // The kernel would take an absolute link out of the host's root.
    const parent = await resolveLinks({ stat: (each) => this.#lstat(each) }, dirname(path));
    return parent.stat && this.#lstat(join(parent.path, basename(path)));
  }

  gather(
    directory: string,
    levels: readonly RegExp[],
    visit: (path: string, text: string) => void,
  ): Promise<void> {
    return collectStream(this, directory, levels, visit);
  }

  #lstat(path: string): Promise<FileStat | null> {
    return this.#at(path, async (seen) => {
      const stats = await lstat(seen, { bigint: true });
      return {
        kind: kindOf(stats),
        size: Number(stats.size),
        mode: Number(stats.mode) & 0o7777,
        stamp: [stats.size, stats.ino, stats.mtimeNs, stats.ctimeNs].join(),
        linkTarget: stats.isSymbolicLink() ? await readlink(seen) : null,
        inode: String(stats.ino),
        bornAtMs: Number(stats.birthtimeMs),
        modifiedAtMs: Number(stats.mtimeMs),
      };
    });
  }

  list(directory: string, range?: NameRange): Promise<DirectoryEntry[] | null> {
    return this.#at(directory, async (seen) => {
      const found = await pinned(seen, (pin) => readdir(pin, { withFileTypes: true }));
      return (
        found &&
        pageOf(
          found.map((entry) => ({ name: entry.name, kind: kindOf(entry) })),
          range,
        )
      );
    });
  }

  read<T>(path: string, consume: (content: AsyncIterable<Buffer>) => Promise<T>): Promise<T | null> {
    return this.#at(path, async (seen) => {
      // Merely opening a device can have an effect.
      if (!(await lstat(seen)).isFile()) return null;
      return pinned(seen, async (_, handle) =>
        (await handle.stat()).isFile() ? consume(handle.createReadStream({ autoClose: false })) : null,
      );
    });
  }

  async #at<T>(path: string, work: (seen: string) => Promise<T | null>): Promise<T | null> {
    try {
      return await work(this.host.seenAt(path)).catch(nullIfNotThere);
    } catch (error) {
      if (error instanceof PortolanError || !codeOf(error)) throw error;
      throw new PortolanError(
        'FORBIDDEN',
        `The server cannot read ${path} (${codeOf(error)}). Check its permissions.`,
      );
    }
  }
}

function kindOf(entry: Dirent | BigIntStats): FileKind {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'directory';
  return entry.isSymbolicLink() ? 'link' : 'other';
}
