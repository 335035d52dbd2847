// The flags of `portolan snapshot` and `portolan sandbox`, on host directories.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { resolveSelections } from '../../src/cli/selection.js';
import { cliRunner, MAIN, spawnNode } from '../support/cli.js';
import { listenOnFreePort } from '../support/lab.js';
import { reasonIfMissing, skipIf } from '../support/prerequisites.js';
import { describeTree, shellIn } from '../support/sandboxes.js';
import { temporaryDirectory, temporaryTree } from '../support/temporary.js';
import { OPEN, startProject } from './project.js';

/** Any control character but a line feed. */
const CONTROL = /[^\P{Cc}\n]/u;

async function start(flags = {}) {
  const project = await startProject(flags);
  const cli = cliRunner(project, { cwd: `${project.root}/src` });
  const answering = (answer: string, ...args: string[]) => {
    const { child, ended } = cli.start(...args);
    child.stdin!.end(answer);
    return ended;
  };
  return { ...project, ...cli, answering };
}

describe('--only', () => {
  const ids = Array.from({ length: 5 }, (_, index) => `01ARZ3NDEKTSV4RRFFQ69G5FA${index}`);
  const domain = (index: number, displayName: string, strategy = 'SNAPSHOT') => ({
    boundaryId: ids[index],
    displayName,
    strategy,
    mechanism: 'copy',
    reason: null,
  });
  const domains = [domain(0, 'web'), domain(1, 'db'), domain(2, 'db'), domain(3, 'cache', 'NONE')];

  test('takes names, ids and paths, and merges those of one domain', () => {
    const resolve = (...texts: string[]) => resolveSelections(texts, domains);
    expect(resolve('web:/etc/', 'web:/a:b', 'web:/etc', `${ids[2].toLowerCase()}:./x//y`)).toEqual([
      { boundaryId: ids[0], paths: ['/etc', '/a:b'] },
      { boundaryId: ids[2], paths: ['x/y'] },
    ]);
    expect(resolve('web:/etc', 'web')).toEqual([{ boundaryId: ids[0] }]);
  });

  test('takes host paths, also through a link to the directory, but does not follow a link in it', () => {
    const root = temporaryTree({ 'src/a': '', link: '-> src' });
    const alias = `${temporaryDirectory()}/alias`;
    symlinkSync(root, alias);
    const texts = [`${root}/link`, `${alias}/src/deleted`, `${root}/src:b`, `${root}/src/a:b`];
    expect(resolveSelections(texts, [domain(4, root)])).toEqual([
      { boundaryId: ids[4], paths: ['link', 'src/deleted', 'src/b', 'src/a:b'] },
    ]);
    expect(() => resolveSelections([`${root}2/a`], [domain(4, root)])).toThrow('names nothing that was kept');
  });

  test.each([
    ['db', 'AMBIGUOUS'],
    ['cache', 'UNSUPPORTED'],
    ['wbe:/etc', 'NOT_FOUND'],
    ['', 'BAD_INPUT'],
    ['web:', 'BAD_INPUT'],
    ['web:/etc/..', 'BAD_INPUT'],
  ])('refuses "%s" with %s', (selection, code) => {
    expect(() => resolveSelections([selection], domains)).toThrow(expect.objectContaining({ code }));
  });
});

test('create and open take --exclude, and the plan says why a directory is not kept', async () => {
  const { json, run, addDirectory } = await start();
  await addDirectory('other', {}, { sandboxStrategy: 'NONE' });
  const flags = ['--exclude', 'file', '--exclude', '*.log'];
  for (const command of [
    ['snapshot', 'create'],
    ['sandbox', 'open'],
  ])
    expect((await json(...command, 'project', ...flags)).snapshot).toMatchObject({
      exclude: ['file', '*.log'],
      sizeBytes: 0,
    });
  expect((await run('sandbox', 'plan', 'project', 'other', ...flags)).stdout).toMatch(
    /copy_on_write +copy\n.* none +not kept: .*strategy/,
  );
});

test('diff takes another snapshot, --only and patterns, and reads every page', async () => {
  const { run, json, take, write, root, addDirectory } = await start({ pageSize: 2 });
  const other = await addDirectory('other', {});
  const first = await take('project', 'other');
  for (const path of ['a.ts', 'src/b.ts', 'src/c.log', 'src/d.md']) write('new', path);
  other.write('new', 'e.ts');
  const second = await take('project', 'other');
  write('later');
  const paths = async (...args: string[]) =>
    (await json('snapshot', 'diff', first, ...args)).map(({ path }) => path);
  expect(await paths(second)).toEqual(['a.ts', 'src/b.ts', 'src/c.log', 'src/d.md', 'e.ts']);
  expect(await paths('--only', '.', '--exclude', '*.log')).toEqual(['src/b.ts', 'src/d.md', 'src/file']);
  expect(await paths('--only', root, '--include', '*.ts', '--include', '*.md')).toEqual([
    'a.ts',
    'src/b.ts',
    'src/d.md',
  ]);
  expect(await json('snapshot', 'diff', first, '--only', other.boundaryId)).toEqual([
    { boundaryId: other.boundaryId, kind: 'ADDED', path: 'e.ts', isDirectory: false },
  ]);
  expect(await run('snapshot', 'diff', first, '--only', 'misspelt')).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(`\\./misspelt.*\n.*${root}.*\n.*${other.root}`),
  });
});

describe('diff --patch', () => {
  skipIf(reasonIfMissing('patch') || reasonIfMissing('script'));

  async function startWithChanges() {
    const project = await start();
    const { root, take, write } = project;
    const names = ['a b', 'new\nline\u001b[2J', 'caf\xc3\xa9', 'n\xfe', 'quote"\\'];
    const writeAll = (content: string) => {
      for (const name of names) writeFileSync(Buffer.from(`${root}/${name}`, 'latin1'), content);
    };
    writeAll('\ufeffone\r\n\ttwo\r\n');
    write('gone\n', 'removed');
    const [id, copy] = [await take('project'), temporaryDirectory()];
    shellIn(root, `cp -a . ${copy}`);
    writeAll('\ufeffone\r\n\t\u001b]0;title\u0007\u009b2J\r\n');
    write('no line feed');
    mkdirSync(`${root}/new`);
    write('@@ -1 +1 @@\n', 'new/added');
    rmSync(`${root}/removed`);
    return { ...project, id, copy };
  }

  test('writes to a pipe what `patch -p1` applies', async () => {
    const { run, id, root, copy } = await startWithChanges();
    const { stdout } = await run('snapshot', 'diff', id, '--patch');
    execFileSync('patch', ['-p1', '--batch'], { cwd: copy, input: stdout });
    expect(shellIn(root, `diff -r . ${copy} || true`)).toBe('');
    expect(stdout.replaceAll(/^[ +-](?!--|\+\+).*\r$/gm, '')).not.toMatch(CONTROL);
  });

  test('writes no control character to a terminal', async () => {
    const { id, dataDir } = await startWithChanges();
    const { stdout } = await spawnNode([MAIN, 'snapshot', 'diff', id, '--patch'], {
      launcher: ['sh', '-c', 'exec script -qec "$* 2>/dev/null" /dev/null', 'sh'],
      env: { PORTOLAN_DATA_DIR: dataDir, NO_COLOR: '1' },
    }).ended;
    expect(stdout).toContain('\\u001b]0;title\\u0007\\u009b2J\\u000d');
    expect(stdout.replaceAll('\r\n', '\n')).not.toMatch(CONTROL);
  });
});

test('a rollback with --only shows the plan and the changes of the selection, and restores only that', async () => {
  const { answering, operate, root, write, read, addDirectory } = await start();
  const other = await addDirectory('other', {});
  write('base', 'top');
  const { sandbox } = await operate(
    'sandboxOpen(input: { resources: ["project", "other"], exclude: ["*.log"] })',
  );
  for (const path of ['src/file', 'src/file2', 'src/\u001b[2J']) write('later', path);
  rmSync(`${root}/top`);
  const flags = ['file', '../top', `${root}:src/\u001b[2J`].flatMap((each) => ['--only', each]);
  const { stdout, stderr } = await answering('y\n', 'sandbox', 'rollback', sandbox.id, ...flags);
  expect(stderr).toContain(`these 3 changes:
  added    ${root}: src/\\u001b[2J
  changed  ${root}: src/file
  removed  ${root}: top
Does not restore: ${other.root}, all other paths, *.log (excluded)
The sandbox stays open.
`);
  expect(stderr).toMatch(/You can undo this until [\d-]{10} [\d:]{8}\.\nRestore\? \[y\/N\] /);
  expect(stderr).not.toMatch(CONTROL);
  expect(stdout).toContain('stays open. To undo that');
  expect([read(), read('top'), read('src/file2')]).toEqual(['base', 'base', 'later']);
});

test('--dry-run lists every change and restores nothing, even with --yes, while the prompt lists 40', async () => {
  const { run, json, answering, operate, take, root, write } = await start({ pageSize: 15 });
  const foreign = await take('project');
  const { sandbox, snapshot } = await operate(OPEN);
  for (let index = 10; index < 60; index++) write('new', `file${index}`);
  const before = describeTree(root);
  expect(await run('sandbox', 'rollback', sandbox.id, '--dry-run', '--yes')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/these 50 changes.*file59\nThe sandbox closes/s),
  });
  expect(await json('snapshot', 'restore', snapshot.id, '--dry-run', '--only', '../file12')).toMatchObject({
    restores: [{ displayName: root }],
    needsForce: false,
    changes: [{ kind: 'ADDED', path: 'file12' }],
    changeCount: 1,
  });
  expect((await answering('n\n', 'snapshot', 'restore', snapshot.id)).stderr).toMatch(
    /these 50 changes.*file49\n {2}and 10 more/s,
  );
  expect(await run('sandbox', 'rollback', sandbox.id, '--checkpoint', foreign, '--dry-run')).toMatchObject({
    code: 3,
  });
  expect(describeTree(root)).toBe(before);
  await operate(`sandboxCommit(id: "${sandbox.id}")`);
  expect(await run('sandbox', 'rollback', sandbox.id, '--dry-run')).toMatchObject({
    code: 5,
    stderr: expect.stringContaining(`snapshot restore ${snapshot.id}`),
  });
});

describe('with answers that take an engine', () => {
  /** A proxy that changes the server's replies. It forwards no subscription. */
  async function startWithProxy(change: (reply: any) => void) {
    const project = await start();
    async function forward(request: IncomingMessage, response: ServerResponse) {
      const { query, variables } = JSON.parse(await text(request));
      const reply = await project.client.request(query, variables);
      change(reply);
      response.end(JSON.stringify(reply));
    }
    const port = await listenOnFreePort(createServer((request, response) => void forward(request, response)));
    const id = await project.take('project');
    return (...flags: string[]) =>
      project.answering('n\n', 'snapshot', 'restore', id, '--url', `127.0.0.1:${port}`, ...flags);
  }

  test('a diff that fails is reported, and the question is still asked', async () => {
    const restore = await startWithProxy((reply) => {
      if (reply.data.node.page)
        reply.errors = [{ message: 'The engine hangs.', extensions: { code: 'ENGINE_UNREACHABLE' } }];
    });
    expect(await restore()).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/cannot be listed: The engine hangs\..*\[y\/N\]/s),
    });
  });

  test('a missing --force is reported instead of the question', async () => {
    const restore = await startWithProxy(({ data }) =>
      Object.assign(data.node.restorePlan ?? {}, {
        needsForce: true,
        restarts: [{ displayName: 'web' }, { displayName: 'backup' }],
        replaces: [{ displayName: 'db' }],
        warnings: [{ message: 'The tag has moved.' }],
      }),
    );
    const { code, stderr } = await restore();
    expect(stderr).toMatch(
      /Restarts: web, backup\nReplaces: db\nWarning: The tag has moved\..*Pass --force/s,
    );
    expect([code, stderr.includes('[y/N]')]).toEqual([5, false]);
    expect((await restore('--force')).stderr).toContain('[y/N]');
  });
});

test('list shows what deleting frees and the expiry, and verify exits with 1 for damage', async () => {
  const { run, json, take, restore, write, listPacks } = await start();
  const id = await take('project');
  const packs = listPacks();
  write('later');
  const undo = await restore(id);
  expect((await run('snapshot', 'list')).stdout).toMatch(
    new RegExp(`DELETING FREES +EXPIRES.*\n${id} .* 4 B +\\d+ B +never .*\n${undo} .* 5 B +\\d+ B +\\d{4}-`),
  );
  expect(await run('snapshot', 'verify')).toMatchObject({ code: 0, stdout: `${id}  ok\n${undo}  ok\n` });
  for (const pack of packs) truncateSync(pack);
  expect(await run('snapshot', 'verify', id)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(`^${id}  damaged\n  .+\n$`),
  });
  expect(await json('snapshot', 'verify', id)).toMatchObject([
    { snapshot: { id }, problems: [expect.any(String)] },
  ]);
});
