// Prints a file's unified diff.
import { parsePath } from '../snapshots/trees/paths.js';
import type { FileChangeView } from './snapshot-diff.js';
import { print, type Style } from './terminal.js';

const LINE_STYLES: Readonly<Record<string, Style>> = { '+': 'green', '-': 'red', '@': 'cyan' };

/** A terminal gets control characters escaped. A pipe or file gets the exact content, which `patch -p1` needs. */
export function printPatch({ kind, path, patch }: FileChangeView): void {
  const start = patch?.search(/^@@ /m) ?? -1;
  if (!patch || start < 0) return;
  const hunks = patch.slice(start).replace(/\n$/, '');
  const name = path.replace(/^\//, '');
  print({ text: `--- ${kind === 'ADDED' ? '/dev/null' : quote(`a/${name}`)}`, style: 'bold' });
  print({ text: `+++ ${kind === 'REMOVED' ? '/dev/null' : quote(`b/${name}`)}`, style: 'bold' });
  if (!process.stdout.isTTY) return void process.stdout.write(`${hunks}\n`);
  for (const line of hunks.split('\n'))
    print({ text: line.replaceAll('\t', '    '), style: LINE_STYLES[line.charAt(0)] });
}

/** As git quotes a name, and `patch` reads it: in double quotes, with unusual bytes in octal. */
function quote(path: string): string {
  const bytes = parsePath(path);
  const escaped = bytes.replaceAll(
    /[^ -~]|["\\]/g,
    (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return escaped === bytes && !bytes.includes(' ') ? bytes : `"${escaped}"`;
}
