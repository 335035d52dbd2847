import { readFileSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { spawnWorker } from '../../../src/snapshots/access/spawn-worker.js';
import { WorkerClient } from '../../../src/snapshots/access/worker-client.js';
import { PackWriter } from '../../../src/snapshots/repository/pack-writer.js';
import { Packs } from '../../../src/snapshots/repository/packs.js';
import { RepositoryFiles } from '../../../src/snapshots/repository/files.js';
import { listChanges } from '../../../src/snapshots/trees/compare.js';
import type { DirectoryEntry } from '../../../src/snapshots/trees/entry.js';
import { readFiles } from '../../support/blobs.js';
import { describeTree, shellIn } from '../../support/sandboxes.js';
import { temporaryDirectory, temporaryTree } from '../../support/temporary.js';

/** A real worker on `root`, with a repository of its own. */
async function openTree(root: string, openTransferFile = (files: RepositoryFiles) => files.openUnnamed()) {
  const blobs = new PackWriter(await Packs.open(new RepositoryFiles(temporaryDirectory())));
  const client = new WorkerClient(spawnWorker(await openTransferFile(blobs.packs.files)), blobs);
  onTestFinished(() => client.process.stop());
  const options = {
    title: 'the tree',
    exclude: [],
    skipsSockets: true,
    usesHostIds: false,
    xattrPrefix: null,
  };
  await client.call('open', { index: 0, path: root, ...options });
  const scan = async () =>
    (await client.call('scan', { index: 0, maxSentFileBytes: null, waitsForLargeFiles: true })).result;
  /** Returns the files that were added to the undo. */
  async function write(from: DirectoryEntry, to: DirectoryEntry) {
    const saved: string[] = [];
    const onSave = async (path: string) => void saved.push(path);
    await client.call('write', { index: 0, from, to, onUnknown: 'save' }, { onSave });
    return saved;
  }
  const stage = (from: DirectoryEntry, to: DirectoryEntry) =>
    client.call('stage', { index: 0, from, to, onUnknown: 'save' });
  return { blobs, scan, stage, write, restore: async (to: DirectoryEntry) => write(await scan(), to) };
}

const path = fc
  .array(fc.constantFrom('a', '.b', 'c d', '$(printf "\\376")'), { minLength: 1, maxLength: 3 })
  .map((names) => `"${names.join('/')}"`);
const command = fc
  .tuple(fc.nat(13), path, path)
  .map(
    ([kind, one, other]) =>
      [
        `mkdir -p ${one}`,
        `[ ! -p ${one} ] && echo ${other} > ${one}`,
        `[ ! -p ${one} ] && echo ${other} >> ${one}`,
        `ln -f ${other} ${one}`,
        `rm -rf ${one}; ln -s nowhere ${one}`,
        `rm -rf ${one}`,
        `mv ${one} ${other}`,
        `chmod 2750 ${one}`,
        `chown -h 1234:5678 ${one}`,
        `[ -f ${one} ] && cp -p ${one} copy && mv copy ${one}`,
        `mkfifo ${one}`,
        `[ ! -p ${one} ] && truncate -s 2500000 ${one}`,
        `[ -f ${one} ] && printf X | dd of=${one} bs=1 seek=1100000 conv=notrunc`,
        `[ -f ${one} ] && touch -r ${one} time && printf Y | dd of=${one} conv=notrunc && touch -r time ${one}`,
      ][kind],
  );
const edits = fc
  .array(command, { minLength: 3, maxLength: 15 })
  .map((all) => all.map((each) => `(${each}) 2>/dev/null || true`).join('\n'));
/** Edits, and then a checkpoint or the restore of an earlier one. */
const steps = fc.array(fc.tuple(edits, fc.option(fc.nat(), { freq: 2 })), { minLength: 3, maxLength: 6 });

test('after random edits, checkpoints and restores, a restored tree equals a plain copy', async () => {
  const root = temporaryDirectory();
  const tree = await openTree(root);
  const stateOf = (directory: string) =>
    describeTree(directory) + shellIn(directory, "find . -exec stat -c '%n %.6Y' {} + | LC_ALL=C sort");
  const contentOf = (directory: string) => describeTree(directory).replaceAll(/ \d+ (?=\w{32})/g, ' ');
  let restores = 0;

  const property = fc.asyncProperty(steps, async (all) => {
    shellIn(root, 'find . -mindepth 1 -delete');
    const checkpoints: { saved: DirectoryEntry; copy: string }[] = [];
    for (const [script, choice] of all) {
      shellIn(root, script);
      const now = await tree.scan();
      const target = choice === null ? undefined : checkpoints[choice % checkpoints.length];
      if (!target) {
        const copy = `${temporaryDirectory()}/copy`;
        shellIn(root, `cp -a . ${copy}`);
        checkpoints.push({ saved: now, copy });
        continue;
      }
      const changes = await listChanges(tree.blobs, target.saved, now, { include: [], exclude: [] });
      expect(changes.length === 0).toBe(contentOf(root) === contentOf(target.copy));
      expect(await tree.write(now, target.saved)).toEqual([]);
      expect(stateOf(root)).toBe(stateOf(target.copy));
      restores++;
    }
  });
  await fc.assert(property, { seed: 2026, numRuns: 12 });
  expect(restores).toBeGreaterThan(10);
});

test('restores large files, FIFOs, non-UTF-8 names, and a file edited without changing its size or mtime', async () => {
  const root = temporaryDirectory();
  shellIn(
    root,
    `head -c 3000000 /dev/urandom > large; mkfifo -m 640 pipe; echo x > "$(printf 'caf\\351')"; echo old > sly; touch -d 1960-01-01 ancient; sleep 0.1`,
  );
  const [before, tree] = [describeTree(root), await openTree(root)];
  const saved = await tree.scan();
  shellIn(
    root,
    'printf X | dd of=large bs=1 seek=2999999 conv=notrunc 2>&1; rm pipe caf* ancient; cp -p sly ref; echo new > sly; touch -r ref sly',
  );
  await tree.restore(saved);
  expect(describeTree(root)).toBe(before);
  expect(statSync(`${root}/ancient`).mtime.getFullYear()).toBeLessThan(1961);
});

test.each([
  ['the transfer file', undefined],
  ['the pipe, if the transfer file cannot be written', () => open(import.meta.filename, 'r')],
])('content of any size comes back whole through %s', async (_, openTransferFile) => {
  const root = temporaryDirectory();
  shellIn(
    root,
    `for size in 1 131072 700000 700001 1048575 1048576 1048577 4194304 9437185; do head -c $size /dev/urandom > $size; done
    for at in 1 2 4 5 6 7 8 11; do dd if=700000 of=holes bs=1M seek=$at conv=notrunc 2>&1; done; truncate -s 15M holes
    mkdir many; cd many; seq -f %0200g 5000 | xargs touch`,
  );
  const [original, tree] = [temporaryDirectory(), await openTree(root, openTransferFile)];
  const saved = await tree.scan();
  shellIn(root, `mv * ${original}`);
  await tree.restore(saved);
  expect(shellIn(root, `diff -rq . ${original} | head -3`)).toBe('');
});

test('a large file that was staged is not visible before the write, and is right even if its source changed since', async () => {
  const root = temporaryDirectory();
  shellIn(root, 'head -c 9000000 /dev/urandom > large; sleep 0.1');
  const [before, tree] = [describeTree(root), await openTree(root)];
  const saved = await tree.scan();
  shellIn(root, 'printf EDITED | dd of=large conv=notrunc 2>&1; sleep 0.1');
  const edited = await tree.scan();
  await tree.stage(edited, saved);
  expect(await tree.scan()).toEqual(edited);
  shellIn(root, 'printf LATER | dd of=large bs=1 seek=5000000 conv=notrunc 2>&1');
  expect([await tree.write(edited, saved), describeTree(root)]).toEqual([['large'], before]);
});

test('unchanged files and all directories keep their inodes', async () => {
  const root = temporaryTree({ 'src/same': 'same', 'src/edited': 'old' });
  const inodes = () => ['', 'src', 'src/same'].map((name) => statSync(`${root}/${name}`).ino);
  const [before, tree] = [inodes(), await openTree(root)];
  const saved = await tree.scan();
  shellIn(root, 'echo new > src/edited; chmod 500 src');
  await tree.restore(saved);
  expect([inodes(), readFileSync(`${root}/src/edited`, 'utf8')]).toEqual([before, 'old']);
});

test('a file that is saved after the scan goes into the undo if it is replaced, and otherwise stays', async () => {
  const root = temporaryTree({ replaced: 'old' });
  const tree = await openTree(root);
  const saved = await tree.scan();
  shellIn(root, 'echo edited > replaced; mkdir new; echo edited > new/removed');
  const scanned = await tree.scan();
  shellIn(root, 'echo later > replaced; echo later > new/removed; echo later > new/unseen');

  expect(await tree.write(scanned, saved)).toEqual(['new/removed', 'replaced']);
  expect(await readFiles(tree.blobs, await tree.scan())).toEqual({
    replaced: 'old',
    'new/unseen': 'later\n',
  });
});

test('symbolic and hard links never cause a read, write or delete outside the tree', async () => {
  const [root, outside] = [
    temporaryTree({ 'dir/file': 'mine', file: 'mine', shared: 'mine' }),
    temporaryTree({ file: 'SECRET', other: 'SECRET', 'dir/file': 'SECRET' }),
  ];
  shellIn(root, `ln -s ${outside} peek; ln -s ${outside}/file peek-file`);
  const [before, untouched, tree] = [describeTree(root), describeTree(outside), await openTree(root)];
  const saved = await tree.scan();
  expect(Object.values(await readFiles(tree.blobs, saved))).toEqual(['mine', 'mine', 'mine']);

  shellIn(
    root,
    `rm -r dir file shared; ln -s ${outside} dir; ln -s ${outside}/file file; ln ${outside}/other shared; mkdir new; ln -s ${outside} new/out`,
  );
  await tree.restore(saved);
  expect([describeTree(root), describeTree(outside)]).toEqual([before, untouched]);

  await expect((await openTree(`${root}/peek/dir`)).scan()).rejects.toThrow(/leads elsewhere/);
});
