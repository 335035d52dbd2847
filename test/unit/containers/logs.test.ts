import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatCursor, MAX_CURSOR_ENTRIES, parseCursor } from '../../../src/containers/logs/cursor.js';
import { LineAssembler, MAX_LINE_LENGTH } from '../../../src/containers/logs/line-assembler.js';
import { LineBuffer } from '../../../src/containers/logs/line-buffer.js';
import { LOG_START } from '../../../src/containers/logs/position.js';
import { lineFilterOf, readLinesAfter, readTail } from '../../../src/containers/logs/read-lines.js';
import type { LogPiece } from '../../../src/engines/control.js';
import { FramedLogParser, TerminalLogParser } from '../../../src/engines/docker/log-parsers.js';
import { LogTimes } from '../../../src/engines/log-times.js';
import { MAX_STRING_LENGTH } from '../../../src/server/query-text.js';
import { damagedBytes, runs } from '../../support/fuzz.js';
import { framed } from '../../support/simulated/frames.js';

const T0 = Date.UTC(2026, 0, 31) * 1000;
const piece = (text: string | Buffer, endsLine = true, stream = 'stdout', timeUs = T0) =>
  ({ timeUs, stream, bytes: Buffer.from(text), endsLine }) as LogPiece;
const textsOf = (lines: readonly { text: string }[]) => lines.map(({ text }) => text);

function parseInChunks(parser: FramedLogParser | TerminalLogParser, bytes: Buffer, size: number) {
  const pieces: LogPiece[] = [];
  for (let at = 0; at < bytes.length; at += size) pieces.push(...parser.push(bytes.subarray(at, at + size)));
  return [...pieces, ...parser.end()].map(({ timeUs, stream, bytes: text, endsLine }) => [
    timeUs - T0,
    stream,
    String(text),
    endsLine,
  ]);
}

test.each([
  ['2026-01-31T00:00:00Z', 0],
  ['2026-01-31T00:00:01.5Z', 1_500_000],
  ['2026-01-31T00:00:00.123456789Z', 123_456],
  ['2026-01-31T01:00:00.000001+01:00', 1],
  ['yesterday', Number.NaN],
])('the time %s is read to the microsecond', (text, offset) => {
  expect(new LogTimes().parse(text) - T0).toBe(offset);
});

const [FIRST, SECOND] = ['2026-01-31T00:00:00.000001000Z ', '2026-01-31T00:00:00.000002000Z '];
const FRAMES = Buffer.concat([framed(Buffer.from(`${FIRST}a b`)), framed(Buffer.from(`${SECOND}\n`), 2)]);

test.each([1, 7, 1000])('a log is cut into the same pieces from chunks of %i bytes', (size) => {
  expect(parseInChunks(new FramedLogParser(), FRAMES, size)).toEqual([
    [1, 'stdout', 'a b', false],
    [2, 'stderr', '', true],
  ]);
  const printed = `${FIRST}at 2999-01-01T00:00:00.000000000Z too`;
  expect(
    parseInChunks(
      new TerminalLogParser(),
      Buffer.from(`${SECOND}long${SECOND}${printed}\r\n${SECOND}last`),
      size,
    ),
  ).toEqual([
    [2, 'stdout', 'long', false],
    [2, 'stdout', `${printed}\r`, true],
    [2, 'stdout', 'last', false],
  ]);
});

test('a damaged log gives pieces or an error that says so', () => {
  const outcomeOf = (parser: FramedLogParser | TerminalLogParser, bytes: Buffer) => {
    try {
      return parseInChunks(parser, bytes, 5).every(([time]) => Number.isFinite(time));
    } catch (error) {
      return (error as Error).message.startsWith("The engine's log cannot be read");
    }
  };
  fc.assert(
    fc.property(
      damagedBytes(FRAMES, Buffer.from(`${FIRST}a\n${SECOND}b`)),
      (bytes) => outcomeOf(new FramedLogParser(), bytes) && outcomeOf(new TerminalLogParser(), bytes),
    ),
    runs(),
  );
});

test('pieces are joined into lines, also within a character, and a very long line comes whole in parts', () => {
  const euro = Buffer.from('5 €');
  const assembler = new LineAssembler(LOG_START);
  expect(
    textsOf(assembler.push([piece(euro.subarray(0, 3), false), piece(euro.subarray(3)), piece('dos\r')])),
  ).toEqual(['5 €', 'dos']);
  expect(assembler.push([piece('a', false), piece('oops', true, 'stderr'), piece('b')])).toMatchObject([
    { text: 'a', partial: true },
    { text: 'oops', stream: 'stderr' },
    { text: 'b', partial: false },
  ]);

  const long = Buffer.from('€'.repeat(MAX_LINE_LENGTH + 10_000));
  const pieces = Array.from({ length: Math.ceil(long.length / 8192) }, (_, n) =>
    piece(long.subarray(n * 8192, (n + 1) * 8192), false),
  );
  const parts = [...assembler.push(pieces), ...assembler.end()];
  expect(parts.map(({ partial }) => partial)).toEqual([true, false]);
  expect(textsOf(parts).join('') === String(long)).toBe(true);
});

/** Runs of pieces with one time, some split, and some stamped just before the piece of the other stream before them. */
const logs = fc
  .array(
    fc.record({
      gapUs: fc.constantFrom(0, 1, 40_000, 1e6),
      count: fc.constantFrom(1, 2, 150, 700),
      isSplit: fc.boolean(),
      isLate: fc.boolean(),
    }),
    { minLength: 1, maxLength: 8 },
  )
  .map((groups) => {
    let [timeUs, number] = [T0, 0];
    return groups.flatMap(({ gapUs, count, isSplit, isLate }) => {
      timeUs += gapUs;
      const lines = Array.from({ length: count }, () =>
        isSplit
          ? [piece('line ', false, 'stdout', timeUs), piece(`${++number}`, true, 'stdout', timeUs)]
          : [piece(`line ${++number}`, true, 'stdout', timeUs)],
      );
      return [...lines.flat(), ...(isLate ? [piece(`line ${++number}`, true, 'stderr', timeUs - 3)] : [])];
    });
  });

const targetOf = (log: LogPiece[], canTail: boolean): any => ({
  containerId: 'c',
  engine: {
    control: {
      canTailLog: () => canTail,
      async *readLog(_, { tail = Infinity, sinceUs = 0 }) {
        yield log.slice(-tail).filter(({ timeUs }) => timeUs >= sinceUs);
      },
    },
  },
});
const options = { follows: false, hasStopped: false, signal: new AbortController().signal };

test('the last lines, and then those after their position, are the end of the log, with none doubled or missed', async () => {
  const property = fc.asyncProperty(
    logs,
    fc.noBias(fc.nat()),
    fc.constantFrom(0, 1, 100, 250),
    fc.boolean(),
    async (log, cut, last, canTail) => {
      const before = log.slice(0, cut % (log.length + 1));
      const tail = await readTail(targetOf(before, canTail), last, lineFilterOf({}), options);
      const texts = textsOf(tail.lines);
      for await (const lines of readLinesAfter(targetOf(log, canTail), tail.position, options))
        texts.push(...textsOf(lines));

      const [had, has] = [before, log].map((pieces) => pieces.filter(({ endsLine }) => endsLine).length);
      const first = Math.max(0, had - last) + 1;
      expect(texts.join()).toBe(
        Array.from({ length: has - first + 1 }, (_, n) => `line ${first + n}`).join(),
      );
    },
  );
  await fc.assert(property, runs());
});

test('a buffer waits for its fastest reader, and counts exactly what a slow one loses', async () => {
  const buffer = new LineBuffer(LOG_START);
  const [fast, slow] = [buffer.openReader(LOG_START, () => {}), buffer.openReader(LOG_START, () => {})];
  const drain = (reader: typeof fast) => {
    let count = 0;
    for (let entry; (entry = reader.peek()); count++) reader.advance(entry.line);
    return count;
  };
  const assembler = new LineAssembler(LOG_START);
  let [read, waits] = [0, 0];
  for (let round = 0; round < 20; round++) {
    const appending = buffer.append(
      assembler.push(Array.from({ length: 500 }, () => piece('x'.repeat(1000)))),
    );
    waits += Number((await Promise.race([appending, Promise.resolve('waits')])) === 'waits');
    read += drain(fast);
    await appending;
  }
  const kept = drain(slow);
  expect([read, fast.skipped, waits, kept + slow.skipped]).toEqual([10_000, 0, 20, 10_000]);
  expect(kept).toBeLessThan(2000);
});

test('the largest cursor can be sent back, and other text is refused', () => {
  const entries = Array.from(
    { length: MAX_CURSOR_ENTRIES },
    (_, n) =>
      [
        String(n).padStart(8, '-'),
        { position: { timeUs: T0 * 2, count: 40_000 }, isActive: n % 2 === 0 },
      ] as const,
  );
  const cursor = { beganAtMs: T0 / 1000, entries: new Map(entries) };
  expect(parseCursor(formatCursor(cursor))).toEqual(cursor);
  expect(formatCursor(cursor).length).toBeLessThan(MAX_STRING_LENGTH);
  for (const text of ['', 'abc', `${formatCursor(cursor)}.x`])
    expect(() => parseCursor(text)).toThrow('not a cursor');
});
