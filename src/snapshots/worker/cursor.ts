// A position in an untrusted tree, kept as the process's working directory. So every call takes a bare name, no path is
// too long, and no link is followed, even one that is swapped in for a parent meanwhile.
import * as fs from 'node:fs';
import { codeOf, PortolanError } from '../../model/errors.js';
import type { Bytes } from '../trees/entry.js';
import { joinPath, toBuffer } from '../trees/paths.js';
import { fchdir } from './libc.js';

export const READ_FLAGS = fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK;
export const DIRECTORY_FLAGS = READ_FLAGS | fs.constants.O_DIRECTORY;
/** Deeper parents are found again through `..`, so that depth does not use up file descriptors. */
const MAX_OPEN_DIRECTORIES = 200;

/** Node's calls are quicker with a string. */
export const nameArgument = (name: Bytes): string | Buffer =>
  /[\x80-\xff]/.test(name) ? toBuffer(name) : name;

export const lstat = (name: Bytes): fs.BigIntStats | undefined =>
  fs.lstatSync(nameArgument(name), { bigint: true, throwIfNoEntry: false });

/** A program on the host is not paused, and may delete or replace a file at any time. */
export function unlessGone<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP', 'ENXIO'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

export class Cursor {
  /** Relative to the root. */
  path: Bytes = '';
  /** The working directory. */
  fd: number;
  readonly rootFd: number;
  #depth = 0;

  /** Rejects a path that now contains a symbolic link. */
  constructor(
    root: string,
    readonly title: string,
  ) {
    this.rootFd = this.fd = fs.openSync(root, fs.constants.O_RDONLY | fs.constants.O_DIRECTORY);
    fchdir(this.fd);
    if (fs.realpathSync.native('.') === root) return;
    this.close();
    throw new PortolanError(
      'CONFLICT',
      `${title} now leads elsewhere through a symbolic link, so it is left alone.`,
    );
  }

  listNames(): Bytes[] {
    return (unlessGone(() => fs.readdirSync('.', { encoding: 'latin1' })) ?? []).toSorted();
  }

  /** Runs `work` in a subdirectory. Undefined if that is gone, or is no directory. */
  async enter<T>(name: Bytes, work: () => Promise<T>): Promise<T | undefined> {
    const child = unlessGone(() => fs.openSync(nameArgument(name), DIRECTORY_FLAGS));
    if (child === undefined) return undefined;
    const [{ path, fd }, parentInode] = [
      this,
      this.#depth++ >= MAX_OPEN_DIRECTORIES && fs.fstatSync(this.fd).ino,
    ];
    if (parentInode !== false) fs.closeSync(fd);
    [this.path, this.fd] = [joinPath(path, name), child];
    try {
      fchdir(child);
      // Unwinds the call stack, which a deep tree would overflow.
      await Promise.resolve();
      return await work();
    } finally {
      const parent = parentInode === false ? fd : this.#openParent(parentInode);
      fs.closeSync(this.fd);
      [this.path, this.fd] = [path, parent];
      this.#depth--;
      fchdir(parent);
    }
  }

  close(): void {
    process.chdir('/');
    fs.closeSync(this.rootFd);
  }

  #openParent(inode: number): number {
    const fd = fs.openSync('..', DIRECTORY_FLAGS);
    if (fs.fstatSync(fd).ino === inode) return fd;
    fs.closeSync(fd);
    throw new PortolanError(
      'CONFLICT',
      `A directory in ${this.title} was moved while it was open. Try again.`,
    );
  }
}
