import { pipeline, Readable } from 'node:stream';
import { extract, type Header } from 'tar-stream';

export interface TarEntry {
  readonly header: Header;
  /** Valid until the next entry is requested. Unread content is skipped. */
  readonly content: AsyncIterable<Buffer>;
}

/** Leaving the loop ends `archive`. */
export async function* readTarEntries(archive: AsyncIterable<Buffer>): AsyncGenerator<TarEntry, void> {
  const entries = extract();
  const source = Readable.from(archive, { objectMode: false });
  pipeline(source, entries as unknown as NodeJS.WritableStream, () => {});
  try {
    for await (const entry of entries) {
      // The library accepts a size that it could not parse, and then waits for ever.
      if (!Number.isSafeInteger(entry.header.size))
        throw new Error('An entry of the archive has no valid size.');
      // Despite its declared type, the library gives null for an empty link name.
      entry.header.linkname ??= '';
      yield { header: entry.header, content: entry as AsyncIterable<Buffer> };
      entry.resume();
    }
  } finally {
    source.destroy();
  }
}
