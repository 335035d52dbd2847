// Restores that bring back a part of a snapshot of host directories, and their plans.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { expect, test } from 'vitest';
import { describeTree } from '../support/sandboxes.js';
import { temporaryTree } from '../support/temporary.js';
import { OPEN, snapshotQuery, startProject } from './project.js';

const UNKNOWN_ID = '01ARZ3NDEKTSV4RRFFQ69G5FAV';
const RESTORE_PLAN =
  'restores { boundaryId } restarts { id } replaces { id } needsForce warnings { code message } undoExpiresAt';

const only = (boundaryId: string, paths?: string[]) =>
  `only: [{ boundaryId: "${boundaryId}" ${paths ? `paths: ${JSON.stringify(paths)}` : ''} }]`;

test('what is excluded is not stored, listed or touched, also by checkpoints and undos', async () => {
  const { operate, restore, snapshot, diff, root, write, read } = await startProject();
  mkdirSync(`${root}/src/node_modules`);
  write('base', 'src/node_modules/a');
  write('base', 'deleted.log');
  const exclude = ['node_modules/', '*.log'];
  const opened = await operate(
    `sandboxOpen(input: { resources: ["project"], exclude: ${JSON.stringify(exclude)} })`,
  );
  const checkpoint = (await operate(`sandboxCheckpoint(id: "${opened.sandbox.id}")`)).snapshot;
  for (const { id } of [opened.snapshot, checkpoint])
    expect(await snapshot(id, 'exclude sizeBytes')).toEqual({ exclude, sizeBytes: 4 });

  mkdirSync(`${root}/new`);
  for (const path of ['src/file', 'src/node_modules/a', 'new/file', 'new/kept.log']) write('later', path);
  rmSync(`${root}/deleted.log`);
  expect(await diff(opened.snapshot.id)).toEqual(['ADDED new', 'ADDED new/file', 'UPDATED src/file']);
  const { undo } = await operate(`sandboxRollback(id: "${opened.sandbox.id}")`);
  expect([read(), read('src/node_modules/a'), readdirSync(`${root}/new`)]).toEqual([
    'base',
    'later',
    ['kept.log'],
  ]);
  expect(existsSync(`${root}/deleted.log`)).toBe(false);

  write('last', 'src/node_modules/a');
  await restore(undo.id);
  expect([read(), read('new/file'), read('src/node_modules/a')]).toEqual(['later', 'later', 'last']);
});

test('names that differ only in a byte that is not UTF-8 are listed and restored singly', async () => {
  const { take, diff, restore, root, boundaryId } = await startProject();
  const files = ['n\\xfe', 'n\xfe', 'n\xff'].map((name) => Buffer.from(`${root}/${name}`, 'latin1'));
  const contents = () => files.map((file) => readFileSync(file, 'utf8'));
  for (const file of files) writeFileSync(file, 'base');
  const id = await take('project');
  for (const file of files) writeFileSync(file, 'later');
  expect(await diff(id)).toEqual(['UPDATED n\\x5cxfe', 'UPDATED n\\xfe', 'UPDATED n\\xff']);
  await restore(id, only(boundaryId, ['n\\xfe']));
  expect(contents()).toEqual(['later', 'base', 'later']);
  await restore(id, only(boundaryId, ['n\\x5cxfe']));
  expect(contents()).toEqual(['base', 'base', 'later']);
});

test('a rollback of paths restores only those, leaves the sandbox open, and can be undone', async () => {
  const { operate, restore, diff, root, boundaryId, write, read } = await startProject();
  mkdirSync(`${root}/gone/deep`, { recursive: true });
  for (const path of ['gone/deep/a', 'gone/b', 'src2']) write('base', path);
  const { sandbox, snapshot } = await operate(OPEN);
  rmSync(`${root}/gone`, { recursive: true });
  for (const path of ['src/file', 'src/added', 'src2', 'added', 'added too']) write('later', path);
  const before = describeTree(root);

  const paths = ['src', 'added', 'gone/deep/a'];
  const rollback = await operate(`sandboxRollback(id: "${sandbox.id}", ${only(boundaryId, paths)})`);
  expect(rollback.sandbox.sandboxState).toBe('OPEN');
  expect(await diff(snapshot.id)).toEqual(['ADDED added too', 'REMOVED gone/b', 'UPDATED src2']);
  expect([read(), read('gone/deep/a')]).toEqual(['base', 'base']);
  await restore(rollback.undo.id);
  expect(describeTree(root)).toBe(before);
});

test('restoring a path does not write through a link that has replaced its directory', async () => {
  const { take, restore, root, boundaryId, read } = await startProject();
  const outside = temporaryTree({ file: 'outside' });
  const id = await take('project');
  rmSync(`${root}/src`, { recursive: true });
  symlinkSync(outside, `${root}/src`);
  await restore(id, only(boundaryId, ['src/file']));
  expect([read(), readFileSync(`${outside}/file`, 'utf8')]).toEqual(['base', 'outside']);
});

test('one domain is restored alone, as its plan says, and the plan changes nothing', async () => {
  const { take, restore, snapshot, list, addDirectory, boundaryId, write, read } = await startProject();
  const other = await addDirectory('other', { 'src/file': 'base' });
  const id = await take('project', 'other');
  write('later');
  other.write('later');
  const { all, one } = await snapshot(
    id,
    `all: restorePlan { ${RESTORE_PLAN} } one: restorePlan(${only(other.boundaryId)}) { ${RESTORE_PLAN} }`,
  );
  expect(all).toMatchObject({
    restores: [{ boundaryId }, { boundaryId: other.boundaryId }],
    restarts: [],
    replaces: [],
    needsForce: false,
    warnings: [],
  });
  expect(Math.round((Date.parse(all.undoExpiresAt) - Date.now()) / 86_400_000)).toBe(30);
  expect(one.restores).toEqual([{ boundaryId: other.boundaryId }]);
  expect([other.read(), await list('snapshots', 'id')]).toEqual(['later', [{ id }]]);

  const undo = await restore(id, only(other.boundaryId));
  expect([read(), other.read()]).toEqual(['later', 'base']);
  expect((await snapshot(undo, 'domains { boundaryId }')).domains).toEqual(one.restores);
});

test('a restore plan is refused where the restore would be', async () => {
  const { take, operate, update, client } = await startProject();
  const id = await take('project');
  const planError = () => client.error(snapshotQuery(id, 'restorePlan { needsForce }'));
  const { sandbox } = await operate(OPEN);
  expect(await planError()).toMatchObject({ code: 'CONFLICT', message: expect.stringContaining(sandbox.id) });
  await operate(`sandboxCommit(id: "${sandbox.id}")`);
  await update('project', { sandboxStrategy: 'NONE' });
  expect(await planError()).toMatchObject({ code: 'UNSUPPORTED' });
});

test('a directory with the strategy none is named, and does not block the others', async () => {
  const { operate, snapshot, mutationError, addDirectory, boundaryId, write, read } = await startProject();
  const other = await addDirectory('other', { 'src/file': 'base' }, { sandboxStrategy: 'NONE' });
  const opened = await operate(
    'sandboxOpen(input: { resources: ["project", "other"] }, allowUncovered: true)',
  );
  write('later');
  other.write('later');
  const warning = { code: 'NOT_RESTORED', message: expect.stringContaining(other.root) };
  expect(
    await snapshot(opened.snapshot.id, `domains { strategy reason } restorePlan { ${RESTORE_PLAN} }`),
  ).toMatchObject({
    domains: [
      { strategy: 'COPY_ON_WRITE', reason: null },
      { strategy: 'NONE', reason: expect.stringContaining('none') },
    ],
    restorePlan: { restores: [{ boundaryId }], warnings: expect.arrayContaining([warning]) },
  });
  expect(
    await mutationError(`sandboxRollback(id: "${opened.sandbox.id}", ${only(other.boundaryId)})`),
  ).toMatchObject({ code: 'UNSUPPORTED' });
  const { sandbox, warnings } = await operate(`sandboxRollback(id: "${opened.sandbox.id}")`);
  expect([read(), other.read(), sandbox.sandboxState]).toEqual(['base', 'later', 'ROLLED_BACK']);
  expect(warnings).toContainEqual(warning);
});

test.each(['before', 'after'])(
  'a registered directory that was deleted comes back, %s the server has noticed',
  async (when) => {
    const { operate, diff, refresh, root } = await startProject();
    const before = describeTree(root);
    const { sandbox, snapshot } = await operate(OPEN);
    rmSync(root, { recursive: true });
    if (when === 'after') await refresh('project');
    expect(await diff(snapshot.id)).toContain('REMOVED src/file');
    await operate(`sandboxRollback(id: "${sandbox.id}")`);
    expect(describeTree(root)).toBe(before);
  },
);

test('a bad selection is refused by the plan, the restore and the rollback, and changes nothing', async () => {
  const { operate, mutationError, client, list, boundaryId, write, read } = await startProject();
  const { sandbox, snapshot } = await operate(OPEN);
  write('later');
  for (const [selection, code] of [
    ['only: []', 'BAD_INPUT'],
    [only('project'), 'BAD_INPUT'],
    [only(UNKNOWN_ID), 'NOT_FOUND'],
    [only(boundaryId, []), 'BAD_INPUT'],
    [only(boundaryId, ['']), 'BAD_INPUT'],
    [only(boundaryId, ['..']), 'BAD_INPUT'],
    [only(boundaryId, ['src/../../file']), 'BAD_INPUT'],
    [only(boundaryId, ['src/file\0']), 'BAD_INPUT'],
    [only(boundaryId, ['src/misspelt']), 'NOT_FOUND'],
  ]) {
    const errors = [
      await client.error(snapshotQuery(snapshot.id, `restorePlan(${selection}) { needsForce }`)),
      await mutationError(`snapshotRestore(id: "${snapshot.id}", ${selection})`),
      await mutationError(`sandboxRollback(id: "${sandbox.id}", ${selection})`),
    ];
    expect.soft([selection, ...errors.map((error) => error?.code)]).toEqual([selection, code, code, code]);
  }
  expect([read(), await list('snapshots', 'id')]).toEqual(['later', [snapshot]]);
});
