// Diffs of host directories.
import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Client } from '../support/client.js';
import { snapshotQuery, startProject } from './project.js';

const UNKNOWN_ID = '01ARZ3NDEKTSV4RRFFQ69G5FAV';

async function start() {
  const project = await startProject();
  const changes = async (id: string, args: string) =>
    (await project.snapshot(id, `diff(${args}) { nodes { kind path } }`)).diff.nodes.map(
      ({ kind, path }) => `${kind} ${path}`,
    );
  return { ...project, changes };
}

test('include and exclude filter a diff as .gitignore would', async () => {
  const { take, write, root, changes } = await start();
  const id = await take('project');
  mkdirSync(`${root}/src/build`);
  for (const path of ['a.ts', 'b.log', 'src/c.ts', 'src/keep.log', 'src/build/d.ts']) write('new', path);
  expect(await changes(id, 'include: ["*.ts"]')).toEqual([
    'ADDED a.ts',
    'ADDED src/build/d.ts',
    'ADDED src/c.ts',
  ]);
  expect(await changes(id, 'include: ["/*.ts"]')).toEqual(['ADDED a.ts']);
  expect(await changes(id, 'include: ["*.TS"]')).toEqual([]);
  expect(await changes(id, 'exclude: ["build/", "*.log", "!keep.log"]')).toEqual([
    'ADDED a.ts',
    'ADDED src/c.ts',
    'ADDED src/keep.log',
  ]);
  expect(await changes(id, 'include: ["src"], exclude: ["*.ts"]')).toEqual([
    'ADDED src/build',
    'ADDED src/keep.log',
  ]);
});

test('`to` compares two snapshots, in either direction, whatever the present state', async () => {
  const { take, write, root, changes } = await start();
  const first = await take('project');
  write('second');
  write('new', 'added');
  const second = await take('project');
  rmSync(`${root}/src`, { recursive: true });
  expect(await changes(first, `to: "${second}"`)).toEqual(['ADDED added', 'UPDATED src/file']);
  expect(await changes(second, `to: "${first}"`)).toEqual(['REMOVED added', 'UPDATED src/file']);
  expect(await changes(first, `to: "${first}"`)).toEqual([]);
});

test('boundaryId narrows a diff to one domain', async () => {
  const { take, write, addDirectory, snapshot, boundaryId } = await start();
  const other = await addDirectory('other', { file: 'base' });
  const id = await take('project', 'other');
  write('later');
  other.write('later', 'file');
  const nodes = async (args: string) =>
    (await snapshot(id, `diff${args} { nodes { boundaryId path } }`)).diff.nodes;
  const expected = [
    { boundaryId, path: 'src/file' },
    { boundaryId: other.boundaryId, path: 'file' },
  ];
  expect(await nodes('')).toEqual(expected);
  expect(await nodes(`(boundaryId: "${other.boundaryId}")`)).toEqual(expected.slice(1));
});

test('later pages of a diff agree with its first, although files change and other diffs are read', async () => {
  const { take, write, snapshot, changes } = await start();
  const id = await take('project');
  for (const name of ['b', 'c.log', 'd', 'e']) write(name, name);
  const page = async (more = '') =>
    (
      await snapshot(
        id,
        `diff(exclude: ["*.log"], first: 2 ${more}) { totalCount nodes { path patch } pageInfo { hasNextPage endCursor } }`,
      )
    ).diff;
  const first = await page();
  expect(first).toMatchObject({
    totalCount: 3,
    nodes: [{ path: 'b' }, { path: 'd' }],
    pageInfo: { hasNextPage: true },
  });
  write('f', 'f');
  expect(await changes(id, 'include: ["*.log"]')).toEqual(['ADDED c.log']);
  expect(await page(`after: "${first.pageInfo.endCursor}"`)).toMatchObject({
    totalCount: 3,
    nodes: [{ path: 'e', patch: expect.stringContaining('\n+e\n') }],
    pageInfo: { hasNextPage: false },
  });
  expect((await page()).totalCount).toBe(4);
});

test('text files have patches, against the present state or a snapshot, and others have none', async () => {
  const { take, write, root, snapshot } = await start();
  write('one\ntwo\n');
  write('gone\n', 'removed');
  write('same\n', 'mode');
  const id = await take('project');
  write('one\n2\n');
  write('new\n', 'added');
  write('a\0b', 'binary');
  write(Buffer.from('caf\xe9\n', 'latin1'), 'latin1');
  write('line\n'.repeat(2_000_000), 'large');
  mkdirSync(`${root}/directory`);
  chmodSync(`${root}/mode`, 0o700);
  rmSync(`${root}/removed`);
  const patches = async (args: string) =>
    Object.fromEntries(
      (await snapshot(id, `diff${args} { nodes { path patch } }`)).diff.nodes.map(({ path, patch }) => [
        path,
        patch,
      ]),
    );
  const { mode, ...others } = await patches('');
  expect(others).toEqual({
    added: expect.stringMatching(/@@\n\+new\n$/),
    binary: null,
    directory: null,
    large: null,
    latin1: null,
    removed: expect.stringMatching(/@@\n-gone\n$/),
    'src/file': expect.stringMatching(/^--- .*\n\+\+\+ .*\n@@ -1,2 \+1,2 @@\n one\n-two\n\+2\n$/),
  });
  expect(mode).toBeOneOf([null, expect.not.stringContaining('@@')]);
  const second = await take('project');
  write('third\n');
  expect(await patches(`(to: "${second}")`)).toEqual({ mode, ...others });
});

test('the read role sees which paths changed, but no patch', async () => {
  const { take, write, url, tokens } = await start();
  const id = await take('project');
  write('a secret');
  const reader = new Client(url, tokens!.read);
  expect((await reader.query(snapshotQuery(id, 'diff { nodes { path } }'))).node.diff.nodes).toEqual([
    { path: 'src/file' },
  ]);
  const reply = await reader.request(snapshotQuery(id, 'diff { nodes { patch } }'));
  expect(reply.errors).toMatchObject([{ extensions: { code: 'FORBIDDEN' } }]);
  expect(JSON.stringify(reply)).not.toContain('a secret');
});

test('a diff refuses an unknown snapshot, boundary or cursor', async () => {
  const { take, client } = await start();
  const id = await take('project');
  const codeOf = async (args: string) =>
    (await client.error(snapshotQuery(id, `diff(${args}) { totalCount }`)))?.code;
  expect(await codeOf(`to: "${UNKNOWN_ID}"`)).toBe('NOT_FOUND');
  expect(await codeOf(`boundaryId: "${UNKNOWN_ID}"`)).toBeOneOf(['NOT_FOUND', 'BAD_INPUT']);
  for (const args of ['to: "x"', 'boundaryId: "../x"', 'after: "x"'])
    expect([args, await codeOf(args)]).toEqual([args, 'BAD_INPUT']);
});
