// Packs hold many blobs in one file, which never changes: the blobs, then each one's id and size, then their count.
import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { codeOf, PortolanError } from '../../model/errors.js';
import { newId } from '../../model/ids.js';
import { blobIdOf, type BlobReader } from '../trees/blobs.js';
import { CHUNK_BYTES } from '../trees/chunks.js';
import type { BlobId } from '../trees/entry.js';
import { yieldIfDue } from '../trees/yield-if-due.js';
import type { BlobLocation } from '../worker/protocol.js';
import type { RepositoryFiles } from './files.js';

/** Small enough to rewrite when one of its blobs is deleted. */
const PACK_BYTES = 8 * 1024 * 1024;
const [ID_BYTES, ROW_BYTES, COUNT_BYTES] = [32, 36, 4];

interface Location {
  readonly pack: string;
  readonly offset: number;
  readonly size: number;
}

/** A pack that is being filled, in memory. */
export class NewPack {
  readonly name = newId();
  readonly blobs = new Map<BlobId, Location>();
  readonly #buffer: Buffer;
  #length = 0;

  /** It takes over the memory of a pack that has been written, since new memory is slow to get. */
  constructor(firstBlobBytes: number, written?: NewPack) {
    const size = Math.max(PACK_BYTES, firstBlobBytes + ROW_BYTES + COUNT_BYTES);
    this.#buffer =
      written && written.#buffer.length === size ? written.#buffer : Buffer.allocUnsafeSlow(size);
  }

  /** False if there is no room. */
  add(id: BlobId, content: Buffer): boolean {
    const tableBytes = (this.blobs.size + 1) * ROW_BYTES + COUNT_BYTES;
    if (this.#length + content.length + tableBytes > this.#buffer.length) return false;
    this.blobs.set(id, { pack: this.name, offset: this.#length, size: content.length });
    this.#length += content.copy(this.#buffer, this.#length);
    return true;
  }

  get(id: BlobId): Buffer | undefined {
    const location = this.blobs.get(id);
    return location && Buffer.copyBytesFrom(this.#buffer, location.offset, location.size);
  }

  encode(): Buffer {
    let end = this.#length;
    for (const [id, { size }] of this.blobs)
      end = this.#buffer.writeUInt32BE(size, end + this.#buffer.write(id, end, 'base64url'));
    return this.#buffer.subarray(0, this.#buffer.writeUInt32BE(this.blobs.size, end));
  }
}

/** The packs on disk, with an index in memory. Reads are synchronous, which is ten times as fast for small blobs. */
export class Packs implements BlobReader {
  /** The listings that are known to have all their blobs, at any depth. */
  readonly completeListings = new Set<BlobId>();
  readonly #index = new Map<BlobId, Location>();
  readonly #fileSizes = new Map<string, number>();
  readonly #openFiles = new LRUCache<string, number>({ max: 16, dispose: (fd) => closeSync(fd) });

  #scratch: Buffer | undefined;

  private constructor(readonly files: RepositoryFiles) {}

  /** Of two copies of a blob the later counts, since it may have been stored because the earlier is damaged. */
  static async open(files: RepositoryFiles): Promise<Packs> {
    const packs = new Packs(files);
    for (const name of await files.list('packs'))
      for (const [id, location] of (await packs.readTable(name)) ?? []) packs.#index.set(id, location);
    return packs;
  }

  /** So that a new snapshot does not rely on a pack that someone has deleted or cut short. */
  async forgetDamaged(): Promise<void> {
    const damaged = new Set<string>();
    for (const [name, size] of this.#fileSizes) {
      await yieldIfDue();
      if (statSync(this.files.pathOf(`packs/${name}`), { throwIfNoEntry: false })?.size !== size)
        damaged.add(name);
    }
    if (damaged.size === 0) return;
    for (const [id, { pack }] of this.#index) if (damaged.has(pack)) this.#index.delete(id);
    for (const name of damaged) this.#fileSizes.delete(name);
    this.completeListings.clear();
  }

  packOf(id: BlobId): string | undefined {
    return this.#index.get(id)?.pack;
  }

  sizeOf(id: BlobId): number {
    return this.#index.get(id)?.size ?? 0;
  }

  async get(id: BlobId): Promise<Buffer> {
    await yieldIfDue();
    return this.#readChecked(id);
  }

  /** Checks the blobs as `get` does. Null unless all are on disk. */
  async locate(ids: readonly BlobId[]): Promise<BlobLocation[] | null> {
    const locations: BlobLocation[] = [];
    for (const id of ids) {
      await yieldIfDue();
      const location = this.#index.get(id);
      if (!location) return null;
      this.#readChecked(id, (this.#scratch ??= Buffer.allocUnsafeSlow(CHUNK_BYTES)));
      locations.push([this.files.pathOf(`packs/${location.pack}`), location.offset, location.size]);
    }
    return locations;
  }

  async add(pack: NewPack): Promise<void> {
    const content = pack.encode();
    await this.files.write(`packs/${pack.name}`, content);
    this.#fileSizes.set(pack.name, content.length);
    for (const [id, location] of pack.blobs) this.#index.set(id, location);
  }

  async remove(name: string): Promise<void> {
    for (const id of (await this.readTable(name))?.keys() ?? [])
      if (this.packOf(id) === name) this.#index.delete(id);
    this.completeListings.clear();
    this.#fileSizes.delete(name);
    this.#openFiles.delete(name);
    await this.files.remove(`packs/${name}`);
  }

  /** Null if the pack is damaged. */
  async readTable(pack: string): Promise<Map<BlobId, Location> | null> {
    await yieldIfDue();
    const fd = this.#open(pack);
    const end = (fd === null ? 0 : fstatSync(fd).size) - COUNT_BYTES;
    const size =
      (this.#read({ pack, offset: end, size: COUNT_BYTES })?.readUInt32BE() ?? Infinity) * ROW_BYTES;
    const rows = this.#read({ pack, offset: end - size, size });
    if (!rows) return null;
    const table = new Map<BlobId, Location>();
    let offset = 0;
    for (let at = 0; at < size; at += ROW_BYTES) {
      const location = { pack, offset, size: rows.readUInt32BE(at + ID_BYTES) };
      table.set(rows.toString('base64url', at, at + ID_BYTES), location);
      offset += location.size;
    }
    if (offset !== end - size) return null;
    this.#fileSizes.set(pack, end + COUNT_BYTES);
    return table;
  }

  closeFiles(): void {
    this.#openFiles.clear();
    this.#scratch = undefined;
  }

  #readChecked(id: BlobId, scratch?: Buffer): Buffer {
    const location = this.#index.get(id);
    const content = location && this.#read(location, scratch);
    if (content && blobIdOf(content) === id) return content;
    // So that the next snapshot stores this content again, and does not rely on the damaged copy.
    if (this.#index.delete(id)) this.completeListings.clear();
    const where = location ? `in the pack ${location.pack} ` : '';
    throw new PortolanError('NOT_FOUND', `Some of the snapshot's content ${where}is missing or damaged.`);
  }

  #read({ pack, offset, size }: Location, scratch?: Buffer): Buffer | null {
    const fd = offset >= 0 ? this.#open(pack) : null;
    if (fd === null) return null;
    const content = scratch && size <= scratch.length ? scratch.subarray(0, size) : Buffer.allocUnsafe(size);
    return readSync(fd, content, 0, size, offset) === size ? content : null;
  }

  #open(pack: string): number | null {
    try {
      const fd = this.#openFiles.get(pack) ?? openSync(this.files.pathOf(`packs/${pack}`), 'r');
      this.#openFiles.set(pack, fd);
      return fd;
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return null;
      throw error;
    }
  }
}
