import { expect, test } from 'vitest';
import { parsePath } from '../../../src/snapshots/trees/paths.js';
import { createMatcher, parsePatterns } from '../../../src/snapshots/trees/patterns.js';
import { buildChangeTree, patternOf, rowsOf, totalOf } from '../../../src/web/snapshots/change-tree.js';
import { toRestoreSelections, withPart } from '../../../src/web/snapshots/selection.js';

const added = (path: string) =>
  ({ kind: 'ADDED', path: path.replace(/\/$/, ''), isDirectory: path.endsWith('/') }) as const;
const filesIn = (directory: string, count: number) =>
  Array.from({ length: count }, (_, n) => `${directory}/${n}`);
const treeOf = (paths: string[]) => buildChangeTree(paths.map(added));
const describeRows = (nodes) =>
  rowsOf(nodes).map(({ node, isGroup }) => (isGroup ? `${node.path} (${totalOf(node)})` : node.path));

test('a directory with many changes is one row, and a few changes are listed by their whole paths', () => {
  const tree = treeOf(['.', 'lib/', ...filesIn('lib/a', 7), 'lib/b/c', 'src/deep/x', 'src/y']);
  expect(describeRows(tree)).toEqual(['.', 'lib (9)', 'src/deep/x', 'src/y']);
  expect(describeRows(tree[1].children)).toEqual(['lib/a (7)', 'lib/b/c']);
});

test("a container's absolute paths are grouped at the deepest directory that holds them all", () => {
  expect(describeRows(treeOf(['/note', ...filesIn('/var/lib/apt', 6)]))).toEqual([
    '/note',
    '/var/lib/apt (6)',
  ]);
});

test('3,000 nested directories make one row', () => {
  const path = `${'d/'.repeat(3000)}file`;
  expect(describeRows(treeOf([path]))).toEqual([path]);
});

test.each([
  'a/[id].tsx',
  '#notes',
  '!x',
  'what?',
  'a*',
  'back\\slash',
  'ends ',
  'two\nlines',
  'n\\xfe',
  'é (1)+$',
])('the pattern of %j matches it, and not the same name in another directory', (path) => {
  const matches = createMatcher(parsePatterns([patternOf(path)], 'include'))!;
  expect([path, `other/${path}`].map((each) => matches(parsePath(each), false))).toEqual([true, false]);
});

test('ticking a directory replaces the parts inside it, but not one whose name starts alike', () => {
  const parts = ['src/a', 'src2'].map((path) => ({ boundaryId: 'A', path }));
  const ticked = withPart(
    [...parts, { boundaryId: 'B', path: 'src/b' }],
    { boundaryId: 'A', path: 'src' },
    true,
  );
  expect(toRestoreSelections(withPart(ticked, { boundaryId: 'B' }, true))).toEqual([
    { boundaryId: 'A', paths: ['src2', 'src'] },
    { boundaryId: 'B', paths: null },
  ]);
});
