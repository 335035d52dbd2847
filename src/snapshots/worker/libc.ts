// The system calls that Node lacks, or offers only for UTF-8 names. Names are relative to the working directory.
import { constants as fsConstants, lstatSync, renameSync } from 'node:fs';
import { constants } from 'node:os';
import { getSystemErrorName } from 'node:util';
import koffi from 'koffi';
import { codeOf } from '../../model/errors.js';
import type { Attributes, Bytes } from '../trees/entry.js';
import { formatPath, toBuffer } from '../trees/paths.js';

export const IS_LINUX = process.platform === 'linux';

const { AT_FDCWD, AT_SYMLINK_NOFOLLOW, SEEK_DATA, SEEK_HOLE, UTIME_OMIT } = IS_LINUX
  ? { AT_FDCWD: -100, AT_SYMLINK_NOFOLLOW: 0x100, SEEK_DATA: 3, SEEK_HOLE: 4, UTIME_OMIT: 2 ** 30 - 2 }
  : { AT_FDCWD: -2, AT_SYMLINK_NOFOLLOW: 0x20, SEEK_DATA: 4, SEEK_HOLE: 3, UTIME_OMIT: -2 };
const [RENAME_NOREPLACE, MACOS_RENAME_EXCL, MACOS_XATTR_NOFOLLOW, XATTR_REPLACE] = [1, 4, 1, 2];
const [PR_SET_PDEATHSIG, POSIX_FADV_DONTNEED, SYNC_FILE_RANGE_WRITE_AND_WAIT] = [1, 4, 7];

const [AT_SYMLINK_FOLLOW, O_TMPFILE] = [0x400, 0o20000000];

const libc = koffi.load(null);
type Call = (...args: unknown[]) => number;

/** koffi reads errno once the call has returned to V8, where a wait for another thread may have left one of these. */
const LEFT_BY_V8 = new Set(['EAGAIN', 'ETIMEDOUT', 'EINTR']);

interface CallOptions {
  /** For these errors the call returns -1. */
  readonly tolerated?: readonly string[];
  /** A call that failed has changed nothing, so it is repeated to learn its own error. */
  readonly attempts?: number;
}

/** The kernel reports a failed write to the disk only once. */
const ONCE: CallOptions = { attempts: 1 };

/** Looked up at its first call, since each platform has only some of these. */
function declare(prototype: string, { tolerated = [], attempts = 3 }: CallOptions = {}): Call {
  let call: Call | undefined;
  return (...args) => {
    for (let attempt = 1; ; attempt++) {
      const result = Number((call ??= libc.func(prototype) as Call)(...args));
      const code = result < 0 && getSystemErrorName(-koffi.errno());
      if (!code || tolerated.includes(code)) return result;
      if (attempt === attempts || !LEFT_BY_V8.has(code)) throw systemError(code, prototype, args);
    }
  };
}

function systemError(code: string, prototype: string, args: readonly unknown[]): Error {
  const name =
    args
      .find((arg) => Buffer.isBuffer(arg))
      ?.toString('latin1')
      .slice(0, -1) ?? '';
  return Object.assign(new Error(`${code}: ${/(\w+)\(/.exec(prototype)?.[1]} '${formatPath(name)}'`), {
    code,
  });
}

const cString = (name: Bytes): Buffer => toBuffer(`${name}\0`);

export const fchdir: (fd: number) => unknown = declare('int fchdir(int)');

const prctl = declare('int prctl(int, ulong, ulong, ulong, ulong)');
export const exitWithParent = (): unknown =>
  IS_LINUX && prctl(PR_SET_PDEATHSIG, constants.signals.SIGKILL, 0, 0, 0);

const openat = declare('int openat(int, void *, int)');
export const openAt = (directory: number, name: Bytes, flags: number): number =>
  openat(directory, cString(name), flags);

const linkat = declare('int linkat(int, void *, int, void *, int)');
export const linkFrom = (directory: number, source: Bytes, name: Bytes): unknown =>
  linkat(directory, cString(source), AT_FDCWD, cString(name), 0);

const tryOpen = declare('int open(void *, int, uint)', {
  tolerated: ['ENOTSUP', 'EISDIR', 'EINVAL', 'EACCES', 'ENOSPC', 'EDQUOT'],
});
/** In the working directory. -1 where that cannot be done. */
export const openUnnamedFile = (): number =>
  IS_LINUX ? tryOpen(cString('.'), O_TMPFILE | fsConstants.O_DIRECTORY | fsConstants.O_WRONLY, 0o600) : -1;

const tryLink = declare('int linkat(int, void *, int, void *, int)', {
  tolerated: ['EXDEV', 'ENOENT', 'EPERM'],
});
export const linkOpenFile = (fd: number, name: Bytes): boolean =>
  tryLink(AT_FDCWD, cString(`/proc/self/fd/${fd}`), AT_FDCWD, cString(name), AT_SYMLINK_FOLLOW) === 0;

const utimensat = declare('int utimensat(int, void *, long *, int)');
const futimens = declare('int futimens(int, long *)');
export function setMtime(name: Bytes, fd: number | undefined, mtime: Attributes['mtime']): void {
  const times = [0, UTIME_OMIT, ...mtime];
  if (fd === undefined) utimensat(AT_FDCWD, cString(name), times, AT_SYMLINK_NOFOLLOW);
  else futimens(fd, times);
}

const lseek = declare('long lseek(int, long, int)', { tolerated: ['ENXIO', 'EINVAL', 'ENOTSUP'] });
/** -1 if there is none, or the file system does not tell. */
export const findHole = (fd: number): number => lseek(fd, 0, SEEK_HOLE);
export const findData = (fd: number, offset: number): number => lseek(fd, offset, SEEK_DATA);

const syncFileRange = declare('int sync_file_range(int, int64_t, int64_t, uint)', ONCE);
/** Unlike fsync, it does not wait for the journal or the disk's cache. */
export const writeBackPages = (fd: number): unknown =>
  syncFileRange(fd, 0, 0, SYNC_FILE_RANGE_WRITE_AND_WAIT);

const fadvise = declare('int posix_fadvise(int, long, long, int)');
/**
 * Starts to write a file's dirty pages, and frees those that are written. So the disk works while the rest is copied, and
 * a large copy reuses its own memory: more would evict other files from the cache, and is slow to get in a VM.
 */
export const releasePages = (fd: number): unknown => IS_LINUX && fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);

export const syncFileSystem: (fd: number) => unknown = declare('int syncfs(int)', ONCE);

const copyFileRange = declare('long copy_file_range(int, int64_t *, int, int64_t *, size_t, uint)', {
  tolerated: ['EXDEV', 'EINVAL', 'ENOSYS', 'ENOTSUP', 'EPERM'],
});
/** Copies to the same offset, as a reflink where the file system has them. False if it did not copy all. */
export const copyRange = (source: number, target: number, offset: number, size: number): boolean =>
  copyFileRange(source, [offset], target, [offset], size, 0) === size;

const mkfifo = declare('int mkfifo(void *, uint)');
export const makeFifo = (name: Bytes): unknown => mkfifo(cString(name), 0o600);

const mknod = declare('int mknod(void *, uint, uint64_t)');
const xmknod = declare('int __xmknod(int, void *, uint, uint64_t *)');
export function makeDevice(name: Bytes, isBlock: boolean, [major, minor]: readonly [number, number]): void {
  const mode = isBlock ? fsConstants.S_IFBLK : fsConstants.S_IFCHR;
  const device = (minor & 0xff) + major * 2 ** 8 + (minor >> 8) * 2 ** 20;
  try {
    mknod(cString(name), mode, device);
  } catch (error) {
    if (codeOf(error)) throw error;
    // Before 2.33, glibc exports it under this name.
    xmknod(0, cString(name), mode, [device]);
  }
}

const renameat2 = declare('int renameat2(int, void *, int, void *, uint)');
const renamexNp = declare('int renamex_np(void *, void *, uint)');
/** False if `name` exists. */
export function renameWithoutReplacing(source: Bytes, name: Bytes): boolean {
  try {
    if (IS_LINUX) renameat2(AT_FDCWD, cString(source), AT_FDCWD, cString(name), RENAME_NOREPLACE);
    else renamexNp(cString(source), cString(name), MACOS_RENAME_EXCL);
  } catch (error) {
    // NFS and many FUSE file systems do not have the flag.
    if (!['EEXIST', 'EINVAL', 'ENOTSUP', 'ENOSYS'].includes(codeOf(error) ?? '')) throw error;
    if (lstatSync(toBuffer(name), { throwIfNoEntry: false })) return false;
    renameSync(toBuffer(source), toBuffer(name));
  }
  return true;
}

// macOS has no l-variants. Its calls take more arguments, which Linux ignores.
const prefix = IS_LINUX ? 'l' : '';
const listxattr = declare(`long ${prefix}listxattr(void *, void *, size_t, int)`, { tolerated: ['ENOTSUP'] });
const getxattr = declare(`long ${prefix}getxattr(void *, void *, void *, size_t, uint, int)`, {
  tolerated: ['ENODATA'],
});
const setxattr = declare(`int ${prefix}setxattr(void *, void *, void *, size_t, uint, int)`);
const removexattr = declare(`int ${prefix}removexattr(void *, void *, int)`);
/** Linux allows 64 KB. A resource fork on macOS can be larger. */
const xattrBuffer = Buffer.allocUnsafe(IS_LINUX ? 64 * 1024 : 16 * 1024 * 1024);

export function listXattrs(name: Bytes): Bytes[] {
  const length = listxattr(cString(name), xattrBuffer, xattrBuffer.length, MACOS_XATTR_NOFOLLOW);
  return length > 0 ? xattrBuffer.toString('latin1', 0, length - 1).split('\0') : [];
}

/** In base64. Null if it is gone. */
export function getXattr(name: Bytes, key: Bytes): string | null {
  const length = getxattr(
    cString(name),
    cString(key),
    xattrBuffer,
    xattrBuffer.length,
    0,
    MACOS_XATTR_NOFOLLOW,
  );
  return length < 0 ? null : xattrBuffer.toString('base64', 0, length);
}

export function setXattr(name: Bytes, key: Bytes, base64Value: string): void {
  const value = Buffer.from(base64Value, 'base64');
  setxattr(cString(name), cString(key), value, value.length, 0, MACOS_XATTR_NOFOLLOW);
}

export const removeXattr = (name: Bytes, key: Bytes): unknown =>
  removexattr(cString(name), cString(key), MACOS_XATTR_NOFOLLOW);

/** Replacing an attribute that does not exist changes nothing, and fails with ENODATA only if it is permitted. */
export function maySetXattr(name: Bytes, absentKey: Bytes): boolean {
  try {
    setxattr(cString(name), cString(absentKey), xattrBuffer, 0, XATTR_REPLACE, 0);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EPERM') return false;
    if (codeOf(error) === 'ENODATA') return true;
    throw error;
  }
}
