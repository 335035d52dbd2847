// The layers of an overlay mount, merged as the kernel would. The mount itself is seldom visible to the server.
import { lstat, readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { getAttribute } from '@napi-rs/xattr';
import { resolveLinks, type DirectoryEntry, type FileStat } from '../files.js';
import type { LocalHost } from '../local-host.js';
import { unreadable, type Tree } from './tree.js';

const CAP_SYS_ADMIN = 1n << 21n;

interface Found {
  readonly stat: FileStat;
  /** Its paths on the host, the uppermost first. Only a directory has more than one. */
  readonly hostPaths: readonly string[];
}

/** `layers` has the uppermost first. Null where the server cannot read all of them, or their overlay xattrs. */
export async function openOverlayTree(
  host: LocalHost,
  layers: readonly string[],
  options: readonly string[],
): Promise<Tree | null> {
  const namespace = options.includes('userxattr') ? 'user' : 'trusted';
  // Without CAP_SYS_ADMIN the kernel silently hides trusted.* xattrs.
  if (namespace === 'trusted' && !(await canReadTrustedXattrs())) return null;
  const roots = await Promise.all(layers.map((layer) => resolveLinks(host.files, layer).catch(() => null)));
  const stat = roots[0]?.stat;
  const hostPaths = roots.flatMap((root) => (root?.stat ? [root.path] : []));
  return stat && hostPaths.length === layers.length
    ? new Overlay(host, { stat, hostPaths }, namespace)
    : null;
}

export async function canReadTrustedXattrs(): Promise<boolean> {
  // macOS has no /proc, and can reach a containerd in a virtual machine.
  const status = await readFile('/proc/self/status', 'utf8').catch(() => '');
  const effective = /^CapEff:\s*(\w+)/m.exec(status)?.[1];
  return (BigInt(`0x${effective ?? 0}`) & CAP_SYS_ADMIN) !== 0n;
}

class Overlay implements Tree {
  readonly #found = new Map<string, Promise<Found | null>>();

  constructor(
    readonly host: LocalHost,
    root: Found,
    readonly namespace: string,
  ) {
    this.#found.set('/', Promise.resolve(root));
  }

  async stat(path: string): Promise<FileStat | null> {
    return (await this.#find(path))?.stat ?? null;
  }

  async list(directory: string): Promise<DirectoryEntry[] | null> {
    const found = await this.#find(directory);
    if (found?.stat.kind !== 'directory') return null;
    const byName = new Map<string, DirectoryEntry | null>();
    for (const hostPath of found.hostPaths) {
      for (const entry of (await this.host.files.list(hostPath)) ?? []) {
        if (byName.has(entry.name)) continue;
        byName.set(
          entry.name,
          (await this.#isWhiteout(entry, posix.join(hostPath, entry.name))) ? null : entry,
        );
      }
    }
    return [...byName.values()].filter((entry) => entry !== null);
  }

  async read<T>(path: string, consume: (content: AsyncIterable<Buffer>) => Promise<T>): Promise<T | null> {
    const [hostPath] = (await this.#find(path))?.hostPaths ?? [];
    if (hostPath === undefined) return null;
    if (await this.#readXattr(hostPath, 'metacopy'))
      throw unreadable(`the content of ${path} lies in another layer (metacopy)`);
    return this.host.files.read(hostPath, consume);
  }

  #find(path: string): Promise<Found | null> {
    const pending = this.#found.get(path) ?? this.#search(path);
    this.#found.set(path, pending);
    return pending;
  }

  async #search(path: string): Promise<Found | null> {
    const parent = await this.#find(posix.dirname(path));
    let found: Found | null = null;
    for (const directory of parent?.stat.kind === 'directory' ? parent.hostPaths : []) {
      const hostPath = posix.join(directory, posix.basename(path));
      const stat = await this.host.files.stat(hostPath);
      if (!stat) continue;
      if (stat.kind !== 'directory')
        return found ?? ((await this.#isWhiteout(stat, hostPath)) ? null : { stat, hostPaths: [hostPath] });
      found = found
        ? { stat: found.stat, hostPaths: [...found.hostPaths, hostPath] }
        : { stat, hostPaths: [hostPath] };
      if ((await this.#readXattr(hostPath, 'opaque'))?.toString() === 'y') break;
      if (await this.#readXattr(hostPath, 'redirect'))
        throw unreadable(`${path} was moved from another layer (redirect_dir)`);
    }
    return found;
  }

  #readXattr(hostPath: string, name: string): Promise<Buffer | null> {
    return getAttribute(this.host.toLocalPath(hostPath), `${this.namespace}.overlay.${name}`);
  }

  async #isWhiteout({ kind }: Pick<FileStat, 'kind'>, hostPath: string): Promise<boolean> {
    const stats = kind === 'other' ? await lstat(this.host.toLocalPath(hostPath)).catch(() => null) : null;
    return stats !== null && stats.isCharacterDevice() && stats.rdev === 0;
  }
}
