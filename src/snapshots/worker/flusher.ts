import { fsyncSync } from 'node:fs';
import { IS_LINUX, syncFileSystem } from './libc.js';

/** Beyond this, one flush of the whole file system is quicker. */
const MAX_SINGLE_FLUSHES = 64;

/** Makes what a write has changed survive a power failure, before the journal relies on it. */
export class Flusher {
  #count = 0;

  add(fd: number): void {
    if (++this.#count <= MAX_SINGLE_FLUSHES || !IS_LINUX) fsyncSync(fd);
  }

  finish(rootFd: number): void {
    if (this.#count > MAX_SINGLE_FLUSHES && IS_LINUX) syncFileSystem(rootFd);
  }
}
