// Reads blobs that the server has checked straight from their packs, which is quicker than passing them through a socket.
import { closeSync, openSync, readSync } from 'node:fs';
import type { BlobLocation } from './protocol.js';

/** New memory for each batch would take longer than reading it. */
const REUSED_BYTES = 2 * 1024 * 1024;

export class PackReader {
  #reused: Buffer | undefined;

  /** The next call overwrites what this one has read. */
  read(blobs: readonly (Buffer | BlobLocation)[]): Buffer[] {
    const files = new Map<string, number>();
    let free = (this.#reused ??= Buffer.allocUnsafeSlow(REUSED_BYTES));
    try {
      return blobs.map((blob) => {
        if (Buffer.isBuffer(blob)) return blob;
        const [path, offset, size] = blob;
        const content = size <= free.length ? free.subarray(0, size) : Buffer.allocUnsafe(size);
        free = free.subarray(size);
        const fd = files.get(path) ?? openSync(path, 'r');
        files.set(path, fd);
        if (readSync(fd, content, 0, size, offset) !== size) throw new Error(`${path} has been cut off.`);
        return content;
      });
    } finally {
      for (const fd of files.values()) closeSync(fd);
    }
  }
}
