// The manual's own text, for the tests that run its examples.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './cli.js';

export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

const FENCE = /^ *(`{3,}|~{3,})(.*)\n([^]*?)^ *\1 *$/gm;

const textOf = (page: string) => readFileSync(join(ROOT, page), 'utf8');

export const proseOf = (page: string) => textOf(page).replaceAll(FENCE, '');

/** Each command of an `sh` block, and each other block as a whole. */
export function fencedExamplesOf(page: string): string[] {
  return [...textOf(page).matchAll(FENCE)]
    .flatMap(([, , language, body]) => (language === 'sh' ? body!.split(/(?<!\\)\n/) : body!))
    .map((text) => text.trim())
    .filter((text) => text !== '' && !/^#.*$/.test(text));
}

/**
 * The one example that contains `words`: a fenced one, or else inline code. `replacements` replaces placeholders, such as a
 * host. Write `page` and `words` as plain strings, since test/unit/manual.test.ts looks for them.
 */
export function example(page: string, words: string, replacements: Record<string, string> = {}) {
  const holding = (texts: string[]) => [...new Set(texts)].filter((text) => text.includes(words));
  const fenced = holding(fencedExamplesOf(page));
  const found =
    fenced.length > 0
      ? fenced
      : holding(
          proseOf(page)
            .split('`')
            .filter((_, index) => index % 2 === 1),
        );
  if (found.length !== 1) throw new Error(`${page} has ${found.length} examples that hold "${words}".`);
  return Object.entries(replacements).reduce((text, [theirs, ours]) => {
    if (!text.includes(theirs)) throw new Error(`${page} no longer has "${theirs}" in: ${text}`);
    return text.replaceAll(theirs, () => ours);
  }, found[0]!);
}
