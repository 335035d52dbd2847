import { styleText } from 'node:util';
import bytes from 'bytes';
import Table from 'cli-table3';

/** Control characters, and those that reorder text. In an untrusted name they could inject escape sequences. */
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

export type Style = 'bold' | 'dim' | 'green' | 'yellow' | 'red' | 'cyan';
export type Cell = string | null | undefined | { readonly text: string; readonly style: Style | undefined };

export const CHANGE_STYLES = { ADDED: 'green', UPDATED: 'yellow', REMOVED: 'red' } as const;

/** The text with each unprintable character escaped as in JSON. */
export function printable(text: string): string {
  return text.replaceAll(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Printable, and coloured if standard output is a terminal that supports colour. */
export function render(cell: Cell): string {
  if (typeof cell === 'string' || !cell) return printable(cell ?? '');
  const coloured = cell.style && process.stdout.isTTY && process.stdout.hasColors();
  return coloured ? styleText(cell.style, printable(cell.text)) : printable(cell.text);
}

export function print(...cells: Cell[]): void {
  process.stdout.write(`${cells.map(render).join('')}\n`);
}

/** Writes a message to standard error, so that it stays out of piped output. */
export function printStderr(message: string): void {
  process.stderr.write(`portolan: ${printable(message)}\n`);
}

const printedWarnings = new Set<string>();

export function printWarningOnce(warning: string): void {
  if (!printedWarnings.has(warning)) printStderr(`warning: ${warning}`);
  printedWarnings.add(warning);
}

export function formatBytes(count: number): string {
  return bytes.format(count, { decimalPlaces: 1, unitSeparator: ' ' }) ?? '';
}

export function printJson(value: unknown, indent = 2): void {
  const lines = JSON.stringify(value, null, indent).split('\n');
  process.stdout.write(`${lines.map(printable).join('\n')}\n`);
}

const BORDERS = ['top', 'bottom', 'left', 'right', 'mid'].flatMap((a) => [
  a,
  `${a}-mid`,
  `${a}-left`,
  `${a}-right`,
]);

export function printTable(head: readonly string[], rows: readonly (readonly Cell[])[]): void {
  const table = new Table({
    head: head.map((text) => render({ text, style: 'bold' })),
    chars: { ...Object.fromEntries(BORDERS.map((name) => [name, ''])), middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
  });
  for (const row of rows) table.push(row.map(render));
  process.stdout.write(`${table.toString().replaceAll(/ +$/gm, '')}\n`);
}
