import { pipeline, Readable } from 'node:stream';
import { extract, type Header } from 'tar-stream';
import { messageOf } from '../model/errors.js';
import { parseExactFields, type ExactFields } from './tar-fields.js';

export interface TarEntry {
  readonly header: Header;
  /** Valid until the next entry is requested. Unread content is skipped. */
  readonly content: AsyncIterable<Buffer>;
  /** What `header` loses. It takes precedence, so whoever renames an entry changes it too, or leaves it out. */
  readonly exact?: ExactFields;
  /** All of the archive between the previous entry's content and this one's. */
  readonly headerBytes?: Buffer;
}

/** The bytes arrived, but they are not a whole archive of a kind that can be read. */
export class InvalidArchive extends Error {}

const PIECE_BYTES = 1024 * 1024;
/** Above the library's own limits for a PAX header, a long name and a long link target together. */
const MAX_HEADER_BYTES = 32 * PIECE_BYTES;

const asText = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();

/** Keeps the bytes that are not content, as they pass on their way to the library. */
class HeaderRecorder {
  readonly #pieces: Buffer[] = [];
  /** The offsets in the archive of the first piece, of the end of the last, and of the first byte that is needed. */
  #start = 0;
  #end = 0;
  #neededFrom = 0;

  async *record(archive: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
    for await (const bytes of archive)
      for (let offset = 0; offset < bytes.length; offset += PIECE_BYTES) {
        const piece = bytes.subarray(offset, offset + PIECE_BYTES);
        this.#pieces.push(piece);
        this.#end += piece.length;
        this.#dropBefore(this.#neededFrom);
        if (this.#end - this.#start > MAX_HEADER_BYTES)
          throw new InvalidArchive('The archive has too many bytes between two entries.');
        yield piece;
      }
  }

  take(contentOffset: number, contentSize: number): Buffer {
    const bytes = Buffer.concat(this.#pieces, contentOffset - this.#start);
    this.#neededFrom = contentOffset + contentSize;
    this.#dropBefore(this.#neededFrom);
    return bytes;
  }

  #dropBefore(offset: number): void {
    for (let first = this.#pieces[0]; first && this.#start < offset; first = this.#pieces[0]) {
      const size = Math.min(first.length, offset - this.#start);
      if (size === first.length) this.#pieces.shift();
      else this.#pieces[0] = first.subarray(size);
      this.#start += size;
    }
  }
}

/** Leaving the loop ends `archive`. What `archive` throws is passed on, and any other failure is an InvalidArchive. */
export async function* readTarEntries(archive: AsyncIterable<Buffer>): AsyncGenerator<TarEntry, void> {
  // The library takes a file for a directory if its long name was cut short at a slash. In hex it sees no slash.
  const entries = extract({ filenameEncoding: 'hex' } as object);
  const recorder = new HeaderRecorder();
  let sourceError: unknown;
  async function* readSource(): AsyncGenerator<Buffer, void> {
    try {
      yield* archive;
    } catch (error) {
      sourceError = error;
      throw error;
    }
  }
  const source = Readable.from(recorder.record(readSource()), { objectMode: false });
  pipeline(source, entries as unknown as NodeJS.WritableStream, () => {});

  async function* withArchiveErrors<T>(items: AsyncIterable<T>): AsyncGenerator<T, void> {
    try {
      yield* items;
    } catch (error) {
      throw sourceError ?? new InvalidArchive(messageOf(error));
    }
  }

  try {
    for await (const entry of withArchiveErrors(entries)) {
      const { header } = entry;
      // The library accepts a size that it could not parse, and then waits for ever.
      if (!Number.isSafeInteger(header.size))
        throw new InvalidArchive('An entry of the archive has no valid size.');
      const headerBytes = recorder.take(entry.offset + 512, header.type === 'directory' ? 0 : header.size);
      const { uid = header.uid, gid = header.gid, ...exact } = parseExactFields(headerBytes, header.mtime);
      Object.assign(header, { uid, gid, name: asText(exact.name), linkname: asText(exact.linkname) });
      if (header.type === 'file' && exact.name.endsWith('/')) header.type = 'directory';
      yield { header, content: withArchiveErrors(entry as AsyncIterable<Buffer>), exact, headerBytes };
      entry.resume();
    }
  } finally {
    source.destroy();
  }
}
