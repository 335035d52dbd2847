// Finds the blobs that a tree, an image or a snapshot needs.
import { hasCode } from '../../model/errors.js';
import { readListing, type BlobReader } from '../trees/blobs.js';
import type { BlobId, Chunk, Entry } from '../trees/entry.js';
import type { Manifest, Manifests, SavedImage } from './manifests.js';
import type { Packs } from './packs.js';

export interface BlobVisitor {
  /** Returns false to skip what is below it. */
  listing(id: BlobId): boolean;
  chunk(id: BlobId): void | Promise<void>;
}

async function visitChunks(chunks: readonly Chunk[], visitor: BlobVisitor): Promise<void> {
  for (const [, id] of chunks) if (id) await visitor.chunk(id);
}

export async function visitTree(blobs: BlobReader, root: Entry, visitor: BlobVisitor): Promise<void> {
  const pending = [root];
  for (let entry; (entry = pending.pop());) {
    if (entry.type === 'file') await visitChunks(entry.chunks, visitor);
    else if (entry.type === 'directory' && visitor.listing(entry.listing))
      for (const child of (await readListing(blobs, entry)).values()) pending.push(child);
  }
}

export async function visitImage(
  blobs: BlobReader,
  { root, archive }: SavedImage,
  visitor: BlobVisitor,
): Promise<void> {
  await visitTree(blobs, root, visitor);
  for (const chunks of archive ? [archive.config, ...archive.layers] : []) await visitChunks(chunks, visitor);
}

/** Checks the index only, and remembers the answer. */
export async function isComplete(packs: Packs, root: Entry): Promise<boolean> {
  const visited = new Set<BlobId>();
  let hasAll = true;
  try {
    await visitTree(packs, root, {
      listing: (id) => !packs.completeListings.has(id) && !visited.has(id) && !!visited.add(id),
      chunk: (id) => void (hasAll &&= packs.packOf(id) !== undefined),
    });
  } catch (error) {
    if (hasCode(error, 'NOT_FOUND')) return false;
    throw error;
  }
  if (hasAll) for (const id of visited) packs.completeListings.add(id);
  return hasAll;
}

const SHARED = '';

/** Which snapshot needs each blob. Each is visited at most twice: for its first user, and when it turns out to be shared. */
export class Usage {
  readonly imageIds = new Map<string, string>();
  readonly #chunks = new Map<BlobId, string>();
  /** Apart from the chunks, since a file may have the same bytes as a listing. */
  readonly #listings = new Map<BlobId, string>();

  /** The result is incomplete if `mustStop` says so. Snapshots to which `userOf` gives one name count as one. */
  static async read(
    packs: Packs,
    manifests: Manifests,
    mustStop = (): boolean => false,
    userOf = (snapshotId: string): string => snapshotId,
  ): Promise<Usage> {
    const usage = new Usage();
    for (const snapshotId of await manifests.listSnapshots())
      for (const manifest of await manifests.readAll(snapshotId))
        if (!mustStop()) await usage.#add(packs, manifests, userOf(snapshotId), manifest);
    return usage;
  }

  has(id: BlobId): boolean {
    return this.#chunks.has(id) || this.#listings.has(id);
  }

  /** By snapshot, the bytes that no other needs. */
  ownBytes(packs: Packs): Map<string, number> {
    const sizes = new Map<string, number>();
    for (const users of [this.#chunks, this.#listings])
      for (const [id, user] of users) sizes.set(user, (sizes.get(user) ?? 0) + packs.sizeOf(id));
    return sizes;
  }

  async #add(
    packs: Packs,
    manifests: Manifests,
    snapshotId: string,
    { tree, memory, imageId }: Manifest,
  ): Promise<void> {
    const claim = (users: Map<string, string>, id: string): boolean => {
      const user = users.get(id);
      if (user === snapshotId || user === SHARED) return false;
      users.set(id, user === undefined ? snapshotId : SHARED);
      return true;
    };
    const visitor: BlobVisitor = {
      // What a lost listing named cannot be restored through it, so it does not keep the other snapshots from being freed.
      listing: (id) => packs.packOf(id) !== undefined && claim(this.#listings, id),
      chunk: (id) => void claim(this.#chunks, id),
    };
    for (const root of [tree, memory]) if (root) await visitTree(packs, root, visitor);
    const image = imageId && claim(this.imageIds, imageId) && (await manifests.readImage(imageId));
    if (image) await visitImage(packs, image, visitor);
  }
}
