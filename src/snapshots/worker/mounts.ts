// Reads the kernel's mount tables. Device numbers would not show a bind mount.
import { closeSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import type { OverlayMount } from '../../engines/snapshot-driver.js';
import type { Bytes } from '../trees/entry.js';
import { toBuffer, toBytes } from '../trees/paths.js';

const unescape = (text: Bytes): Bytes =>
  text.replaceAll(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));
const asText = (field: Bytes): string => toBuffer(unescape(field)).toString();

function readMountTable(file: string): { root: Bytes; mountPoint: Bytes; type: string; options: Bytes }[] {
  return readFileSync(file, 'latin1')
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const [own = '', shared = ''] = line.split(' - ');
      const [type = '', , options = ''] = shared.split(' ');
      const [root = '', mountPoint = ''] = own.split(' ').slice(3);
      return { root, mountPoint, type, options };
    });
}

/** The mount points below `root`, relative to it. */
export function listMountPoints(root: string): Set<Bytes> {
  const prefix = `${toBytes(root)}/`;
  const all = readMountTable('/proc/self/mountinfo').map(({ mountPoint }) => unescape(mountPoint));
  return new Set(all.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length)));
}

/** Which directory of its file system is mounted at `path`. Null if nothing is. Unlike a device's number, this outlasts a reboot. */
export function readMountedRoot(path: string): Bytes | null {
  const table = process.platform === 'linux' ? readMountTable('/proc/self/mountinfo') : [];
  return table.findLast(({ mountPoint }) => unescape(mountPoint) === toBytes(path))?.root ?? null;
}

/** The overlay mounts in the namespaces of all visible processes. */
export function listOverlayMounts(procPath: string): OverlayMount[] {
  const seen = new Set<string>();
  const mounts = new Map<string, OverlayMount>();
  for (const pid of readdirSync(procPath).filter((name) => /^\d+$/.test(name))) {
    const file = `${procPath}/${pid}/mountinfo`;
    try {
      // A mount's id belongs to one namespace, so the table's start identifies it.
      const start = readStart(file);
      if (seen.has(start)) continue;
      for (const { mountPoint, type, options } of readMountTable(file))
        if (type === 'overlay')
          mounts.set(`${mountPoint} ${options}`, {
            mountPoint: asText(mountPoint),
            options: options.split(',').map(asText),
          });
      seen.add(start);
    } catch {
      // The process has ended.
    }
  }
  return [...mounts.values()];
}

function readStart(file: string): string {
  const [fd, start] = [openSync(file, 'r'), Buffer.alloc(48)];
  try {
    return start.toString('latin1', 0, readSync(fd, start));
  } finally {
    closeSync(fd);
  }
}
