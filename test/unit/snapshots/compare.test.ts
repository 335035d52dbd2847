import { applyPatch } from 'diff';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { listChanges } from '../../../src/snapshots/trees/compare.js';
import { graft } from '../../../src/snapshots/trees/graft.js';
import { MAX_PATCH_BYTES, readPatch } from '../../../src/snapshots/trees/patch.js';
import { toBytes } from '../../../src/snapshots/trees/paths.js';
import { createMatcher, parsePatterns } from '../../../src/snapshots/trees/patterns.js';
import {
  ATTRIBUTES,
  MemoryBlobs,
  readAllEntries,
  readFiles,
  writeDeepTree,
  writeFileEntry,
  writeTree,
  type TreeSpec,
} from '../../support/blobs.js';
import { damagedText, runs } from '../../support/fuzz.js';

describe('patterns', () => {
  test('blanks and a trailing CR are dropped', () => {
    expect(parsePatterns(['a\r', '', ' \r', '**/b/**/*.c/**'], 'exclude')).toEqual(['a', '**/b/**/*.c/**']);
    expect(createMatcher(parsePatterns(null, 'exclude'))).toBeNull();
  });

  test.each([
    ['too many', 'LIMIT_EXCEEDED', Array(201).fill('a')],
    ['too many with two double stars', 'LIMIT_EXCEEDED', Array(21).fill('**/a/**/b')],
    ['too long', 'BAD_INPUT', ['a'.repeat(501)]],
    ['several lines', 'BAD_INPUT', ['a\nb']],
    ['too many stars', 'BAD_INPUT', ['*a'.repeat(11)]],
    ['too many double stars', 'BAD_INPUT', ['a/**/a/**/a/**\\/b']],
  ])('%s are refused', (_, code, patterns) => {
    expect(() => parsePatterns(patterns, 'exclude')).toThrow(
      expect.objectContaining({ extensions: { code, field: 'exclude' } }),
    );
  });

  test('they match as in .gitignore', () => {
    const matches = createMatcher(['*.log', '!keep.log', 'build/', '/top', 'é', '...'])!;
    const matching = ['a/b.log', '\xfe\n.log', 'a/build/b', 'top', toBytes('é'), '...'];
    const others = ['', 'a.LOG', 'a/keep.log', 'build', 'a/top', '\xe9', '__proto__', ' ', '\\'];
    expect([...matching, ...others].filter((path) => matches(path, false))).toEqual(matching);
    expect(matches('build', true)).toBe(true);
    const deep = 'd/'.repeat(100_000);
    expect([`${deep}a.log`, `top/${deep}a`, `${deep}top`].map((path) => matches(path, false))).toEqual([
      true,
      true,
      false,
    ]);
  });

  test('any accepted pattern can be matched against any name', () => {
    const pattern = damagedText('a/**/[b-d]*.e?', '![[:alpha:]\\]]/\\*', '[z-a](\\\\').filter(
      (each) => !/\n|\*\*\/.*\*\*\//s.test(each) && each.length < 30,
    );
    const property = fc.property(pattern, damagedText('a/b.ef'), (each, path) => {
      expect(createMatcher([each])!(toBytes(path), false)).toBeTypeOf('boolean');
    });
    fc.assert(property, runs(3));
  });
});

describe('listChanges', () => {
  async function changesOf(before: TreeSpec, after: TreeSpec, options = {}) {
    const blobs = new MemoryBlobs();
    const changes = await listChanges(
      blobs,
      await writeTree(blobs, before),
      await writeTree(blobs, after),
      options,
    );
    return changes.map(({ kind, path }) => `${kind} ${path}`);
  }

  test('lists everything that differs, depth first', async () => {
    const before = { 'a/b/c': '', 'a-b': 'old', 'kind/child': '', 'n\xfe': '', time: '', xattr: '' };
    const after = {
      '': { type: 'directory', uid: 1 },
      'a-b': 'new',
      kind: '',
      'n\xff/a': '',
      time: { content: '', mtime: [5, 0] },
      xattr: { content: '', xattrs: [['user.a', '']] },
    };
    expect(await changesOf(before, after)).toEqual([
      'updated ',
      'removed a',
      'removed a/b',
      'removed a/b/c',
      'updated a-b',
      'updated kind',
      'removed kind/child',
      'removed n\xfe',
      'added n\xff',
      'added n\xff/a',
      'updated xattr',
    ]);
  });

  test('sockets are absent, and mounts are skipped', async () => {
    const [socket, mount] = [{ type: 'socket' }, { type: 'mount' }];
    expect(
      await changesOf(
        { a: socket, b: '', 'c/d': '', e: mount },
        { b: socket, c: mount, 'e/f': '', g: mount },
      ),
    ).toEqual(['removed b']);
  });

  test('include finds matches at any depth, and exclude overrides it', async () => {
    const after = { 'a/b.js': '', 'a/c.txt': '', 'modules/d.js': '', 'src/e': '' };
    expect(await changesOf({}, after, { include: ['*.js', 'src/'], exclude: ['modules/'] })).toEqual([
      'added a/b.js',
      'added src',
      'added src/e',
    ]);
  });

  test('a root may be absent, and an equal subtree is not read', async () => {
    const blobs = new MemoryBlobs();
    const [before, after] = [
      await writeTree(blobs, { 'same/a': '' }),
      await writeTree(blobs, { 'same/a': '', b: '' }),
    ];
    expect(await listChanges(blobs, before, after)).toEqual([
      { kind: 'added', path: 'b', after: await writeFileEntry(blobs, '') },
    ]);
    expect(blobs.reads).toEqual([before.listing, after.listing]);
    expect((await listChanges(blobs, undefined, before)).map(({ path }) => path)).toEqual([
      '',
      'same',
      'same/a',
    ]);
  });
});

test('a very deep tree is compared and grafted, while the event loop runs', async () => {
  const blobs = new MemoryBlobs();
  const [before, after] = [
    await writeDeepTree(blobs, 12_000, 'old'),
    await writeDeepTree(blobs, 12_000, 'new'),
  ];
  let hasLoopRun = false;
  setImmediate(() => (hasLoopRun = true));
  const changes = await listChanges(blobs, before, after, { include: ['file'] });
  expect(hasLoopRun).toBe(true);
  const path = `${'d/'.repeat(12_000)}file`;
  expect(changes).toMatchObject([{ kind: 'updated', path }]);
  expect(await graft(blobs, before, after, [path])).toEqual(after);
});

describe('graft', () => {
  async function grafted(onto: TreeSpec, from: TreeSpec, paths: string[]) {
    const blobs = new MemoryBlobs();
    const root = await graft(blobs, await writeTree(blobs, onto), await writeTree(blobs, from), paths);
    return { files: await readFiles(blobs, root), entries: await readAllEntries(blobs, root) };
  }

  test('replaces, adds and removes the paths, and nothing else', async () => {
    const onto = { 'a/x': 'new', 'a/y': 'new', 'a/z': 'new', 'b/x': 'new', 'c/x': 'new', file: 'new' };
    const from = {
      'a/x': 'old',
      'a/y': 'old',
      'b/y': 'old',
      c: 'old',
      'file/other': 'old',
      'd/other': 'old',
    };
    const { files, entries } = await grafted(onto, from, [
      'a/x',
      'a/z',
      'b/y',
      'b',
      'c/x',
      'file/absent',
      'd/absent',
    ]);
    expect(files).toEqual({ 'a/x': 'old', 'a/y': 'new', 'b/y': 'old', file: 'new' });
    expect(entries).not.toHaveProperty('d');
    expect((await grafted(onto, from, [''])).files).toEqual(from);
  });

  test('a parent takes its attributes from the source only if it has to be created', async () => {
    const parent = { type: 'directory', mode: 0o700 };
    const from = { a: parent, 'a/x': '', b: parent, 'b/x': '', 'b/y': '', c: parent, 'c/x': '' };
    const { files, entries } = await grafted({ 'a/y': '', b: { type: 'symlink', target: 'a' } }, from, [
      'a/x',
      'b/x',
      'c/x',
    ]);
    expect(entries).toMatchObject({ a: ATTRIBUTES, b: parent, c: parent });
    expect(Object.keys(files)).toEqual(['a/x', 'a/y', 'b/x', 'c/x']);
  });

  test('a mount on either side leaves its path alone', async () => {
    const { files, entries } = await grafted(
      { a: { type: 'mount' }, 'b/x': 'new' },
      { 'a/x': 'old', b: { type: 'mount' } },
      ['a/x', 'b/x'],
    );
    expect([files, entries.a.type]).toEqual([{ 'b/x': 'new' }, 'mount']);
  });

  test.each([
    [['a'], { a: 'old', b: 'new', c: 'new => b' }],
    [['b', 'c'], { a: 'new', b: 'old', c: 'old => b' }],
    [['a', 'c'], { a: 'old', b: 'new', c: 'old => a' }],
  ])('hard links are regrouped for %j', async (paths, expected) => {
    const linked = (content: string) => ({ a: content, b: '=> a', c: '=> a' });
    expect((await grafted(linked('new'), linked('old'), paths)).files).toEqual(expected);
  });

  test('a name that comes back is linked to its unchanged file', async () => {
    expect((await grafted({ a: 'x' }, { a: 'x', b: '=> a' }, ['b'])).files).toEqual({ a: 'x', b: 'x => a' });
  });
});

describe('readPatch', () => {
  const blobs = new MemoryBlobs();
  const fileOf = async (content?: string | Buffer) =>
    content === undefined ? undefined : writeFileEntry(blobs, content);
  const patchOf = async (before?: string | Buffer, after?: string | Buffer) =>
    readPatch(blobs, '/etc/a', await fileOf(before), await fileOf(after));

  test('gives a unified diff', async () => {
    expect(await patchOf('a\nb\n', 'a\né')).toBe(
      '--- a/etc/a\n+++ b/etc/a\n@@ -1,2 +1,2 @@\n a\n-b\n+é\n\\ No newline at end of file\n',
    );
    expect(await patchOf(undefined, 'a\n')).toBe('--- /dev/null\n+++ b/etc/a\n@@ -0,0 +1,1 @@\n+a\n');
    expect(await patchOf('a\n', undefined)).toBe('--- a/etc/a\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-a\n');
  });

  test('is null for binary content, and without reading for what is equal, too large or no file', async () => {
    expect([
      await patchOf('a', 'a\0'),
      await patchOf(Buffer.of(0xfe), 'a'),
      await patchOf(undefined, ''),
    ]).toEqual([null, null, null]);
    blobs.reads = [];
    expect([await patchOf('a', 'a'), await patchOf('a', 'a'.repeat(MAX_PATCH_BYTES + 1))]).toEqual([
      null,
      null,
    ]);
    expect(await readPatch(blobs, 'a', { type: 'fifo', ...ATTRIBUTES }, await fileOf('a'))).toBeNull();
    expect(blobs.reads).toEqual([]);
    expect(await patchOf('a', 'a'.repeat(MAX_PATCH_BYTES))).not.toBeNull();
  });

  test('replaces the whole file if the shortest diff is too much work', async () => {
    const lines = (prefix: string) => Array.from({ length: 2000 }, (_, at) => `${prefix}${at}`).join('\n');
    const [before, after] = [`same\n${lines('a')}`, `same\n${lines('b')}\n`];
    const patch = (await patchOf(before, after))!;
    expect(patch).toContain('@@ -1,2001 +1,2001 @@\n-same\n');
    expect(applyPatch(before, patch)).toBe(after);
    expect(applyPatch('', (await patchOf(undefined, after))!)).toBe(after);
  });
});
