// The merge that applies a fork, against a model that knows only paths.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isGitName, mergeTrees } from '../../../src/snapshots/trees/merge.js';
import { toBytes } from '../../../src/snapshots/trees/paths.js';
import { MemoryBlobs, readAllEntries, readFiles, writeTree, type TreeSpec } from '../../support/blobs.js';
import { runs } from '../../support/fuzz.js';

async function merge(base: TreeSpec, theirs: TreeSpec, ours: TreeSpec, merged?: TreeSpec, options = {}) {
  const blobs = new MemoryBlobs();
  const write = (spec: TreeSpec) => writeTree(blobs, spec);
  const { tree, conflicts, disarmed } = await mergeTrees(
    blobs,
    {
      base: await write(base),
      theirs: await write(theirs),
      ours: await write(ours),
      merged: merged && (await write(merged)),
    },
    options,
  );
  return {
    conflicts,
    disarmed,
    files: await readFiles(blobs, tree),
    entries: await readAllEntries(blobs, tree),
  };
}

type Files = Record<string, string>;

const isBelow = (parent: string, path: string) => path.startsWith(`${parent}/`);
const isInGit = (path: string) => /(^|\/)\.git(\/|$)/i.test(path);

/** Each edit writes or deletes a file, and removes whatever is in its way. */
function edited(files: Files, edits: [string, string | null][]): Files {
  return edits.reduce((all, [path, content]) => {
    const others = Object.entries(all).filter(
      ([each]) => each !== path && !isBelow(each, path) && !isBelow(path, each),
    );
    return Object.fromEntries(content === null ? others : [...others, [path, content]]);
  }, files);
}

test('each path is as the side that changed it has it, and a path that both changed is a conflict', async () => {
  const path = fc
    .array(fc.constantFrom('a', 'a', 'b', 'b', 'c', '.git', '.GiT'), { minLength: 1, maxLength: 3 })
    .map((names) => names.join('/'));
  const edits = (maxLength: number) =>
    fc.array(fc.tuple(path, fc.constantFrom('1', '2', '3', null)), { maxLength });
  const outcomes = new Set<boolean>();
  const property = fc.asyncProperty(edits(8), edits(3), edits(3), async (first, theirEdits, ourEdits) => {
    const base = edited({}, first);
    const [theirs, ours] = [edited(base, theirEdits), edited(base, ourEdits)];
    const paths = Object.keys({ ...base, ...theirs, ...ours });
    const brought = paths.filter((each) => !isInGit(each) && theirs[each] !== base[each]);
    const expected = paths.flatMap((each) => {
      const content = (brought.includes(each) ? theirs : ours)[each];
      return content === undefined ? [] : [[each, content]];
    });
    const collides =
      brought.some((each) => ours[each] !== base[each] && ours[each] !== theirs[each]) ||
      expected.some(([a]) => expected.some(([b]) => isBelow(a, b)));

    const { conflicts, files } = await merge(base, theirs, ours);
    outcomes.add(conflicts.length > 0);
    // A directory that one side has removed also conflicts with a change below it.
    const changedBy = (side: Files) => paths.filter((each) => side[each] !== base[each]);
    const areApart = changedBy(theirs).every(
      (a) =>
        !paths.some(
          (b) => (isInGit(b) || changedBy(ours).includes(b)) && a.split('/')[0] === b.split('/')[0],
        ),
    );
    expect(conflicts.length > 0 ? areApart : collides).toBe(false);
    expect(conflicts.length > 0 ? null : files).toEqual(
      conflicts.length > 0 ? null : Object.fromEntries(expected),
    );
  });
  await fc.assert(property, runs(3));
  expect(outcomes.size).toBe(2);
});

test('a link in place of a directory is not entered, on either side', async () => {
  const link = { dir: { type: 'symlink', target: '/etc' } };
  expect((await merge({ 'dir/a': '1' }, { 'dir/a': '1', 'dir/b': '2' }, link)).conflicts).toEqual(['dir']);
  expect((await merge({ 'dir/a': '1' }, link, { 'dir/a': '1', 'dir/b': '2' })).conflicts).toEqual(['dir']);
  expect((await merge(link, { 'dir/passwd': '2' }, link)).entries.dir).toMatchObject({ type: 'directory' });
});

test('a removed directory stays for its .git, and a new file is no hard link to one in it', async () => {
  const base = { '.git/config': '1', 'sub/.git/HEAD': '1', 'sub/file': '1' };
  const { conflicts, files } = await merge(base, { '.git/config': '1', copy: '=> .git/config' }, base);
  expect([conflicts, files]).toEqual([[], { '.git/config': '1', 'sub/.git/HEAD': '1', copy: '1' }]);
});

test('devices, set-id bits and capabilities are left behind', async () => {
  const theirs = {
    device: { type: 'block-device', device: [8, 0] },
    program: { content: '1', mode: 0o4755, xattrs: [['security.capability', 'AA==']] },
  };
  const { disarmed, entries } = await merge({}, theirs, {});
  expect(disarmed).toEqual(['device', 'program']);
  expect([entries.device, entries.program.mode, entries.program.xattrs]).toEqual([
    undefined,
    0o755,
    undefined,
  ]);
});

test('what an earlier merge brought is not taken for a change of the original', async () => {
  const [base, first] = [
    { kept: '1', undone: '1' },
    { kept: '2', undone: '2', gone: '2' },
  ];
  const second = { kept: '3', undone: '1' };
  expect(await merge(base, second, first, first)).toMatchObject({ conflicts: [], files: second });
  expect((await merge(base, second, first, first)).files).not.toHaveProperty('gone');
  expect((await merge(base, second, { ...first, kept: 'mine' }, first)).conflicts).toEqual(['kept']);
  expect((await merge(base, first, base, first)).files).toEqual(first);
});

test('what the original has since made of an earlier merge stays', async () => {
  const [base, first] = [
    { edited: '1', reverted: '1' },
    { edited: '2', reverted: '2', deleted: '2' },
  ];
  const ours = { edited: 'mine', reverted: '1' };
  const { conflicts, files } = await merge(base, { ...first, added: '3' }, ours, first, {
    onlyNewChanges: true,
  });
  expect([conflicts, files]).toEqual([[], { ...ours, added: '3' }]);
  expect(
    (await merge(base, { ...first, edited: '3' }, ours, first, { onlyNewChanges: true })).conflicts,
  ).toEqual(['edited']);
});

test('what is excluded stays, with the directories above it', async () => {
  const base = { 'app.log': '1', code: '1', 'old/a.log': '1', 'old/code': '1' };
  const ours = { ...base, 'app.log': 'mine' };
  const { conflicts, files } = await merge(
    base,
    { 'app.log': '2', code: '2', 'new.log': '2' },
    ours,
    undefined,
    { exclude: ['*.log'] },
  );
  expect([conflicts, files]).toEqual([[], { 'app.log': 'mine', code: '2', 'old/a.log': '1' }]);
});

test.each(['.GIT', '.git. ', 'GIT~1', '.g\u200cit', '.git::$INDEX_ALLOCATION'])(
  '%j counts as .git',
  (name) => {
    expect([isGitName(toBytes(name)), isGitName(toBytes(`${name.slice(0, 4)}ignore`))]).toEqual([
      true,
      false,
    ]);
  },
);
