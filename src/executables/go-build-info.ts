// The build information that Go's linker writes into a binary, from Go 1.18 on.

const MAGIC = Buffer.from('\xff Go buildinf:', 'latin1');
const HEADER_BYTES = 32;
const ALIGNMENT = 16;
const HAS_INLINE_STRINGS = 2;
/** Holds the toolchain's version and the main module's lines, which come first. */
const RECORD_BYTES = 1024;

/** Scans a binary in chunks. */
export class GoBuildInfo {
  readonly #versions = new Set<string | null>();
  #tail: Buffer = Buffer.alloc(0);
  #tailOffset = 0;

  update(chunk: Buffer): void {
    const window = Buffer.concat([this.#tail, chunk]);
    const end = Math.max(0, window.length - RECORD_BYTES);
    this.#scan(window, end);
    this.#tail = window.subarray(end);
    this.#tailOffset += end;
  }

  /** The main module's version. Two records mean that one binary embeds another, and neither can be trusted. */
  finish(): string | null {
    this.#scan(this.#tail, this.#tail.length);
    return this.#versions.size === 1 ? ([...this.#versions][0] ?? null) : null;
  }

  #scan(window: Buffer, end: number): void {
    for (let at = window.indexOf(MAGIC); at >= 0 && at < end; at = window.indexOf(MAGIC, at + 1)) {
      if (this.#versions.size > 1) return;
      const isInline = (window[at + MAGIC.length + 1] ?? 0) & HAS_INLINE_STRINGS;
      if (!isInline || (this.#tailOffset + at) % ALIGNMENT !== 0) continue;
      const start = at + HEADER_BYTES + 1;
      const toolchain = /^go(\d[\w.+-]{0,63})/.exec(
        window.toString('latin1', start, start + (window[start - 1] ?? 0)),
      )?.[1];
      if (toolchain)
        this.#versions.add(versionIn(window.toString('latin1', start, at + RECORD_BYTES), toolchain));
    }
  }
}

function versionIn(record: string, toolchain: string): string | null {
  // Only for Go's own commands is the compiler's version the program's.
  if (/path\tcmd\/\w+\n/.test(record)) return toolchain;
  // A build from a checkout says `(devel)`, or has a version made up from a commit.
  return /\nmod\t\S+\tv(\d+\.\d+\.\d+(?:-[a-z]+[.\d]{0,4})?)(?:\+incompatible)?\t/.exec(record)?.[1] ?? null;
}
