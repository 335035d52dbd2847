import { plainTextOf } from '../parts/ansi.js';
import { counted } from '../parts/words.js';
import type { Entry } from './log-buffer.js';

/** A line for each entry, without the control sequences that a terminal would act on. */
function logFileOf(entries: readonly Entry[]): string {
  const lineOf = (entry: Entry): string => {
    if ('skipped' in entry) return `(${counted(entry.skipped, 'line')} skipped)\n`;
    const { at, containerName, text } = entry.line;
    return `${at ? `${at} ` : ''}${containerName} | ${plainTextOf(text)}\n`;
  };
  return entries.map(lineOf).join('');
}

/** Only the visible lines are in the page, so the rest cannot be selected and copied. */
export function saveLog(name: string, entries: readonly Entry[]): void {
  const href = URL.createObjectURL(new Blob([logFileOf(entries)], { type: 'text/plain' }));
  Object.assign(document.createElement('a'), { href, download: `${name}.log` }).click();
  URL.revokeObjectURL(href);
}
