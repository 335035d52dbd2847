import { StringDecoder } from 'node:string_decoder';
import type { LogPiece, OutputStream } from '../../engines/control.js';
import { isAfter, type LogPosition } from './position.js';

/** A longer line is delivered in parts. */
export const MAX_LINE_LENGTH = 256 * 1024;

/** Its position is that of its last piece. */
export interface Line extends LogPosition {
  /** The time of its last piece, or 0 where the engine keeps none. */
  readonly atUs: number;
  readonly stream: OutputStream;
  readonly text: string;
  /** The line goes on in the next one of the same stream. */
  readonly partial: boolean;
}

/** About what a line takes in memory. */
export function sizeOf({ text }: Line): number {
  return text.length + 100;
}

/** Gives the pieces of one read their positions, drops those up to `after`, and joins the others into lines. */
export class LineAssembler {
  readonly #decoders = { stdout: new StringDecoder('utf8'), stderr: new StringDecoder('utf8') };
  readonly #position = { timeUs: 0, count: 0 };
  /** The start of a line whose end has not come. */
  #open: Line | null = null;
  #isPastStart = false;

  constructor(readonly after: LogPosition) {}

  push(pieces: readonly LogPiece[]): Line[] {
    const [lines, position]: [Line[], { timeUs: number; count: number }] = [[], this.#position];
    for (const { timeUs, stream, bytes, endsLine } of pieces) {
      position.count = timeUs > position.timeUs ? 1 : position.count + 1;
      position.timeUs = Math.max(timeUs, position.timeUs);
      const decoder = this.#decoders[stream];
      if (!(this.#isPastStart ||= isAfter(position, this.after))) {
        // The next piece may start within a character.
        if (endsLine) decoder.end();
        else decoder.write(bytes);
        continue;
      }
      // Lines stay in the order of their pieces, so that a position divides both alike.
      if (this.#open && this.#open.stream !== stream) lines.push(...this.#close(true));
      const text = (this.#open?.text ?? '') + (endsLine ? decoder.end(bytes) : decoder.write(bytes));
      const line = {
        timeUs: position.timeUs,
        count: position.count,
        atUs: timeUs,
        stream,
        text: endsLine && text.endsWith('\r') ? text.slice(0, -1) : text,
        partial: !endsLine,
      };
      this.#open = endsLine || text.length >= MAX_LINE_LENGTH ? null : line;
      if (!this.#open) lines.push(line);
    }
    return lines;
  }

  /** For a container that has stopped: its last line needs no line end. */
  end(): Line[] {
    return this.#close(false);
  }

  #close(partial: boolean): Line[] {
    const open = this.#open;
    this.#open = null;
    return open ? [{ ...open, partial }] : [];
  }
}
