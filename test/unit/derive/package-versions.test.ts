import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareVersions, splitVersion, type Ecosystem } from '../../../src/derive/package-order.js';
import { parsePackageRange } from '../../../src/derive/package-ranges.js';
import { reasonIfMissing, skipIf } from '../../support/prerequisites.js';

const orderOf = (ecosystem: Ecosystem, a: string, b: string) =>
  Math.sign(compareVersions(ecosystem, splitVersion(a), splitVersion(b))) + 0;

/** Made of few pieces, so that many pairs differ only late. */
function samplePairs(pieces: string[], numRuns: number) {
  const part = fc.array(fc.constantFrom(...pieces), { maxLength: 3 }).map((each) => `1${each.join('')}`);
  const version = fc.tuple(fc.constantFrom('', '', '', '0:', '2:', '10:'), part, part);
  return fc
    .sample(fc.tuple(version, version, fc.nat(2)), { seed: 19, numRuns })
    .map(([a, b, shared]) =>
      [a, [...a.slice(0, shared), ...b.slice(shared)]].map(
        ([epoch, upstream, revision]) => `${epoch}${upstream}-${revision}`,
      ),
    );
}

const PIECES = ['.', '.0', '.9', '.10', '01', 'a', 'Z', 'rc1', '~', '+'];

describe('beside dpkg', () => {
  skipIf(reasonIfMissing('dpkg'));

  test('200 pairs of versions have the same order', () => {
    const pairs = samplePairs(PIECES, 200);
    const script = `while read a b; do dpkg --compare-versions $a lt $b && echo -1 || { dpkg --compare-versions $a eq $b; echo $?; }; done`;
    const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('');
    const theirs = execFileSync('sh', ['-c', script], { input, encoding: 'utf8' }).trim().split('\n');
    expect(pairs.map(([a, b]) => `${a} ${b} ${orderOf('deb', a, b)}`)).toEqual(
      pairs.map(([a, b], n) => `${a} ${b} ${theirs[n]}`),
    );
  });
});

describe('beside rpm', () => {
  skipIf(reasonIfMissing('rpm'));

  test('1,000 pairs of versions have the same order', () => {
    const pairs = samplePairs([...PIECES, '^', '_'], 1000);
    const lua = `for a, b in ("${pairs.flat().join(' ')}"):gmatch("(%S+) (%S+)") do print(rpm.vercmp(a, b) .. " ") end`;
    const theirs = execFileSync('rpm', ['--eval', `%{lua: ${lua}}`], { encoding: 'utf8' })
      .trim()
      .split(/\s+/);
    expect(pairs.map(([a, b]) => `${a} ${b} ${orderOf('rpm', a, b)}`)).toEqual(
      pairs.map(([a, b], n) => `${a} ${b} ${theirs[n]}`),
    );
  });
});

test.each([
  [
    'apk',
    '1.2_alpha1-r0 1.2_pre1-r0 1.2_rc1-r0 1.2-r2 1.2-r10 1.2_git20240101-r0 1.2_p1-r0 1.2a-r0 1.2.1-r0 1.10-r0',
  ],
  ['conda', '1.2.dev1 1.2a1 1.2rc1 1.2 1.2.1 1.2.1w 1.10 1!0.1'],
] as const)('versions of %s are in order', (ecosystem, text) => {
  const versions = text.split(' ');
  expect(versions.toReversed().toSorted((a, b) => orderOf(ecosystem, a, b))).toEqual(versions);
});

test.each([
  ['3.0.20-1~deb12u1', '<3.1', true],
  ['3.10.0-1', '< 3.2', false],
  ['1:2.39.5-0+deb12u2', '>=2.39,<3', true],
  ['1:2.39.5-0+deb12u2', '2.39', true],
  ['1:1.2.13.dfsg-1', '<=1.2.13', true],
  ['5.6.1+really5.4.5-1', '5.6.0 - 5.6.1', false],
  ['1:2.39.5-0+deb12u1', '<2.39.5-0+deb12u2', true],
  ['1:2.39.5-0+deb12u1', '<<1:2.39.5-0+deb12u2', true],
  ['1:2.39.5-0+deb12u2', '<1:2.39.5-0+deb12u2', false],
  ['1:2.39.5-0+deb12u2', '<2:1.0', true],
  ['3.0.11-1~deb12u2', '<3.0.11-1', true],
  ['1.1.1k-1', '<1.1.1w', true],
  ['1.1.1w+dfsg-0+deb11u1', '1.1.1w', true],
  ['1.1.1w-1', '<1.1.1w || >=3,<3.0.7', false],
  ['1:9.2p1-2', '>=8.5p1 <9.8p1', true],
  ['1.2.3.4-1', '<1.2.3.5', true],
  ['3.1.0~git2020-1', '<3.1.0', true],
  ['5.6.1-1', '5.6.0, 5.6.1', true],
  ['5.6.2-1', '=5.6.0,5.6.1', false],
  ['1.1.1n-1', '<1.1.1W', true],
  ['3.0.7-1.1', '=3.0.7-1.1', true],
  ['3.2-1', '3.1+, <4', true],
  ['git20240101-1', '<3', null],
])('%s against %s is %s', (version, range, expected) => {
  expect(parsePackageRange(range)('deb', version)).toBe(expected);
});

test("a bound in upstream's form applies to Alpine's", () => {
  const isAffected = parsePackageRange('>=8.5p1,<9.8p1');
  expect([isAffected('apk', '8.5_p1-r0'), isAffected('apk', '9.8_p1-r0')]).toEqual([true, false]);
});

test.each([
  '3.0..3.1',
  '3.0.20.',
  '<3,1',
  '3.0.0-3.0.30',
  '<',
  'new',
  '<3 ||',
  '=>3',
  '^1.1.1w',
  '1'.repeat(300),
])('bad range %# is refused', (range) => {
  expect(() => parsePackageRange(range)).toThrow('not a version range');
});
