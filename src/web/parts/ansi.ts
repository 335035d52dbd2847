// Splits a program's output into coloured pieces. Every control sequence but the colours is dropped.
import Anser from 'anser';

export interface Piece {
  readonly text: string;
  /** `red, green, blue`. */
  readonly colour?: string;
  readonly isBold?: boolean;
  /** It is the text that was searched for. */
  readonly isMatch?: boolean;
}

/* oxlint-disable no-control-regex */
/** Titles and links (OSC), other strings for the terminal, CSI sequences, two-byte sequences, and single controls. */
const CONTROL =
  /\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b\[[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]|[\0-\x08\x0b-\x1f\x7f-\x9f]/g;
const COLOUR = /^\x1b\[[\d;]*m$/;
/* oxlint-enable no-control-regex */

export function piecesOf(output: string, wanted = ''): Piece[] {
  const kept = output
    // A carriage return would overwrite what came before it.
    .replaceAll(/\r(?=[^\r\n])/g, ' ')
    .replaceAll(CONTROL, (sequence) => (COLOUR.test(sequence) ? sequence : ''));
  const pieces = Anser.ansiToJson(kept, { remove_empty: true }).map(
    ({ content, fg, decorations }): Piece => ({
      text: content,
      colour: fg || undefined,
      isBold: decorations?.includes('bold'),
    }),
  );
  if (!wanted) return pieces;
  const pattern = new RegExp(`(${wanted.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&')})`, 'i');
  return pieces.flatMap((piece) =>
    piece.text
      .split(pattern)
      .flatMap((text, index) => (text ? [{ ...piece, text, isMatch: index % 2 === 1 }] : [])),
  );
}

export const plainTextOf = (output: string): string =>
  piecesOf(output)
    .map(({ text }) => text)
    .join('');
