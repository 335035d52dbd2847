// For engines that give a container's files in parts: a root, and what is mounted on it.
import { posix } from 'node:path';
import { relativeWithin, isWithin } from '../../derive/paths.js';
import { PortolanError } from '../../model/errors.js';
import type { MountFacts } from '../../model/facts.js';
import {
  readMatchingOneByOne,
  pageOf,
  resolveLinks,
  type DirectoryEntry,
  type FileReader,
  type FileStat,
} from '../files.js';
import type { LocalHost } from '../local-host.js';

/** Like a `FileReader`, but no path that it is given has a link before its last part, and its lists are in any order. */
export interface Tree extends Pick<FileReader, 'stat' | 'read'> {
  list(directory: string): Promise<DirectoryEntry[] | null>;
}

const DIRECTORY: FileStat = { kind: 'directory', size: 0, mode: 0o755, stamp: '', linkTarget: null };

/** `open` is called at the first use. */
export function createTreeReader(open: () => Promise<Tree>): FileReader {
  let opened: Promise<Tree> | undefined;
  const tree = (): Promise<Tree> => (opened ??= open());
  const parents = new Map<string, ReturnType<typeof resolveLinks>>();
  const reader: FileReader = {
    async stat(path) {
      const [files, directory] = [await tree(), posix.dirname(path)];
      const resolving = parents.get(directory) ?? resolveLinks(files, directory);
      parents.set(directory, resolving);
      const parent = await resolving;
      return parent.stat?.kind === 'directory'
        ? files.stat(posix.join(parent.path, posix.basename(path)))
        : null;
    },
    async list(directory, range) {
      const entries = await (await tree()).list(directory);
      return entries && pageOf(entries, range);
    },
    read: async (path, consume) => (await tree()).read(path, consume),
    readMatching: (directory, levels, visit) => readMatchingOneByOne(reader, directory, levels, visit),
  };
  return reader;
}

/** Null where the host has nothing at `root`. */
export async function openHostTree({ files }: LocalHost, root: string): Promise<Tree | null> {
  const found = await resolveLinks(files, root);
  const at = (path: string): string => posix.resolve(found.path, `.${path}`);
  return (
    found.stat && {
      stat: (path) => files.stat(at(path)),
      list: (directory) => files.list(at(directory)),
      read: (path, consume) => files.read(at(path), consume),
    }
  );
}

export function unreadable(reason: string): PortolanError {
  return new PortolanError('UNSUPPORTED', `Its files cannot be read: ${reason}.`);
}

/** A bind mount is read on the host. `sourceOf` gives the host's path for any other, where there is one. */
export async function withMounts(
  root: Tree,
  mounts: readonly MountFacts[],
  host: LocalHost | null,
  sourceOf: (mount: MountFacts) => string | null = () => null,
): Promise<Tree> {
  const mountPoints: MountPoint[] = [];
  const tree = new TreeWithMounts(root, mountPoints);
  for (const mount of mounts) {
    const source = mount.mountType === 'bind' ? mount.source : sourceOf(mount);
    // An image may have a link in a target's path, such as /var/run.
    const { path: target } = await resolveLinks(tree, mount.target).catch(() => ({ path: mount.target }));
    const mounted =
      host && source?.startsWith('/') ? await openHostTree(host, source).catch(() => null) : null;
    mountPoints.push({ target, tree: mounted ?? unreadableTree(target) });
    mountPoints.sort((a, b) => b.target.length - a.target.length);
  }
  return tree;
}

function unreadableTree(target: string): Tree {
  const refuse = async (): Promise<never> => {
    throw unreadable(`the server cannot reach what is mounted at ${target}`);
  };
  return { stat: async (path) => (path === '/' ? DIRECTORY : refuse()), list: refuse, read: refuse };
}

interface MountPoint {
  readonly target: string;
  readonly tree: Tree;
}

class TreeWithMounts implements Tree {
  /** `mounts` has the innermost first. */
  constructor(
    readonly root: Tree,
    readonly mounts: readonly MountPoint[],
  ) {}

  /** A mount point and its parent directories are created only when the container starts. */
  async stat(path: string): Promise<FileStat | null> {
    const [tree, inside] = this.#route(path);
    if (this.#namesTowardMounts(path).length === 0) return tree.stat(inside);
    return (await tree.stat(inside).catch(() => null)) ?? DIRECTORY;
  }

  async list(directory: string): Promise<DirectoryEntry[] | null> {
    const [[tree, inside], names] = [this.#route(directory), this.#namesTowardMounts(directory)];
    const own = await tree.list(inside);
    if (names.length === 0) return own;
    const readEntry = async (name: string): Promise<DirectoryEntry> => ({
      name,
      kind: (await this.stat(posix.join(directory, name)))?.kind ?? 'other',
    });
    return [
      ...(own ?? []).filter(({ name }) => !names.includes(name)),
      ...(await Promise.all(names.map(readEntry))),
    ];
  }

  read<T>(path: string, consume: (content: AsyncIterable<Buffer>) => Promise<T>): Promise<T | null> {
    const [tree, inside] = this.#route(path);
    return tree.read(inside, consume);
  }

  #route(path: string): [Tree, string] {
    const mount = this.mounts.find(({ target }) => isWithin(target, path));
    return mount ? [mount.tree, `/${relativeWithin(mount.target, path)}`] : [this.root, path];
  }

  #namesTowardMounts(directory: string): string[] {
    return [
      ...new Set(this.mounts.flatMap(({ target }) => relativeWithin(directory, target)?.split('/')[0] || [])),
    ];
  }
}
