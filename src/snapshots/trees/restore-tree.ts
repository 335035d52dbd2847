// Makes a directory equal to a copy, touching only what differs. Directories keep their inodes, so mounts of them
// stay valid. A file is never written in place, since it may be a hard link to one outside. Idempotent.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { PortolanError } from '../../model/errors.js';
import { asText, bytesOf, type Entry, type Meter } from './entry.js';
import type { StoredEntry, TreeCopy } from './tree-copy.js';
import { yieldToEventLoop, readEntry, OpenFile, lstatIfExists } from './walk.js';

const CHUNK_BYTES = 1024 * 1024;
const CREATE = fs.constants.O_WRONLY | fs.constants.O_CREAT | fs.constants.O_EXCL;

export function restoreTree(copy: TreeCopy, root: string, meter: Meter): Promise<void> {
  return OpenFile.root(root).use((top) => new Restorer(copy, top, meter).run());
}

class Restorer {
  readonly #children = new Map<string, Map<string, StoredEntry>>();
  /** The files restored so far, each of which must have an inode of its own. */
  readonly #inodes = new Map<string, bigint>();
  readonly #usedInodes = new Set<bigint>();
  readonly #buffers = [Buffer.allocUnsafe(CHUNK_BYTES), Buffer.allocUnsafe(CHUNK_BYTES)] as const;

  constructor(
    readonly copy: TreeCopy,
    readonly top: OpenFile,
    readonly meter: Meter,
  ) {
    for (const entry of copy.entries) {
      if (entry.type === 'directory') this.#children.set(entry.path, new Map());
      const parent = entry.path.slice(0, Math.max(0, entry.path.lastIndexOf('/')));
      if (entry.path !== '') this.#children.get(parent)?.set(posix.basename(entry.path), entry);
    }
  }

  async run(): Promise<void> {
    for (const root of this.copy.entries.slice(0, 1)) await this.#restoreDirectory(this.top, root);
  }

  async #restoreDirectory(directory: OpenFile, directoryEntry: StoredEntry): Promise<void> {
    const wanted = this.#children.get(directoryEntry.path) ?? new Map<string, StoredEntry>();
    this.#prepareDirectory(directory);
    for (const name of directory.names()) {
      if (!wanted.has(name) && !lstatIfExists(directory.child(name))?.isSocket())
        await this.#remove(directory.child(name));
    }
    for (const [name, entry] of wanted) {
      await yieldToEventLoop();
      await this.#restoreEntry(directory.child(name), entry);
      this.meter(entry.size);
    }
    setAttributes(directory.fd, directoryEntry);
  }

  async #restoreEntry(accessPath: string, entry: StoredEntry): Promise<void> {
    const found = lstatIfExists(accessPath);
    const isReused = found !== undefined && (await this.#isUpToDate(accessPath, found, entry));
    if (found && !isReused) await this.#remove(accessPath);
    if (!isReused) await this.#create(accessPath, entry);

    if (entry.type === 'directory')
      return OpenFile.directory(accessPath).use((directory) => this.#restoreDirectory(directory, entry));
    if (entry.type !== 'file') return;
    const inode = (isReused ? found : lstatIfExists(accessPath))?.ino ?? 0n;
    this.#inodes.set(entry.path, inode);
    this.#usedInodes.add(inode);
  }

  async #isUpToDate(accessPath: string, found: fs.BigIntStats, entry: StoredEntry): Promise<boolean> {
    if (entry.type === 'directory') return found.isDirectory();
    if (entry.type === 'hardlink') return found.ino === this.#inodes.get(entry.target ?? '');
    const now = readEntry(entry.path, found, accessPath);
    const hasSameAttributes = (['type', 'size', 'target', 'mode', 'uid', 'gid'] as const).every(
      (name) => now[name] === entry[name],
    );
    if (
      !hasSameAttributes ||
      found.isSocket() ||
      this.#usedInodes.has(found.ino) ||
      Math.abs(now.mtimeMs - entry.mtimeMs) > 0.01
    )
      return false;
    // Times prove nothing: a write through mmap, or `touch -r`, leaves them as they were.
    return entry.type !== 'file' || new OpenFile(accessPath).use((file) => this.#hasContent(file, entry));
  }

  #hasContent(file: OpenFile, entry: StoredEntry): Promise<boolean> {
    return this.#withStoredFile(entry, async (stored) => {
      const [actual, expected] = this.#buffers;
      for (let done = 0; done < entry.size; done += CHUNK_BYTES) {
        const length = Math.min(CHUNK_BYTES, entry.size - done);
        const read =
          fs.readSync(file.fd, actual, 0, length, done) +
          fs.readSync(stored.fd, expected, 0, length, (entry.offset ?? 0) + done);
        if (read !== 2 * length || actual.compare(expected, 0, length, 0, length) !== 0) return false;
        await yieldToEventLoop();
      }
      return true;
    });
  }

  async #create(accessPath: string, entry: StoredEntry): Promise<void> {
    const { type, target = '', mode } = entry;
    if (type === 'directory') return fs.mkdirSync(bytesOf(accessPath), 0o700);
    if (type === 'hardlink')
      return this.#withAccessPath(this.top, target.split('/'), (source) =>
        fs.linkSync(bytesOf(source), bytesOf(accessPath)),
      );
    if (type === 'file') {
      return new OpenFile(accessPath, CREATE).use(async (file) => {
        await this.#writeContent(file, entry);
        setAttributes(file.fd, entry);
      });
    }
    // Node can make neither a FIFO nor a device.
    if (type === 'symlink') fs.symlinkSync(bytesOf(target), bytesOf(accessPath));
    else if (type === 'fifo')
      execFileSync('mkfifo', ['-m', mode.toString(8), asText(accessPath)], { stdio: 'pipe' });
    else
      execFileSync(
        'mknod',
        ['-m', mode.toString(8), asText(accessPath), type.charAt(0), ...target.split(' ')],
        {
          stdio: 'pipe',
        },
      );
    fs.lchownSync(bytesOf(accessPath), entry.uid, entry.gid);
    fs.lutimesSync(bytesOf(accessPath), new Date(), secondsOf(entry));
  }

  async #writeContent(file: OpenFile, entry: StoredEntry): Promise<void> {
    if (entry.blob !== undefined)
      return copyFile(this.copy.fileOf(entry), bytesOf(file.path), fs.constants.COPYFILE_FICLONE);
    await this.#withStoredFile(entry, async (stored) => {
      const content = Buffer.allocUnsafe(entry.size);
      fs.readSync(stored.fd, content, 0, entry.size, entry.offset ?? 0);
      fs.writeFileSync(file.fd, content);
    });
  }

  async #withStoredFile<T>(entry: StoredEntry, use: (stored: { fd: number }) => Promise<T>): Promise<T> {
    const fd = fs.openSync(this.copy.fileOf(entry), 'r');
    return use({ fd }).finally(() => fs.closeSync(fd));
  }

  async #withAccessPath(
    directory: OpenFile,
    [name = '', ...rest]: readonly string[],
    use: (accessPath: string) => void,
  ): Promise<void> {
    if (rest.length === 0) use(directory.child(name));
    else await OpenFile.directory(directory.child(name)).use((next) => this.#withAccessPath(next, rest, use));
  }

  async #remove(accessPath: string): Promise<void> {
    await yieldToEventLoop();
    if (!lstatIfExists(accessPath)?.isDirectory()) return fs.unlinkSync(bytesOf(accessPath));
    await OpenFile.directory(accessPath).use(async (directory) => {
      this.#prepareDirectory(directory);
      for (const name of directory.names()) await this.#remove(directory.child(name));
    });
    fs.rmdirSync(bytesOf(accessPath));
  }

  #prepareDirectory({ fd }: OpenFile): void {
    const { dev, mode } = fs.fstatSync(fd);
    if (dev !== fs.fstatSync(this.top.fd).dev)
      throw new PortolanError('UNSUPPORTED', 'Another file system was mounted inside it meanwhile.');
    // Only root can change a directory that is read-only, as those of Go's module cache are.
    if ((mode & 0o700) !== 0o700) fs.fchmodSync(fd, mode | 0o700);
  }
}

/** The owner first, because changing that clears the setuid bit. */
function setAttributes(fd: number, entry: Entry): void {
  const now = fs.fstatSync(fd);
  const isOwned = now.uid === entry.uid && now.gid === entry.gid;
  if (!isOwned) fs.fchownSync(fd, entry.uid, entry.gid);
  if (!isOwned || (now.mode & 0o7777) !== entry.mode) fs.fchmodSync(fd, entry.mode);
  if (Math.abs(now.mtimeMs - entry.mtimeMs) > 0.01) fs.futimesSync(fd, now.atime, secondsOf(entry));
}

/** As text, because Node takes a negative number for "now". Half a microsecond keeps rounding from losing one. */
function secondsOf({ mtimeMs }: Entry): string {
  return String(mtimeMs / 1000 + 5e-7);
}
