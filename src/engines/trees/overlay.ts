// The layers of an overlay mount, merged as the kernel would. The mount itself is seldom in the server's sight.
import { lstat, readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { getAttribute } from '@napi-rs/xattr';
import { resolveLinks, type DirectoryEntry, type FileStat } from '../files.js';
import type { LocalHost } from '../local-host.js';
import { unreadable, type Tree } from './tree.js';

const CAP_SYS_ADMIN = 1n << 21n;

interface Found {
  readonly stat: FileStat;
  /** Its places on the host, the uppermost first. Only a directory has more than one. */
  readonly places: readonly string[];
}

/** `layers` has the uppermost first. Null where the server cannot read them all, or not their marks. */
export async function openOverlayTree(
  host: LocalHost,
  layers: readonly string[],
  options: readonly string[],
): Promise<Tree | null> {
  const namespace = options.includes('userxattr') ? 'user' : 'trusted';
  // Without this the kernel hides the marks, and says nothing of it.
  if (namespace === 'trusted' && !(await seesTrustedAttributes())) return null;
  const roots = await Promise.all(layers.map((layer) => resolveLinks(host.files, layer).catch(() => null)));
  const stat = roots[0]?.stat;
  const places = roots.flatMap((root) => (root?.stat ? [root.path] : []));
  return stat && places.length === layers.length ? new Overlay(host, { stat, places }, namespace) : null;
}

async function seesTrustedAttributes(): Promise<boolean> {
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
    for (const place of found.places) {
      for (const entry of (await this.host.files.list(place)) ?? []) {
        if (byName.has(entry.name)) continue;
        byName.set(entry.name, (await this.#isWhiteout(entry, posix.join(place, entry.name))) ? null : entry);
      }
    }
    return [...byName.values()].filter((entry) => entry !== null);
  }

  async read<T>(path: string, consume: (content: AsyncIterable<Buffer>) => Promise<T>): Promise<T | null> {
    const [place] = (await this.#find(path))?.places ?? [];
    if (place === undefined) return null;
    if (await this.#mark(place, 'metacopy'))
      throw unreadable(`the content of ${path} lies in another layer (metacopy)`);
    return this.host.files.read(place, consume);
  }

  #find(path: string): Promise<Found | null> {
    const finding = this.#found.get(path) ?? this.#search(path);
    this.#found.set(path, finding);
    return finding;
  }

  async #search(path: string): Promise<Found | null> {
    const parent = await this.#find(posix.dirname(path));
    let found: Found | null = null;
    for (const directory of parent?.stat.kind === 'directory' ? parent.places : []) {
      const place = posix.join(directory, posix.basename(path));
      const stat = await this.host.files.stat(place);
      if (!stat) continue;
      if (stat.kind !== 'directory')
        return found ?? ((await this.#isWhiteout(stat, place)) ? null : { stat, places: [place] });
      found = found ? { stat: found.stat, places: [...found.places, place] } : { stat, places: [place] };
      if ((await this.#mark(place, 'opaque'))?.toString() === 'y') break;
      if (await this.#mark(place, 'redirect'))
        throw unreadable(`${path} was moved from another layer (redirect_dir)`);
    }
    return found;
  }

  #mark(place: string, name: string): Promise<Buffer | null> {
    return getAttribute(this.host.seenAt(place), `${this.namespace}.overlay.${name}`);
  }

  async #isWhiteout({ kind }: Pick<FileStat, 'kind'>, place: string): Promise<boolean> {
    const stats = kind === 'other' ? await lstat(this.host.seenAt(place)).catch(() => null) : null;
    return stats !== null && stats.isCharacterDevice() && stats.rdev === 0;
  }
}
