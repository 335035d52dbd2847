import { mkdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { streamArchive } from '../../../src/snapshots/trees/archives.js';
import { differences, listArchive, listCopy, listTree } from '../../../src/snapshots/trees/listing.js';
import { restoreTree } from '../../../src/snapshots/trees/restore-tree.js';
import { saveTree, TreeCopy } from '../../../src/snapshots/trees/tree-copy.js';
import { shellIn, describeTree } from '../../support/sandboxes.js';
import { temporaryDirectory, temporaryTree } from '../../support/temporary.js';

async function saveCopy(root: string) {
  const into = temporaryDirectory();
  await saveTree(root, into, () => {});
  return TreeCopy.open(into);
}

const restore = (copy: TreeCopy, root: string) => restoreTree(copy, root, () => {});

const path = fc
  .array(fc.constantFrom('a', '.b', 'c d'), { minLength: 1, maxLength: 3 })
  .map((names) => `'${names.join('/')}'`);
const command = fc
  .tuple(fc.nat(9), path, path)
  .map(
    ([kind, one, other]) =>
      [
        `mkdir -p ${one}`,
        `echo ${other} > ${one}`,
        `echo ${other} >> ${one}`,
        `ln -f ${other} ${one}`,
        `rm -rf ${one}; ln -s nowhere ${one}`,
        `rm -rf ${one}`,
        `mv ${one} ${other}`,
        `chmod 2750 ${one}`,
        `chown -h 1234:5678 ${one}`,
        `cp -p ${one} copy; mv copy ${one}`,
      ][kind],
  );
const script = fc
  .array(command, { minLength: 5, maxLength: 25 })
  .map((all) => all.map((each) => `(${each}) 2>/dev/null || true`).join('\n'));

test('a restore undoes any change to a tree, and the diff is empty exactly when the tree is unchanged', async () => {
  const property = fc.asyncProperty(script, script, async (build, modify) => {
    const root = temporaryDirectory();
    shellIn(root, build);
    const state = () => describeTree(root) + shellIn(root, "find . -exec stat -c '%n %Y' {} + | sort");
    const [before, copy] = [state(), await saveCopy(root)];
    expect(await listArchive(streamArchive(copy))).toEqual(await listCopy(copy));

    const content = () => describeTree(root).replaceAll(/ \d+ (?=\w{32})/g, ' ');
    const untouched = content();
    shellIn(root, modify);
    expect(differences(await listCopy(copy), await listTree(root)).length === 0).toBe(
      content() === untouched,
    );
    await restore(copy, root);
    expect(state()).toBe(before);
  });
  await fc.assert(property, { seed: 2026, numRuns: 40 });
});

test('restores large files, FIFOs, non-UTF-8 names, and a file edited without changing its size or mtime', async () => {
  const root = temporaryDirectory();
  shellIn(
    root,
    `head -c 3000000 /dev/urandom > large; mkfifo -m 640 pipe; echo x > "$(printf 'caf\\351')"; echo old > sly; touch -d 1960-01-01 ancient`,
  );
  const [before, copy] = [describeTree(root), await saveCopy(root)];
  shellIn(
    root,
    'printf X | dd of=large bs=1 seek=2999999 conv=notrunc 2>&1; rm pipe caf* ancient; cp -p sly ref; echo new > sly; touch -r ref sly',
  );
  await restore(copy, root);
  expect(describeTree(root)).toBe(before);
  expect(statSync(`${root}/ancient`).mtime.getFullYear()).toBeLessThan(1961);
});

test('unchanged files and all directories keep their inodes', async () => {
  const root = temporaryTree({ 'src/same': 'same', 'src/edited': 'old' });
  const inodes = () => ['', 'src', 'src/same'].map((name) => statSync(`${root}/${name}`).ino);
  const [before, copy] = [inodes(), await saveCopy(root)];
  shellIn(root, 'echo new > src/edited; chmod 500 src');
  await restore(copy, root);
  expect([inodes(), readFileSync(`${root}/src/edited`, 'utf8')]).toEqual([before, 'old']);
});

test('symbolic and hard links never cause a read, write or delete outside the tree', async () => {
  const [root, outside] = [
    temporaryTree({ 'dir/file': 'mine', file: 'mine', shared: 'mine' }),
    temporaryTree({ file: 'SECRET', other: 'SECRET' }),
  ];
  shellIn(root, `ln -s ${outside} peek; ln -s ${outside}/file peek-file`);
  const [before, untouched, copy] = [describeTree(root), describeTree(outside), await saveCopy(root)];
  expect(readFileSync(`${copy.directory}/pack`, 'utf8')).not.toContain('SECRET');

  shellIn(
    root,
    `rm -r dir file shared; ln -s ${outside} dir; ln -s ${outside}/file file; ln ${outside}/other shared; mkdir new; ln -s ${outside} new/out`,
  );
  await restore(copy, root);
  expect([describeTree(root), describeTree(outside)]).toEqual([before, untouched]);

  mkdirSync(`${outside}/dir`);
  await expect(async () => restore(copy, `${root}/peek/dir`)).rejects.toThrow(/leads elsewhere/);
});

test('a truncated copy is rejected', async () => {
  const { directory } = await saveCopy(temporaryTree({ file: 'content' }));
  truncateSync(`${directory}/pack`, 3);
  await expect(TreeCopy.open(directory)).rejects.toThrow(/cut short/);
});
