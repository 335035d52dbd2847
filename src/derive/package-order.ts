// Orders versions as each package manager does.

export type Ecosystem = 'deb' | 'apk' | 'rpm' | 'conda';

export interface VersionParts {
  readonly epoch: string | undefined;
  readonly upstream: string;
  readonly revision: string | undefined;
}

/** `epoch:upstream-revision`, in all ecosystems. conda writes its epoch with `!`. */
export function splitVersion(version: string): VersionParts {
  const [prefix = '', epoch] = /^(\d+)[:!]/.exec(version) ?? [];
  const rest = version.slice(prefix.length);
  const hyphen = rest.lastIndexOf('-');
  return hyphen < 0
    ? { epoch, upstream: rest, revision: undefined }
    : { epoch, upstream: rest.slice(0, hyphen), revision: rest.slice(hyphen + 1) };
}

/** Negative where `a` is older. */
export function compareVersions(ecosystem: Ecosystem, a: VersionParts, b: VersionParts): number {
  const compare = COMPARISONS[ecosystem];
  return (
    compareNumbers(a.epoch ?? '', b.epoch ?? '') ||
    compare(a.upstream, b.upstream) ||
    compare(a.revision ?? '', b.revision ?? '')
  );
}

/** Digits of any length. */
function compareNumbers(a: string, b: string): number {
  const [x, y] = [a.replace(/^0+/, ''), b.replace(/^0+/, '')];
  return x.length - y.length || compareText(x, y);
}

const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** Debian Policy 5.6.12: text and numbers in turn. In text a tilde comes first, then the end, letters, and the rest. */
function compareAsDpkg(a: string, b: string): number {
  const weightOf = (character = ''): number => {
    if (character === '' || character === '~') return -character.length;
    return character.charCodeAt(0) + (/[a-z]/i.test(character) ? 0 : 256);
  };
  const [left, right] = [[...a.matchAll(/(\D*)(\d*)/g)], [...b.matchAll(/(\D*)(\d*)/g)]];
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const [[, textA = '', numberA = ''] = [], [, textB = '', numberB = ''] = []] = [
      left[index],
      right[index],
    ];
    for (let at = 0; at < Math.max(textA.length, textB.length); at++)
      if (textA[at] !== textB[at]) return weightOf(textA[at]) - weightOf(textB[at]);
    const order = compareNumbers(numberA, numberB);
    if (order !== 0) return order;
  }
  return 0;
}

/** Runs of digits or letters. A tilde comes first, then the end, a caret, letters, and numbers. */
function compareAsRpm(a: string, b: string): number {
  const RANKS = [/~/, /^$/, /\^/, /[a-z]/i, /\d/];
  const rankOf = (segment: string): number => RANKS.findIndex((form) => form.test(segment));
  const [left = [], right = []] = [a, b].map((text) => text.match(/\d+|[a-z]+|[~^]/gi) ?? []);
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const [x = '', y = ''] = [left[index], right[index]];
    const order = rankOf(x) - rankOf(y) || (/\d/.test(x) ? compareNumbers : compareText)(x, y);
    if (order !== 0) return order;
  }
  return 0;
}

const APK_LATER_SUFFIXES = ['cvs', 'svn', 'git', 'hg', 'p'];

/** In dpkg's order, capitals come after the end and before a version's own letter, as apk's later suffixes do. */
const apkAsDpkg = (text: string): string =>
  text
    // Upstream writes 9.8p1 for Alpine's 9.8_p1.
    .replaceAll(/(?<=\d)p(?=\d)/g, '_p')
    .replaceAll(/_(?=alpha|beta|pre|rc)/g, '~')
    .replaceAll(/_(cvs|svn|git|hg|p)/g, (_, suffix: string) =>
      'ABCDE'.charAt(APK_LATER_SUFFIXES.indexOf(suffix)),
    );

const condaAsRpm = (text: string): string =>
  text
    .toLowerCase()
    .replaceAll(/[._]?dev/g, '~~')
    .replaceAll(/(?<=\d)\.?(?=(a|b|rc|alpha|beta)\d)/g, '~');

const COMPARISONS: Readonly<Record<Ecosystem, (a: string, b: string) => number>> = {
  deb: compareAsDpkg,
  rpm: compareAsRpm,
  apk: (a, b) => compareAsDpkg(apkAsDpkg(a), apkAsDpkg(b)),
  conda: (a, b) => compareAsRpm(condaAsRpm(a), condaAsRpm(b)),
};
