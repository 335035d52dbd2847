// Large files are written before the containers stop. Until they are needed they have no name, so a crash leaves nothing.
import * as fs from 'node:fs';
import { codeOf } from '../../model/errors.js';
import { contentKeyOf, type Bytes, type FileEntry } from '../trees/entry.js';
import { linkOpenFile, openUnnamedFile } from './libc.js';

const MAX_FILES = 200;

const keyOf = (entry: FileEntry): string => `${entry.sparse} ${contentKeyOf(entry)}`;

export class StagedFiles {
  readonly #files = new Map<string, number>();

  /** In the working directory. `fill` returns false to drop the file. If the disk is full, all are dropped. */
  async add(entry: FileEntry, fill: (fd: number) => Promise<boolean>): Promise<void> {
    const fd = this.#files.size < MAX_FILES && !this.#files.has(keyOf(entry)) ? openUnnamedFile() : -1;
    if (fd < 0) return;
    this.#files.set(keyOf(entry), fd);
    try {
      if (!(await fill(fd))) fs.closeSync(this.#remove(entry) ?? fd);
    } catch (error) {
      this.clear();
      if (codeOf(error) !== 'ENOSPC' && codeOf(error) !== 'EDQUOT') throw error;
    }
  }

  has(entry: FileEntry): boolean {
    return this.#files.size > 0 && this.#files.has(keyOf(entry));
  }

  /** Gives a staged file with this content the name, and returns it open. Undefined if there is none. */
  take(entry: FileEntry, name: Bytes): number | undefined {
    const fd = this.#files.size > 0 ? this.#remove(entry) : undefined;
    if (fd === undefined || linkOpenFile(fd, name)) return fd;
    fs.closeSync(fd);
    return undefined;
  }

  clear(): void {
    for (const fd of this.#files.values()) fs.closeSync(fd);
    this.#files.clear();
  }

  #remove(entry: FileEntry): number | undefined {
    const fd = this.#files.get(keyOf(entry));
    this.#files.delete(keyOf(entry));
    return fd;
  }
}
