import { expect, test } from 'vitest';
import { LogBuffer } from '../../../src/web/logs/log-buffer.js';

function bufferOf(entries: number, characters = 1000) {
  const buffer = new LogBuffer({ entries, characters });
  return {
    buffer,
    append: (texts: string, skipped = 0) =>
      buffer.append({ lines: texts.split(' ').map((text) => ({ text }) as any), skipped, problems: [] }),
    shown: () =>
      buffer
        .state()
        .entries.map((entry) => ('line' in entry ? entry.line.text : `(${entry.skipped})`))
        .join(' '),
  };
}

test('keeps the newest entries, marks where lines were skipped, and still counts those once the mark is dropped', () => {
  const { buffer, append, shown } = bufferOf(4);
  append('a b');
  append('c', 70);
  expect([shown(), buffer.state().isTrimmed]).toEqual(['a b (70) c', false]);
  append('d e f', 5);
  expect(shown()).toBe('(5) d e f');
  expect(buffer.state()).toMatchObject({ skipped: 75, isTrimmed: true });
});

test('bounds the characters too, but shows a single line that is longer than the bound', () => {
  const { append, shown } = bufferOf(100, 6);
  append('aaa bbb cc');
  expect(shown()).toBe('bbb cc');
  append('dddddddd');
  expect(shown()).toBe('dddddddd');
  append('e f');
  expect(shown()).toBe('e f');
});

test('while held it drops nothing that is being read, stays bounded, and then returns to the newest', () => {
  const { buffer, append, shown } = bufferOf(2);
  append('a b');
  buffer.setHeld(true);
  append('c d e f g h');
  append('i');
  expect([shown(), buffer.state().unread]).toEqual(['a b c d', 7]);
  buffer.setHeld(false);
  expect([shown(), buffer.state().unread]).toEqual(['h i', 0]);
});
