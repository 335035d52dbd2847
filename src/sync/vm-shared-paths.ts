import { LRUCache } from 'lru-cache';
import { isWithin } from '../derive/paths.js';
import type { Engine } from '../engines/engine.js';
import { resolveLinks, type FileStat } from '../engines/files.js';
import type { LocalHost } from '../engines/local-host.js';

/** What Docker Desktop and Podman machine share by default, beside the home directory. */
const MACOS_SHARES = ['/Users', '/Volumes', '/private'];

/** A container that mounts a source, and the mount's target. */
export interface MountedAt {
  readonly containerId: string;
  readonly target: string;
}

/** Decides whether a bind mount's source is the same path on the host. An engine in a VM shares only some host paths. */
export class VmSharedPaths {
  /** Cached per connection, so that a directory that is being written to has to match only once. */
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

  /** Compares only under the default shares, since a copy made in the VM can have the original's mtime too. */
  async #compare(source: string, { containerId, target }: MountedAt): Promise<boolean> {
    const { files, home } = this.host;
    const shares = [
      (await resolveLinks(files, home)).path,
      ...(process.platform === 'darwin' ? MACOS_SHARES : []),
    ];
    const { path, stat: before } = await resolveLinks(files, source);
    if (!shares.some((share) => share !== '/' && isWithin(share, path))) return false;
    const inContainer = this.engine.openFiles?.(containerId);
    const containerStat = before && inContainer && (await resolveLinks(inContainer, target)).stat;
    return (
      !!containerStat &&
      (isSameFile(before, containerStat) || isSameFile(await files.stat(path), containerStat))
    );
  }
}

function isSameFile(onHost: FileStat | null, containerStat: FileStat): boolean {
  const [hostTime, containerTime] = [onHost?.modifiedAtMs, containerStat.modifiedAtMs];
  if (!hostTime || !containerTime || onHost?.kind !== containerStat.kind) return false;
  // sshfs truncates times to whole seconds.
  return containerTime === hostTime || containerTime === hostTime - (hostTime % 1000);
}
