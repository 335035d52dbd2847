// Shows what a container's program wrote. Its colours stay; no other escape sequence reaches the terminal.
import { printable } from './terminal.js';

// oxlint-disable-next-line no-control-regex -- these are what it looks for
const COLOUR = /(\u001b\[[\d;:]{0,64}m)/;
const RESET = '\u001b[0m';
const NEEDS_CARE = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/u;

export function showsColours(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && stream.hasColors();
}

export function safeOutput(text: string, keepsColours: boolean): string {
  if (!NEEDS_CARE.test(text)) return text;
  const parts = text.replaceAll('\r\n', '\n').split(COLOUR);
  const shown = parts.map((part, index) =>
    index % 2 === 0 ? part.replaceAll(/[^\t\n]+/g, printable) : keepsColours ? part : '',
  );
  return shown.join('') + (keepsColours && parts.length > 1 ? RESET : '');
}
