import { blobIdOf, type BlobStore } from '../trees/blobs.js';
import type { BlobId, Bytes, Entry } from '../trees/entry.js';
import { splitPayload, type WorkerChannel } from './channel.js';
import { PackReader } from './pack-reader.js';
import type { BlobLocation, ServerMessage, WorkerMessage } from './protocol.js';
import { TRANSFER_BYTES, type TransferFile } from './transfer-file.js';

/** It fits in a socket's buffer, so the worker can go on while the server reads it. */
const PIPE_BATCH_BYTES = 128 * 1024;
const PROGRESS_INTERVAL_MS = 100;

/** A worker's access to the server's repository. */
export class ServerLink implements BlobStore {
  readonly #batch: Buffer;
  #unsent: { ids: BlobId[]; sizes: number[]; bytes: number } = { ids: [], sizes: [], bytes: 0 };
  #unreportedBytes = 0;
  #reportedAt = performance.now();
  #prefetched = new Map<BlobId, Buffer | undefined>();
  /** The blobs that were asked for in advance: before the reply is read, and after. */
  #pendingIds: readonly BlobId[] | undefined;
  #ahead = new Map<BlobId, Buffer | BlobLocation | undefined>();
  /** True until the server has read the transfer file. */
  #isTransferring = false;
  readonly #packs = new PackReader();

  constructor(
    readonly channel: WorkerChannel<ServerMessage, WorkerMessage>,
    readonly transferFile: TransferFile | undefined,
  ) {
    this.#batch = Buffer.allocUnsafeSlow(transferFile ? TRANSFER_BYTES : PIPE_BATCH_BYTES);
  }

  async put(content: Buffer, id: BlobId = blobIdOf(content)): Promise<BlobId> {
    if (this.#unsent.bytes + content.length > this.#batch.length) await this.#sendBatch();
    if (content.length >= this.#batch.length) await this.#sendBlobs([id], [content.length], content);
    else {
      this.#unsent.ids.push(id);
      this.#unsent.sizes.push(content.length);
      this.#unsent.bytes += content.copy(this.#batch, this.#unsent.bytes);
    }
    return id;
  }

  /** A prefetched blob is overwritten by the next prefetch. */
  async get(id: BlobId): Promise<Buffer> {
    return this.#prefetched.get(id) ?? ((await this.#ask({ type: 'get', ids: [id] }))[0] as Buffer);
  }

  /** Fetches these in one round trip, and forgets the last ones. The server reads the `next` ones while these are used. */
  async prefetch(ids: readonly BlobId[], next: readonly BlobId[] = []): Promise<void> {
    await this.receivePending();
    const ahead = ids.map((id) => this.#ahead.get(id)).filter((blob) => blob !== undefined);
    const blobs =
      ahead.length === ids.length ? ahead : await this.#ask({ type: 'get', ids, acceptsLocations: true });
    if (next.length > 0) {
      await this.#send({ type: 'get', ids: next, acceptsLocations: true });
      this.#pendingIds = next;
    }
    this.#prefetched.clear();
    const contents = this.#packs.read(blobs);
    this.#prefetched = new Map(ids.map((id, index) => [id, contents[index]]));
  }

  /** Replies come in order, so this has to precede any other question, and the end of the request. */
  async receivePending(): Promise<void> {
    if (this.#isTransferring) {
      this.#isTransferring = false;
      await this.#receive();
    }
    const ids = this.#pendingIds;
    if (!ids) return;
    this.#pendingIds = undefined;
    const blobs = await this.#receive();
    this.#ahead = new Map(ids.map((id, index) => [id, blobs[index]]));
  }

  /** Resolves once the entry is flushed to disk. */
  async addToUndo(path: Bytes, entry: Entry): Promise<void> {
    await this.#ask({ type: 'save', path, entry });
  }

  async countBytes(bytes: number): Promise<void> {
    this.#unreportedBytes += bytes;
    if (performance.now() - this.#reportedAt >= PROGRESS_INTERVAL_MS) await this.flush();
  }

  async flush(): Promise<void> {
    await this.#sendBatch();
    if (this.#unreportedBytes > 0)
      await this.channel.send({ type: 'progress', bytes: this.#unreportedBytes });
    [this.#unreportedBytes, this.#reportedAt] = [0, performance.now()];
  }

  async #sendBatch(): Promise<void> {
    const { ids, sizes, bytes } = this.#unsent;
    if (ids.length === 0) return;
    this.#unsent = { ids: [], sizes: [], bytes: 0 };
    await this.#sendBlobs(ids, sizes, this.#batch.subarray(0, bytes));
  }

  async #sendBlobs(ids: BlobId[], sizes: number[], content: Buffer): Promise<void> {
    await this.receivePending();
    this.#isTransferring = this.transferFile?.write(content) ?? false;
    if (this.#isTransferring) await this.channel.send({ type: 'transfer', ids, sizes });
    else await this.channel.send({ type: 'put', ids, sizes }, [content]);
  }

  async #ask(message: WorkerMessage): Promise<readonly (Buffer | BlobLocation)[]> {
    await this.#send(message);
    return this.#receive();
  }

  async #send(message: WorkerMessage): Promise<void> {
    await this.#sendBatch();
    await this.receivePending();
    await this.channel.send(message);
  }

  async #receive(): Promise<readonly (Buffer | BlobLocation)[]> {
    const reply = await this.channel.receive();
    if (reply?.message.type === 'locations') return reply.message.locations;
    if (reply?.message.type !== 'reply') throw new Error('The server did not answer.');
    return splitPayload(Buffer.from(reply.payload), reply.message.sizes);
  }
}
