// containerd returns a snapshot as the list of mounts that would assemble it.
import type { LocalHost } from '../local-host.js';
import { openHostTree, type Tree } from '../trees/tree.js';
import type { Mount } from './client.js';

function optionOf({ options }: Mount, name: string): string | undefined {
  return options.find((option) => option.startsWith(`${name}=`))?.slice(name.length + 1);
}

function layersOf(mount: Mount): string[] {
  return [optionOf(mount, 'upperdir') ?? [], optionOf(mount, 'lowerdir')?.split(':') ?? []].flat();
}

/** Null if the server cannot reach the snapshot, or if it is of another type, such as a block device. */
export async function openSnapshotTree(
  host: LocalHost,
  [mount, ...more]: readonly Mount[],
): Promise<Tree | null> {
  if (!mount || more.length > 0) return null;
  if (mount.type === 'bind') return openHostTree(host, mount.source).catch(() => null);
  // Loaded here, since it needs a native module that nothing else does.
  const { openOverlayTree } = await import('../trees/overlay.js');
  return mount.type === 'overlay' ? openOverlayTree(host, layersOf(mount), mount.options) : null;
}

/** A second writable mount of an overlay would clear the work directory of the running container's mount. */
export function toReadOnlyMounts(mounts: readonly Mount[]): Mount[] {
  return mounts.map((mount) => {
    if (mount.type !== 'overlay') return mount;
    const others = mount.options.filter(
      (option) => !/^(upperdir=|workdir=|lowerdir=|volatile$)/.test(option),
    );
    return { ...mount, options: [...others, `lowerdir=${layersOf(mount).join(':')}`] };
  });
}
