import fc from 'fast-check';
import { expect, test } from 'vitest';
import { piecesOf, plainTextOf } from '../../../src/web/parts/ansi.js';

test('shows colours and bold, and marks the text that was searched for in any letter case', () => {
  expect(piecesOf('a \x1b[1;31mE(1) e(1)\x1b[0m \x1b[38;2;1;2;3mb', 'e(1)')).toMatchObject([
    { text: 'a ', colour: undefined },
    { text: 'E(1)', colour: '187, 0, 0', isBold: true, isMatch: true },
    { text: ' ', isMatch: false },
    { text: 'e(1)', isMatch: true },
    { text: ' ', colour: undefined, isBold: false },
    { text: 'b', colour: '1, 2, 3' },
  ]);
});

test.each([
  ['a\x1b[2J\x1b[1;1H\x1b[?25lb', 'ab'],
  ['\x1b]0;title\x07a', 'a'],
  ['\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\', 'link'],
  ['\x1b]0;never ended', '0;never ended'],
  ['\x1b[8mnot hidden', 'not hidden'],
  ['10%\r20%\r', '10% 20%'],
  ['no\b\b\x07\x1bc\x1b(B\tyes\r\nnext', 'no\tyes\nnext'],
  ['<b>é 日本</b> &amp;', '<b>é 日本</b> &amp;'],
])('%j reads %j', (output, text) => {
  expect(plainTextOf(output)).toBe(text);
});

test('no control character is left, whatever the output', () => {
  const parts = fc.constantFrom(
    '\x1b',
    '[',
    ']',
    '31',
    ';',
    'm',
    'K',
    '\x07',
    '\r',
    '\\',
    '\x9b',
    'a',
    '38;5',
  );
  const property = fc.property(fc.array(parts, { maxLength: 30 }), (output) => {
    expect(plainTextOf(output.join(''))).not.toMatch(/\p{Cc}/u);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});
