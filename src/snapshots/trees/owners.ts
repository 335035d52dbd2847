// Translates user and group ids between a user namespace and its parent.
import type { IdMap, IdRange } from '../../engines/snapshot-driver.js';
import type { BlobStore } from './blobs.js';
import type { Attributes, DirectoryEntry, Xattr } from './entry.js';
import { mapEntries } from './traverse.js';

/** `inward` gives the ids that the container sees. */
type Direction = 'inward' | 'outward';

/** What the kernel shows for an id that has no mapping. */
const OVERFLOW_ID = 65_534;

const ACL_XATTRS = new Set(['system.posix_acl_access', 'system.posix_acl_default']);
const [ACL_USER, ACL_GROUP] = [2, 8];
/** Version 3 is version 2 followed by the id of the root user that it applies to. */
const [CAPABILITY_V2_BYTES, CAPABILITY_V3_BYTES] = [20, 24];
const CAPABILITY_VERSION_OFFSET = 3;

export function mapId(id: number, ranges: readonly IdRange[], direction: Direction): number | undefined {
  for (const [inside, outside, length] of ranges) {
    const [from, to] = direction === 'inward' ? [outside, inside] : [inside, outside];
    if (id >= from && id < from + length) return id - from + to;
  }
  return undefined;
}

/** After a 4-byte version, each entry has a 2-byte tag, 2 bytes of permissions and a 4-byte id. */
function mapAcl(acl: Buffer, { uids, gids }: IdMap, direction: Direction): Buffer {
  for (let offset = 4; offset + 8 <= acl.length; offset += 8) {
    const tag = acl.readUInt16LE(offset);
    if (tag !== ACL_USER && tag !== ACL_GROUP) continue;
    const id = mapId(acl.readUInt32LE(offset + 4), tag === ACL_USER ? uids : gids, direction);
    acl.writeUInt32LE(id ?? OVERFLOW_ID, offset + 4);
  }
  return acl;
}

function mapCapability(value: Buffer, { uids }: IdMap, direction: Direction): Buffer {
  const version = value[CAPABILITY_VERSION_OFFSET];
  const isV2 = version === 2 && value.length === CAPABILITY_V2_BYTES;
  if (!isV2 && !(version === 3 && value.length === CAPABILITY_V3_BYTES)) return value;
  // The parent's own capabilities apply in the namespace too, even if its root has no id there.
  const unmapped = isV2 && direction === 'inward' ? 0 : OVERFLOW_ID;
  const root = mapId(isV2 ? 0 : value.readUInt32LE(CAPABILITY_V2_BYTES), uids, direction) ?? unmapped;
  const mapped = Buffer.concat([value], root === 0 ? CAPABILITY_V2_BYTES : CAPABILITY_V3_BYTES);
  mapped[CAPABILITY_VERSION_OFFSET] = root === 0 ? 2 : 3;
  if (root !== 0) mapped.writeUInt32LE(root, CAPABILITY_V2_BYTES);
  return mapped;
}

function mapXattr([name, value]: Xattr, idMap: IdMap, direction: Direction): Xattr {
  const map = name === 'security.capability' ? mapCapability : ACL_XATTRS.has(name) ? mapAcl : undefined;
  return [name, map ? map(Buffer.from(value, 'base64'), idMap, direction).toString('base64') : value];
}

/** Maps the owner, the group, the ids in ACLs and the root id of capabilities. */
export function mapAttributes<T extends Attributes>(entry: T, idMap: IdMap, direction: Direction): T {
  return {
    ...entry,
    uid: mapId(entry.uid, idMap.uids, direction) ?? OVERFLOW_ID,
    gid: mapId(entry.gid, idMap.gids, direction) ?? OVERFLOW_ID,
    ...(entry.xattrs && { xattrs: entry.xattrs.map((xattr) => mapXattr(xattr, idMap, direction)) }),
  };
}

export async function mapOwners(
  blobs: BlobStore,
  root: DirectoryEntry,
  idMap: IdMap | null,
  direction: Direction,
): Promise<DirectoryEntry> {
  if (!idMap) return root;
  const map = <T extends Attributes>(entry: T): T => mapAttributes(entry, idMap, direction);
  return mapEntries(blobs, map(root), map);
}
