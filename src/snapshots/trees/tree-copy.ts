// A copy of a tree that the server read itself. Its directory holds:
//   entries.jsonl   a line for each entry, parents first; written last, so a copy that has it is complete
//   pack            the content of the small files, one after another
//   0, 1, ...       each large file, as a reflink where the file system has them
import { constants, createReadStream, fstatSync, readFileSync } from 'node:fs';
import { chmod, copyFile, open, readFile, rename, stat, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { PortolanError } from '../../model/errors.js';
import { asText, bytesOf, type Entry, type Meter } from './entry.js';
import { OpenFile, openIfExists, walk } from './walk.js';

export interface StoredEntry extends Entry {
  /** For a file: its number if it is large, else where it starts in the pack. */
  readonly blob?: number;
  readonly offset?: number;
}

export const ENTRIES_FILE = 'entries.jsonl';
const LARGE_BYTES = 1024 * 1024;

/** Returns the total size of the content, in bytes. */
export async function saveTree(root: string, into: string, meter: Meter): Promise<number> {
  const [pack, index] = [
    await BufferedWriter.create(join(into, 'pack')),
    await BufferedWriter.create(join(into, 'entries.partial')),
  ];
  let [blobs, total] = [0, 0];

  async function storeFile(entry: Entry, file: OpenFile): Promise<StoredEntry> {
    if (!fstatSync(file.fd).isFile())
      throw new PortolanError(
        'CONFLICT',
        `${root}/${asText(entry.path)} changed while it was copied. Try again.`,
      );
    if (entry.size < LARGE_BYTES) {
      const [offset, content] = [pack.length, readFileSync(file.fd)];
      await pack.add(content);
      return { ...entry, offset, size: content.length };
    }
    const blob = join(into, String(blobs));
    await copyFile(bytesOf(file.path), blob, constants.COPYFILE_FICLONE);
    // The copy got the file's mode, which may be setuid, or unreadable even by its owner.
    await chmod(blob, 0o600);
    return { ...entry, blob: blobs++, size: (await stat(blob)).size };
  }

  try {
    for await (const { entry, accessPath } of walk(root)) {
      const stored =
        entry.type === 'file'
          ? await openIfExists(() => new OpenFile(accessPath))?.use((file) => storeFile(entry, file))
          : entry;
      if (!stored) continue;
      await index.add(Buffer.from(`${JSON.stringify(stored)}\n`));
      total += stored.size;
      meter(stored.size);
    }
    await Promise.all([pack.flush(), index.flush()]);
  } finally {
    await Promise.all([pack.close(), index.close()]);
  }
  await rename(join(into, 'entries.partial'), join(into, ENTRIES_FILE));
  return total;
}

export class TreeCopy {
  private constructor(
    readonly directory: string,
    readonly entries: readonly StoredEntry[],
  ) {}

  /** Checks that all content is present, so that no restore starts from a partial copy. */
  static async open(directory: string): Promise<TreeCopy> {
    const lines = (await readFile(join(directory, ENTRIES_FILE), 'utf8')).split('\n').filter(Boolean);
    const copy = new TreeCopy(
      directory,
      lines.map((line) => JSON.parse(line) as StoredEntry),
    );
    const packSize = (await stat(join(directory, 'pack'))).size;
    if (copy.entries[0]?.path !== '') throw new Error('it has no root');
    for (const entry of copy.entries.filter(({ type }) => type === 'file')) {
      const available =
        entry.blob === undefined ? packSize - (entry.offset ?? 0) : (await stat(copy.fileOf(entry))).size;
      if (available < entry.size) throw new Error(`${asText(entry.path)} is cut short`);
    }
    return copy;
  }

  fileOf({ blob }: StoredEntry): string {
    return join(this.directory, String(blob ?? 'pack'));
  }

  async *streamContent(entry: StoredEntry): AsyncGenerator<Buffer, void> {
    const start = entry.offset ?? 0;
    if (entry.size > 0)
      yield* createReadStream(this.fileOf(entry), {
        start,
        end: start + entry.size - 1,
        highWaterMark: LARGE_BYTES,
      });
  }
}

/** Batches small writes into large ones. */
class BufferedWriter {
  length = 0;
  #pending: Buffer[] = [];
  #written = 0;

  private constructor(readonly handle: FileHandle) {}

  static async create(path: string): Promise<BufferedWriter> {
    return new BufferedWriter(await open(path, 'wx', 0o600));
  }

  async add(bytes: Buffer): Promise<void> {
    this.#pending.push(bytes);
    this.length += bytes.length;
    if (this.length - this.#written >= LARGE_BYTES) await this.flush();
  }

  async flush(): Promise<void> {
    await this.handle.writeFile(Buffer.concat(this.#pending.splice(0)));
    this.#written = this.length;
  }

  close(): Promise<void> {
    return this.handle.close();
  }
}
