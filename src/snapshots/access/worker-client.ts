import pLimit from 'p-limit';
import { PortolanError, type ErrorCode } from '../../model/errors.js';
import type { PackWriter } from '../repository/pack-writer.js';
import type { Bytes, Entry } from '../trees/entry.js';
import { splitPayload, WorkerChannel } from '../worker/channel.js';
import type { Request, Requests, ServerMessage, WorkerMessage } from '../worker/protocol.js';
import type { WorkerProcess } from './spawn-worker.js';

/** Called with the bytes that have been read or written since the last call. */
export type Meter = (bytes: number) => void;

export interface CallOptions {
  readonly payload?: Buffer;
  readonly meter?: Meter;
  /** Must not resolve before this version of the file is on disk in an undo. */
  readonly onSave?: (path: Bytes, entry: Entry) => Promise<void>;
}

/** The server's side of one worker. It serves the worker's blobs from the repository. */
export class WorkerClient {
  readonly #channel: WorkerChannel<WorkerMessage, ServerMessage>;
  readonly #oneAtATime = pLimit(1);

  constructor(
    readonly process: WorkerProcess,
    public blobs: PackWriter | null,
  ) {
    this.#channel = new WorkerChannel(process.output, process.input);
  }

  get isIdle(): boolean {
    return this.#oneAtATime.activeCount + this.#oneAtATime.pendingCount === 0;
  }

  call<Type extends keyof Requests>(
    type: Type,
    request: Requests[Type]['request'],
    options: CallOptions = {},
  ): Promise<{ result: Requests[Type]['result']; payload: Buffer }> {
    return this.#oneAtATime(async () => {
      // Not awaited, so that a worker which has ended is noticed by the read.
      void this.#channel.send({ ...request, type } as Request, options.payload && [options.payload]);
      let failure: { readonly error: unknown } | undefined;
      for (let next; (next = await this.#channel.receive());) {
        const { message, payload } = next;
        if (failure && (message.type === 'done' || message.type === 'failed')) throw failure.error;
        if (message.type === 'done')
          return { result: message.result as Requests[Type]['result'], payload: Buffer.from(payload) };
        if (message.type === 'failed') throw toError(message);
        try {
          if (!failure) await this.#serve(message, payload, options);
        } catch (error) {
          failure = { error };
        }
        // A write ends by itself once it is refused, and removes its temporary files. A scan has none.
        if (failure && type !== 'write') await this.process.stop().then(() => Promise.reject(failure?.error));
        if (failure && ['get', 'save', 'transfer'].includes(message.type))
          await this.#channel.send({ type: 'refused' });
      }
      throw new PortolanError('ENGINE_UNREACHABLE', 'The process that copies files has ended.');
    });
  }

  async #serve(message: WorkerMessage, payload: Buffer, { meter, onSave }: CallOptions): Promise<void> {
    const { blobs } = this;
    if (!blobs) throw new Error('The worker belongs to no operation.');
    if (message.type === 'progress') meter?.(message.bytes);
    else if (message.type === 'put' || message.type === 'transfer') {
      const { type, ids, sizes } = message;
      const contents = splitPayload(type === 'put' ? payload : this.#readTransferred(sizes), sizes);
      for (const [index, content] of contents.entries()) await blobs.put(content, ids[index]);
      if (type === 'transfer') void this.#channel.send({ type: 'reply', sizes: [] });
    } else if (message.type === 'get') {
      const locations =
        message.acceptsLocations && this.process.canReadRepository && (await blobs.packs.locate(message.ids));
      if (locations) return void this.#channel.send({ type: 'locations', locations });
      const contents = await Promise.all(message.ids.map((id) => blobs.get(id)));
      void this.#channel.send({ type: 'reply', sizes: contents.map(({ length }) => length) }, contents);
    } else if (message.type === 'save') {
      if (!onSave) throw new Error('There is no undo to add a file to.');
      await onSave(message.path, message.entry);
      void this.#channel.send({ type: 'reply', sizes: [] });
    }
  }

  #readTransferred(sizes: readonly number[]): Buffer {
    const { transferFile } = this.process;
    if (!transferFile) throw new Error('The worker has no transfer file.');
    return transferFile.read(sizes.reduce((sum, size) => sum + size, 0));
  }
}

/** A system error keeps its code, such as ENOSPC. */
function toError({ code, message }: Extract<WorkerMessage, { type: 'failed' }>): Error {
  if (code === 'CONFLICT' || code === 'FORBIDDEN')
    return new PortolanError(code satisfies ErrorCode, message);
  return Object.assign(new Error(message), { code });
}
