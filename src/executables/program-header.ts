// Reads from the start of a file what the kernel needs to run it: a script's first line, or an ELF binary's machine and loader.
import { shebangOf, SHEBANG_BYTES, type Shebang } from './shebang.js';

export interface ProgramHeader {
  readonly shebang: Shebang | null;
  /** As OCI spells it. Null for anything but an ELF binary of a known machine. */
  readonly architecture: string | null;
  /** The path of its dynamic loader. */
  readonly loader: string | null;
}

const HEAD_BYTES = 16 * 1024;
const [ELF_MAGIC, PT_INTERP, MAX_LOADER_BYTES] = [0x7f454c46, 3, 4096];
const MACHINES: Readonly<Record<number, string>> = {
  3: '386',
  21: 'ppc64le',
  22: 's390x',
  40: 'arm',
  62: 'amd64',
  183: 'arm64',
  243: 'riscv64',
  258: 'loong64',
};

interface Elf {
  readonly architecture: string | null;
  readonly loaderRange?: { readonly start: number; readonly end: number };
}

/** Takes the file's content piece by piece, since a tool such as patchelf may have moved the loader's path to the end. */
export class ProgramHeaderReader {
  #head: Buffer = Buffer.alloc(0);
  #elf: Elf | undefined;
  readonly #loader: Buffer[] = [];
  #offset = 0;

  get isDone(): boolean {
    return this.#elf !== undefined && this.#offset >= (this.#elf.loaderRange?.end ?? 0);
  }

  get isScript(): boolean {
    return this.#head.toString('latin1', 0, 2) === '#!';
  }

  update(chunk: Buffer): void {
    const forHead = chunk.subarray(0, HEAD_BYTES - this.#head.length);
    if (forHead.length > 0) this.#head = Buffer.concat([this.#head, forHead]);
    if (this.#head.length === HEAD_BYTES) this.#collectLoader(chunk.subarray(forHead.length));
  }

  finish(): ProgramHeader {
    this.#collectLoader(Buffer.alloc(0));
    return {
      shebang: shebangOf(this.#head.toString('utf8', 0, SHEBANG_BYTES)),
      architecture: this.#elf?.architecture ?? null,
      loader: Buffer.concat(this.#loader).toString().split('\0')[0] || null,
    };
  }

  #collectLoader(chunk: Buffer): void {
    const pieces = this.#elf ? [chunk] : [this.#head, chunk];
    const { start, end } = (this.#elf ??= parseElf(this.#head)).loaderRange ?? { start: 0, end: 0 };
    for (const piece of pieces) {
      const part = piece.subarray(Math.max(0, start - this.#offset), Math.max(0, end - this.#offset));
      if (part.length > 0) this.#loader.push(Buffer.from(part));
      this.#offset += piece.length;
    }
  }
}

function parseElf(head: Buffer): Elf {
  if (head.length < 64 || head.readUInt32BE() !== ELF_MAGIC) return { architecture: null };
  const [is64, isLittleEndian, view] = [
    head[4] === 2,
    head[5] === 1,
    new DataView(head.buffer, head.byteOffset, head.length),
  ];
  const half = (at: number): number => view.getUint16(at, isLittleEndian);
  const word = (at64: number, at32: number): number =>
    is64 ? Number(view.getBigUint64(at64, isLittleEndian)) : view.getUint32(at32, isLittleEndian);
  const architecture = MACHINES[half(18)] ?? null;
  const [table, rowBytes, rows] = [word(32, 28), is64 ? 56 : 32, half(is64 ? 56 : 44)];
  for (let at = table; at + rowBytes <= Math.min(head.length, table + rows * rowBytes); at += rowBytes) {
    if (view.getUint32(at, isLittleEndian) !== PT_INTERP) continue;
    const start = word(at + 8, at + 4);
    return {
      architecture,
      loaderRange: { start, end: start + Math.min(word(at + 32, at + 16), MAX_LOADER_BYTES) },
    };
  }
  return { architecture };
}

/** Reads no more than it needs. */
export async function readProgramHeader(content: AsyncIterable<Buffer>): Promise<ProgramHeader> {
  const reader = new ProgramHeaderReader();
  for await (const chunk of content) {
    reader.update(chunk);
    if (reader.isDone) break;
  }
  return reader.finish();
}
