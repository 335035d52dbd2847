// Messages between the server and a worker. A frame is two lengths, a message in JSON, and a binary payload.
import type { Writable } from 'node:stream';

const HEADER_BYTES = 8;
/** New memory for each message would take longer than copying it. */
const REUSED_BYTES = 2 * 1024 * 1024;

export class WorkerChannel<Incoming, Outgoing> {
  readonly #input: AsyncIterator<Buffer>;
  readonly #output: Writable;
  readonly #reused = Buffer.allocUnsafeSlow(REUSED_BYTES);
  #unread: Buffer = Buffer.alloc(0);

  constructor(input: AsyncIterable<Buffer>, output: Writable) {
    this.#input = input[Symbol.asyncIterator]();
    // The other side has ended, and `receive` reports why.
    this.#output = output.on('error', () => {});
  }

  /** The payload may be changed once this resolves. */
  async send(message: Outgoing, payload: readonly Buffer[] = []): Promise<void> {
    const [header, text] = [Buffer.alloc(HEADER_BYTES), Buffer.from(JSON.stringify(message))];
    header.writeUInt32BE(text.length, 0);
    header.writeUInt32BE(
      payload.reduce((sum, piece) => sum + piece.length, 0),
      4,
    );
    const pieces = [header, text, ...payload];
    this.#output.cork();
    const written = new Promise((resolve) =>
      pieces.forEach((piece, index) =>
        this.#output.write(piece, index === pieces.length - 1 ? resolve : undefined),
      ),
    );
    this.#output.uncork();
    await written;
  }

  /** Null once the other side has closed the channel. The next call overwrites the payload. */
  async receive(): Promise<{ message: Incoming; payload: Buffer } | null> {
    const header = await this.#read(HEADER_BYTES);
    if (!header) return null;
    const textLength = header.readUInt32BE(0);
    const body = await this.#read(textLength + header.readUInt32BE(4));
    return (
      body && {
        message: JSON.parse(body.toString('utf8', 0, textLength)) as Incoming,
        payload: body.subarray(textLength),
      }
    );
  }

  async #read(length: number): Promise<Buffer | null> {
    const bytes = length <= REUSED_BYTES ? this.#reused.subarray(0, length) : Buffer.allocUnsafe(length);
    for (let filled = 0; filled < length;) {
      if (this.#unread.length === 0) {
        const next = await this.#input.next();
        if (next.done) return null;
        this.#unread = next.value;
      }
      const copied = this.#unread.copy(bytes, filled);
      this.#unread = this.#unread.subarray(copied);
      filled += copied;
    }
    return bytes;
  }
}

/** The pieces of a payload, given their sizes. */
export function splitPayload(payload: Buffer, sizes: readonly number[]): Buffer[] {
  let offset = 0;
  return sizes.map((size) => payload.subarray(offset, (offset += size)));
}
