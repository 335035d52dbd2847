// The reading half of SFTP 3, over a bare connection. The libraries for it all bring their own SSH.
import type { Duplex } from 'node:stream';
import { PortolanError } from '../../model/errors.js';
import { EngineFailure } from '../failures.js';

export const REQUEST = {
  open: 3,
  close: 4,
  read: 5,
  lstat: 7,
  openDirectory: 11,
  readDirectory: 12,
  readLink: 19,
} as const;
const [INIT, VERSION, STATUS] = [1, 2, 101];
const [OK, END, NO_SUCH_FILE, DENIED] = [0, 1, 2, 3];
const [HAS_SIZE, HAS_OWNER, HAS_MODE, HAS_TIMES, HAS_MORE] = [1, 2, 4, 8, 0x8000_0000];
const MAX_PACKET_BYTES = 4 * 1024 * 1024;

/** A number takes 32 bits, a bigint 64, and the others are prefixed with their length. */
export type Field = number | bigint | string | Buffer;

export interface Attributes {
  readonly size: number;
  readonly mode: number;
  readonly mtime: number;
}

/** A reply, read field by field. */
class Packet {
  #offset = 0;

  constructor(readonly body: Buffer) {}

  number(): number {
    return this.#take(4).readUInt32BE();
  }

  bytes(): Buffer {
    return this.#take(this.number());
  }

  attributes(): Attributes {
    const flags = this.number();
    const pair = (flag: number): [number, number] => (flags & flag ? [this.number(), this.number()] : [0, 0]);
    const [high, low] = pair(HAS_SIZE);
    pair(HAS_OWNER);
    const mode = flags & HAS_MODE ? this.number() : 0;
    const [, mtime] = pair(HAS_TIMES);
    for (let left = flags & HAS_MORE ? 2 * this.number() : 0; left > 0; left--) this.bytes();
    return { size: high * 2 ** 32 + low, mode, mtime };
  }

  #take(length: number): Buffer {
    if (this.#offset + length > this.body.length)
      throw new EngineFailure('foreign', "The engine's answer about the container's files is not SFTP.");
    return this.body.subarray(this.#offset, (this.#offset += length));
  }
}

function encode(field: Field): Buffer {
  if (typeof field === 'object' || typeof field === 'string')
    return Buffer.concat([encode(Buffer.byteLength(field)), Buffer.from(field)]);
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64BE(BigInt(field));
  return typeof field === 'bigint' ? bytes : bytes.subarray(4);
}

export class SftpSession {
  readonly #waiting = new Map<number, (reply: [type: number, packet: Packet] | null) => void>();
  #lastId = 0;
  #unread: Buffer = Buffer.alloc(0);

  constructor(
    readonly connection: Duplex,
    readonly timeoutMs: number,
  ) {
    connection.on('data', (chunk: Buffer) => this.#receive(chunk)).on('error', () => {});
    connection.on('close', () => this.#waiting.forEach((answer) => answer(null)));
    this.#write(INIT, [3]);
  }

  /** Null if the reply has no data: a plain OK, the end of a file or directory, or no such path. */
  async request(type: number, ...fields: Field[]): Promise<Packet | null> {
    const id = ++this.#lastId;
    const timer = setTimeout(() => this.connection.destroy(), this.timeoutMs);
    const reply = await new Promise<[number, Packet] | null>((resolve) => {
      if (this.connection.destroyed) return resolve(null);
      this.#waiting.set(id, resolve);
      this.#write(type, [id, ...fields]);
    });
    clearTimeout(timer);
    this.#waiting.delete(id);
    if (!reply)
      throw new EngineFailure('failed', "The connection to the container's files broke off, or hung.");

    const [replyType, packet] = reply;
    if (replyType !== STATUS) return packet;
    const [code, message] = [packet.number(), packet.bytes().toString()];
    if (
      code === OK ||
      code === END ||
      code === NO_SUCH_FILE ||
      /not a directory|too many levels/.test(message)
    )
      return null;
    throw new PortolanError(
      code === DENIED ? 'FORBIDDEN' : 'UNSUPPORTED',
      `Its engine cannot read that: ${message}`,
    );
  }

  #write(type: number, fields: readonly Field[]): void {
    this.connection.write(encode(Buffer.concat([Buffer.of(type), ...fields.map(encode)])));
  }

  #receive(chunk: Buffer): void {
    this.#unread = this.#unread.length > 0 ? Buffer.concat([this.#unread, chunk]) : chunk;
    while (this.#unread.length >= 4) {
      const end = 4 + this.#unread.readUInt32BE(0);
      if (end < 9 || end > MAX_PACKET_BYTES) return void this.connection.destroy();
      if (this.#unread.length < end) return;
      const [type, packet] = [this.#unread.readUInt8(4), new Packet(this.#unread.subarray(5, end))];
      this.#unread = this.#unread.subarray(end);
      if (type !== VERSION) this.#waiting.get(packet.number())?.([type, packet]);
    }
  }
}
