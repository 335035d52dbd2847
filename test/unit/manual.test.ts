// Every example in the manual is run by some test, and every link in it leads somewhere.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';
import { example, fencedExamplesOf, PAGES, proseOf } from '../support/manual.js';

/**
 * A test runs an example by taking its text from `example(PAGE, WORDS)`, and needs no entry here. These are the others,
 * each by words that only it holds: with the file that does the same in words of its own, or with why none can.
 */
const OTHERS: [page: string, words: string, how: { runBy: string } | { whyNot: string }][] = [
  ['docs/development.md', 'lab -- install', { runBy: '.ci/run' }],
  ['docs/development.md', 'PORTOLAN_TEST_ENGINES=current', { runBy: '.ci/run' }],
];

const takenByTests = readdirSync(join(ROOT, 'test'), { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.test.ts'))
  .flatMap((file) => [
    ...readFileSync(join(ROOT, 'test', file), 'utf8').matchAll(/\bexample\(\s*'([^']+)',\s*'([^']+)'/g),
  ])
  .map(([, page, words]) => [page!, words!] as const);

test.each(PAGES)('each fenced example in %s is run by a test, or is listed in OTHERS', (page) => {
  const known = [...takenByTests, ...OTHERS]
    .filter(([where]) => where === page)
    .map(([, words]) => example(page, words));
  expect(fencedExamplesOf(page).filter((text) => !known.includes(text))).toEqual([]);
});

test('OTHERS names only pages and files that exist', () => {
  const files = OTHERS.flatMap(([page, , how]) => ('runBy' in how ? [page, how.runBy] : [page]));
  expect(files.filter((file) => !existsSync(join(ROOT, file)))).toEqual([]);
});

/** As GitHub makes them. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading!
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('each relative link in %s leads to a file, and to its heading', (page) => {
  const links = [...proseOf(page).matchAll(/\]\((?!\w+:)([^)\s]+)/g)].map(([, link]) => link!);
  const broken = links.filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test('the README links to every page', () => {
  expect(PAGES.slice(1).filter((page) => !proseOf('README.md').includes(`](${page})`))).toEqual([]);
});
