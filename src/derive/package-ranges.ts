// Matches packages' versions against ranges, which may also have an epoch, a revision or letters.
import { badInput } from '../model/errors.js';
import { compareVersions, splitVersion, type Ecosystem } from './package-order.js';
import { isRange, satisfies, upstreamOf } from './versions.js';

/** Null where the version cannot be compared with the range. */
export type RangeTest = (ecosystem: Ecosystem, version: string) => boolean | null;

const MAX_RANGE_LENGTH = 256;
/** The forms of `whereCanRun`, which have up to three numbers. Its comparison would ignore what else a bound has. */
const PLAIN_TERM = /^[<>=^~]*(v|go)?(\d+|[x*])(\.(\d+|[x*])){0,2}\+?$/i;
const PLAIN_SPAN = /^[\d.]+ - [\d.]+$/;
const EXACT_TERM = /^(<[<=]?|>[>=]?|={0,2})v?(\d[\w.+~^:!-]*)$/i;

/** `3.0.0-3.0.30` is more likely a span than a version with a revision, which can be written with `=`. */
const MISTYPED = /\.\.|\.$|^\d+(\.\d+)+-\d+(\.\d+)+$/;

export function parsePackageRange(range: string): RangeTest {
  const invalid = badInput(
    'version',
    `${JSON.stringify(range.slice(0, MAX_RANGE_LENGTH))} is not a version range. Write it like <3.1, >=3.0,<3.0.7, 3.0.0 - 3.0.6, =3.0.7-1.1, <1.1.1w or <1:2.39.5-0+deb12u2.`,
  );
  if (range.length > MAX_RANGE_LENGTH) throw invalid;
  const alternatives = range.split('||').flatMap((alternative) => {
    const text = alternative.trim().replaceAll(/([<>=])\s+/g, '$1');
    const terms = PLAIN_SPAN.test(text) ? [text] : text.split(/[\s,]+/);
    const tests = terms.map((term) => {
      const test = !MISTYPED.test(term) && parseTerm(term);
      if (!test) throw invalid;
      return test;
    });
    // No version is both 5.6.0 and 5.6.1, so such a list means either. `<3,1` is a mistyped `<3.1`.
    const exactCount = terms.filter((term) => !/^[<>^~]/.test(term) && !term.endsWith('+')).length;
    if (exactCount > 0 && exactCount < terms.length) throw invalid;
    return exactCount > 0 ? tests.map((test) => [test]) : [tests];
  });
  return (ecosystem, version) => {
    const results = alternatives.map((terms) => {
      const all = terms.map((test) => test(ecosystem, version));
      return all.includes(false) ? false : all.includes(null) ? null : true;
    });
    return results.includes(true) || (results.includes(null) ? null : false);
  };
}

function parseTerm(term: string): RangeTest | undefined {
  const plain = term.replace(/^([<>])\1/, '$1');
  if (PLAIN_TERM.test(plain) || PLAIN_SPAN.test(plain)) {
    if (!isRange(plain)) return undefined;
    return (_, version) => {
      const upstream = upstreamOf(version.replace(/^\d+!/, ''));
      // After a tilde, anything is a prerelease.
      return upstream === null ? null : satisfies(upstream.replace(/~.*/, '~pre'), plain);
    };
  }
  const [, operator = '', text] = EXACT_TERM.exec(term) ?? [];
  if (text === undefined) return undefined;
  const isUpstreamOnly = upstreamOf(text) === text;
  return (ecosystem, version) => {
    const bound = splitVersion(/[A-Z]/.test(version) ? text : text.toLowerCase());
    const { epoch, upstream, revision } = splitVersion(version);
    // What the bound leaves out is not compared. Otherwise an epoch would make every old version look new.
    const installed = {
      epoch: bound.epoch && epoch,
      upstream: (isUpstreamOnly && upstreamOf(version)) || upstream,
      revision: bound.revision && revision,
    };
    const order = compareVersions(ecosystem, installed, bound);
    if (order === 0) return operator === '' || operator.includes('=');
    return operator.startsWith(order < 0 ? '<' : '>');
  };
}
