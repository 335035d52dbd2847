// A file without a name that the server shares with its child process, for one batch of blobs at a time. Node allocates a
// buffer for each read from a pipe, so hundreds of megabytes sent that way keep the server's garbage collector busy.
import { readSync, writeSync } from 'node:fs';
import { CHUNK_BYTES } from '../trees/chunks.js';

export const TRANSFER_BYTES = CHUNK_BYTES;
/** The worker's environment variable that has the file's descriptor. */
export const TRANSFER_VARIABLE = 'PORTOLAN_TRANSFER_FD';

export class TransferFile {
  #buffer: Buffer | undefined;

  /** The descriptor is looked up at each use, since a closed file's number may be another's by then. */
  constructor(readonly file: { readonly fd: number }) {}

  /** False if it is too large, or the disk is full. */
  write(content: Buffer): boolean {
    try {
      const { length } = content;
      return length <= TRANSFER_BYTES && writeSync(this.file.fd, content, 0, length, 0) === length;
    } catch {
      return false;
    }
  }

  /** The next call overwrites the result. */
  read(length: number): Buffer {
    const content = (this.#buffer ??= Buffer.allocUnsafeSlow(TRANSFER_BYTES)).subarray(0, length);
    if (readSync(this.file.fd, content, 0, length, 0) === length) return content;
    throw new Error('The file through which blobs are passed has been cut off.');
  }
}
