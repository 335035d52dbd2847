import { LRUCache } from 'lru-cache';
import { isWithin } from '../derive/paths.js';
import type { Engine } from '../engines/engine.js';
import { resolveLinks, type FileStat } from '../engines/files.js';
import type { LocalHost } from '../engines/local-host.js';

/** What Docker Desktop and Podman machine share by default, beside the home directory. */
const MACOS_SHARES = ['/Users', '/Volumes', '/private'];

/** Where a container shows a source. */
export interface MountedAt {
  readonly containerId: string;
  readonly target: string;
}

/** Decides whether the source of a bind mount is the host's path of that name. An engine in a VM has only some. */
export class VmSharedPaths {
  /** Kept for one connection, so that a directory which is being written to need not match twice. */
  readonly #confirmed = new LRUCache<string, true>({ max: 10_000 });

  constructor(
    readonly engine: Engine,
    readonly host: LocalHost,
  ) {}

  async isShared(source: string, mountedAt: MountedAt | undefined): Promise<boolean> {
    if (this.engine.sharesHostFiles || this.host.isDeclaredShared(source) || this.#confirmed.get(source))
      return true;
    const isConfirmed =
      mountedAt !== undefined && (await this.#compare(source, mountedAt).catch(() => false));
    if (isConfirmed) this.#confirmed.set(source, true);
    return isConfirmed;
  }

  /** Only in the usual shares, since a copy that was made in the VM can have the original's time too. */
  async #compare(source: string, { containerId, target }: MountedAt): Promise<boolean> {
    const { files, home } = this.host;
    const shares = [
      (await resolveLinks(files, home)).path,
      ...(process.platform === 'darwin' ? MACOS_SHARES : []),
    ];
    const { path, stat: before } = await resolveLinks(files, source);
    if (!shares.some((share) => share !== '/' && isWithin(share, path))) return false;
    const inContainer = this.engine.openFiles?.(containerId);
    const seen = before && inContainer && (await resolveLinks(inContainer, target)).stat;
    return !!seen && (isSameFile(before, seen) || isSameFile(await files.stat(path), seen));
  }
}

function isSameFile(onHost: FileStat | null, seen: FileStat): boolean {
  const [ours, theirs] = [onHost?.modifiedAtMs, seen.modifiedAtMs];
  if (!ours || !theirs || onHost?.kind !== seen.kind) return false;
  // sshfs has whole seconds.
  return theirs === ours || theirs === ours - (ours % 1000);
}
