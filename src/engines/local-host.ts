import { constants, type BigIntStats, type Dirent } from 'node:fs';
import { lstat, open, readdir, readlink, realpath, type FileHandle } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { isWithin } from '../derive/paths.js';
import { codeOf, PortolanError } from '../model/errors.js';
import { isSameHost } from '../model/hosts.js';
import {
  readMatchingOneByOne,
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
  /** Where the host's file system is mounted. The path contains no symbolic link. */
  readonly root?: string;
  readonly home?: string;
  /** Directories that the user declares to be the same on the host and in every local engine. */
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

  /** Translates a host path to the path that this process must use. */
  toLocalPath(path: string): string {
    return resolve(join(this.root, resolve('/', path)));
  }
}

/**
 * Opens `path` only if it contains no symbolic link. On Linux, the path that `use` gets keeps pointing to
 * what was opened, even if a container swaps one of its parents for a link meanwhile.
 */
async function withPinnedPath<T>(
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
    // The kernel would resolve an absolute link outside the host's root.
    const parent = await resolveLinks({ stat: (each) => this.#lstat(each) }, dirname(path));
    return parent.stat && this.#lstat(join(parent.path, basename(path)));
  }

  readMatching(
    directory: string,
    levels: readonly RegExp[],
    visit: (path: string, text: string) => void,
  ): Promise<void> {
    return readMatchingOneByOne(this, directory, levels, visit);
  }

  #lstat(path: string): Promise<FileStat | null> {
    return this.#withLocalPath(path, async (localPath) => {
      const stats = await lstat(localPath, { bigint: true });
      return {
        kind: kindOf(stats),
        size: Number(stats.size),
        mode: Number(stats.mode) & 0o7777,
        stamp: [stats.size, stats.ino, stats.mtimeNs, stats.ctimeNs].join(),
        linkTarget: stats.isSymbolicLink() ? await readlink(localPath) : null,
        inode: String(stats.ino),
        bornAtMs: Number(stats.birthtimeMs),
        modifiedAtMs: Number(stats.mtimeMs),
        changedAtMs: Number(stats.ctimeMs),
        owner: { uid: Number(stats.uid), gid: Number(stats.gid) },
      };
    });
  }

  list(directory: string, range?: NameRange): Promise<DirectoryEntry[] | null> {
    return this.#withLocalPath(directory, async (localPath) => {
      const found = await withPinnedPath(localPath, (pin) => readdir(pin, { withFileTypes: true }));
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
    return this.#withLocalPath(path, async (localPath) => {
      // Merely opening a device can have an effect.
      if (!(await lstat(localPath)).isFile()) return null;
      return withPinnedPath(localPath, async (_, handle) =>
        (await handle.stat()).isFile() ? consume(handle.createReadStream({ autoClose: false })) : null,
      );
    });
  }

  async #withLocalPath<T>(path: string, work: (localPath: string) => Promise<T | null>): Promise<T | null> {
    try {
      return await work(this.host.toLocalPath(path)).catch(nullIfNotThere);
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
