// No engine reliably returns what is on a container's tmpfs: Docker gives the files underneath it. So the container's own
// shell reads that part.
import { isWithin } from '../derive/paths.js';
import type { Command, CommandResult } from '../engines/commands.js';
import { readMatchingOneByOne, type FileReader } from '../engines/files.js';
import { ShellTree } from '../engines/trees/shell-tree.js';
import { createTreeReader, unreadable, type Tree } from '../engines/trees/tree.js';
import type { Container, Mount } from '../model/resource.js';

type Run = (command: Command) => Promise<CommandResult>;

const LIMITS = { env: {}, timeoutMs: 30_000, maxOutputBytes: 8 * 1024 * 1024 };
/** The output is text, and a pipe loses the exit code, so a success adds a dot. */
const IN_BASE64 = '{ "$@" 2>/dev/null && printf .; } | base64';

const EMPTY: Tree = { stat: async () => null, list: async () => [], read: async () => null };

function shellTreeOf(run: Run | null): Tree {
  return new ShellTree(async (argv) => {
    if (!run) throw unreadable('a part of them is on a tmpfs, and nothing can be run there now to read it');
    const { exitCode, stdout, truncated } = await run({
      ...LIMITS,
      argv: ['sh', '-c', IN_BASE64, 'sh', ...argv],
    });
    const bytes = Buffer.from(stdout, 'base64');
    return exitCode === 0 && !truncated && bytes.toString('latin1', bytes.length - 1) === '.'
      ? bytes.subarray(0, -1)
      : null;
  });
}

/** For finding commands: a tmpfs on which nothing may run counts as empty. */
export function withTmpfs(
  files: FileReader,
  { facts: { state } }: Container,
  mounts: readonly Mount[],
  run: Run | null,
): FileReader {
  if (!mounts.some(({ facts }) => facts.mountType === 'tmpfs')) return files;
  const innermostFirst = mounts
    .map(({ facts }) => facts)
    .toSorted((a, b) => b.target.length - a.target.length);
  const live = state === 'running' || state === 'paused' ? shellTreeOf(run) : EMPTY;
  const treeOf = (path: string): Tree => {
    const mount = innermostFirst.find(({ target }) => isWithin(target, path));
    return mount?.mountType !== 'tmpfs' ? files : mount.isNoExec ? EMPTY : live;
  };
  const isOnWayToMount = (path: string): boolean =>
    innermostFirst.some(({ target }) => isWithin(path, target));
  const reader = createTreeReader(async () => ({
    stat: async (path) =>
      (await treeOf(path).stat(path)) ??
      (isOnWayToMount(path) && treeOf(path) === EMPTY ? files.stat(path) : null),
    list: (directory) => treeOf(directory).list(directory),
    read: (path, consume) => treeOf(path).read(path, consume),
  }));
  return {
    ...reader,
    readOwner: files.readOwner?.bind(files),
    readMatching: (directory, levels, visit) =>
      treeOf(directory) === files
        ? files.readMatching(directory, levels, visit)
        : readMatchingOneByOne(reader, directory, levels, visit),
  };
}
