// Inputs for parsers: random bytes, and corrupted valid samples. FUZZ_RUNS sets the number of runs and FUZZ_SEED the seed.
import fc from 'fast-check';
import { expect } from 'vitest';
import { PortolanError, type ErrorCode } from '../../src/model/errors.js';

const RUNS = Number(process.env.FUZZ_RUNS) || 300;

/** `share` is less than 1 for a property that is slow. */
export function runs(share = 1) {
  return { seed: Number(process.env.FUZZ_SEED) || 2026, numRuns: Math.ceil(RUNS * share) };
}

const TOKENS = [
  ...' \t\n\r\0/\\:@=,.-+~^*?#%$&|<>[]()"\'019avx'.split(''),
  ...'..,//,\n\n,%zz,%0a,%2F,\u2028,\u3000,é,65536,__proto__,constructor'.split(','),
  '9'.repeat(25),
].map((token) => Buffer.from(token));
const WORDS = ['00000000', '00000001', '7fffffff', '80000000', 'ffffffff'].map((hex) =>
  Buffer.from(hex, 'hex'),
);

export const noise = fc.uint8Array({ maxLength: 600, size: 'max' }).map((bytes) => Buffer.from(bytes));

const edits = fc.array(
  fc.record({
    kind: fc.constantFrom('insert', 'overwrite', 'overwrite', 'delete', 'repeat', 'cut'),
    at: fc.noBias(fc.nat()),
    span: fc.integer({ min: 1, max: 12 }),
    piece: fc.oneof(
      fc.constantFrom(...TOKENS),
      fc.constantFrom(...WORDS),
      fc.uint8Array({ minLength: 1, maxLength: 2 }),
    ),
  }),
  { minLength: 1, maxLength: 4 },
);

/** Noise, or one of the samples with a few edits. */
export function damagedBytes(...samples: Buffer[]) {
  const damaged = fc.tuple(fc.constantFrom(...samples), edits).map(([sample, all]) =>
    all.reduce((bytes: Buffer, { kind, at, span, piece }) => {
      const cut = at % (bytes.length + 1);
      const [head, tail] = [bytes.subarray(0, cut), bytes.subarray(cut)];
      const parts = {
        insert: [piece, tail],
        overwrite: [piece, tail.subarray(piece.length)],
        delete: [tail.subarray(span)],
        repeat: [...Array(span).fill(tail.subarray(0, span)), tail],
        cut: [],
      };
      return Buffer.concat([head, ...parts[kind]]);
    }, sample),
  );
  return fc.oneof({ arbitrary: damaged, weight: 6 }, { arbitrary: noise, weight: 1 });
}

export function damagedText(...samples: string[]) {
  return damagedBytes(...samples.map((sample) => Buffer.from(sample))).map(String);
}

/** The sample with a few values replaced, mostly by others of the same type, so that it passes shape validation. */
export function damagedJson(sample: unknown): fc.Arbitrary<any> {
  const pathsIn = (value: any): string[][] =>
    typeof value === 'object' && value !== null
      ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((rest) => [key, ...rest])])
      : [];
  const like = (value: unknown): fc.Arbitrary<unknown> => {
    if (typeof value === 'string') return damagedText(value);
    if (typeof value === 'number') return fc.constantFrom(0, -1, 0.5, 65_536, 2 ** 31, 1e15, 1e99);
    return fc.oneof(fc.constant(undefined), fc.jsonValue({ maxDepth: 1 }));
  };
  const changes = pathsIn(sample).map((path) =>
    fc.tuple(fc.constant(path), like(path.reduce((value: any, key) => value[key], sample))),
  );
  return fc.array(fc.oneof(...changes), { minLength: 1, maxLength: 3 }).map((all) => {
    const copy: any = structuredClone(sample);
    for (const [path, value] of all) {
      const owner = path.slice(0, -1).reduce((each, key) => each?.[key], copy);
      if (typeof owner === 'object' && owner !== null) owner[path.at(-1)!] = structuredClone(value);
    }
    return copy;
  });
}

export const chunkSizes = fc.array(
  fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 2000 })),
  {
    minLength: 1,
  },
);

export async function* inChunks(bytes: Buffer, sizes: number[]) {
  for (let [at, turn] = [0, 0]; at < bytes.length; turn++)
    yield bytes.subarray(at, (at += sizes[turn % sizes.length]));
}

/**
 * Calls `parse` on each input, and `check` on each result that is not a rejection (null). Both outcomes must occur, or a
 * parser that rejects everything would pass.
 */
export async function checkAccepted<Input, Result>(
  inputs: fc.Arbitrary<Input>,
  parse: (input: Input) => Result | null | undefined | Promise<Result | null | undefined>,
  check: (result: Result, input: Input) => unknown,
  share = 1,
) {
  const outcomes = new Set<string>();
  const property = fc.asyncProperty(inputs, async (input) => {
    const result = await parse(input);
    outcomes.add(result == null ? 'refused' : 'accepted');
    if (result != null) await check(result, input);
  });
  await fc.assert(property, runs(share));
  expect([...outcomes].toSorted()).toEqual(['accepted', 'refused']);
}

/** For a `catch`: null for the error that the caller expects, and any other fails the test. */
export function refusedAs(...codes: ErrorCode[]) {
  return (error: unknown) => {
    if (error instanceof PortolanError && codes.includes(error.code)) return null;
    throw error;
  };
}

export function unlessBadInput<T>(parse: () => T): T | null {
  try {
    return parse();
  } catch (error) {
    return refusedAs('BAD_INPUT')(error);
  }
}

/** So long that a pattern with quadratic run time would take hours, and the test would never end. */
export const flood = (piece: string) => piece.repeat(4_000_000 / piece.length);
