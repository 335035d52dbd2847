import { blobIdOf, type BlobStore } from '../trees/blobs.js';
import type { BlobId } from '../trees/entry.js';
import { NewPack, type Packs } from './packs.js';

/** Packs are written while the next one fills. More would only take memory. */
const MAX_PARALLEL_WRITES = 2;

/** Adds blobs to the repository. Only their writer sees them until they are on disk, so nobody else can rely on them. */
export class PackWriter implements BlobStore {
  /** True once it has added a pack. */
  hasWritten = false;
  #filling: NewPack | undefined;
  /** A write that has failed stays here, and fails each later flush. */
  readonly #writing = new Map<NewPack, Promise<void>>();

  readonly #written: NewPack[] = [];

  constructor(readonly packs: Packs) {}

  has(id: BlobId): boolean {
    return (
      this.packs.packOf(id) !== undefined ||
      [this.#filling, ...this.#writing.keys()].some((pack) => pack?.blobs.has(id))
    );
  }

  async get(id: BlobId): Promise<Buffer> {
    return this.#getUnwritten(id) ?? this.packs.get(id);
  }

  async put(content: Buffer, id: BlobId = blobIdOf(content)): Promise<BlobId> {
    if (!this.has(id)) await this.append(id, content);
    return id;
  }

  /** Stores the blob even if another pack has it. */
  async append(id: BlobId, content: Buffer): Promise<void> {
    if (this.#filling?.add(id, content)) return;
    this.#startWrite();
    this.#filling = new NewPack(content.length, this.#written.pop());
    this.#filling.add(id, content);
    if (this.#writing.size > MAX_PARALLEL_WRITES) await Promise.race(this.#writing.values());
  }

  /** Resolves once all blobs so far are on disk. */
  async flush(): Promise<void> {
    this.#startWrite();
    await Promise.all(this.#writing.values());
  }

  /** Waits for the writes that have begun, and starts none. */
  async settle(): Promise<void> {
    await Promise.allSettled(this.#writing.values());
    this.#written.length = 0;
  }

  #getUnwritten(id: BlobId): Buffer | undefined {
    let content = this.#filling?.get(id);
    for (const pack of this.#writing.keys()) content ??= pack.get(id);
    return content;
  }

  #retire(pack: NewPack): void {
    this.#writing.delete(pack);
    this.#written.push(pack);
  }

  #startWrite(): void {
    const pack = this.#filling;
    if (!pack) return;
    const written = this.packs.add(pack).then(() => this.#retire(pack));
    written.catch(() => {});
    this.#writing.set(pack, written);
    [this.#filling, this.hasWritten] = [undefined, true];
  }
}
