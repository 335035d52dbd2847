// The files that name the repository's roots: what each snapshot holds of each domain, and the saved images.
import type { ImageInfo, WritableLayer } from '../../engines/snapshot-driver.js';
import { parseJson } from '../../engines/reply-schemas.js';
import { PortolanError } from '../../model/errors.js';
import type { Chunk, DirectoryEntry } from '../trees/entry.js';
import type { RepositoryFiles } from './files.js';

/** Whose user ids a tree has: the host's, the engine's own, or those of a container with the engine's default mapping. */
export type Owners = 'host' | 'engine' | 'container';

/** One domain of one snapshot. It holds secrets. */
export interface Manifest<Config = object> {
  /** A container's config, or a volume's definition. */
  readonly config: Config;
  /** Left out where the engine stores the files. A container's is its writable layer if `layer` is set, else all its files. */
  readonly tree?: DirectoryEntry;
  readonly owners?: Owners;
  /** For a host directory: what was mounted on it, or null if nothing was. */
  readonly mountedRoot?: string | null;
  readonly layer?: WritableLayer;
  /** The images of a container's processes. */
  readonly memory?: DirectoryEntry;
  /** The saved image below the layer. */
  readonly imageId?: string;
  /** True if the container's tag named that image. */
  readonly ownsTag?: boolean;
  /** The definitions of a container's volumes, by name, whether or not their files are kept. */
  readonly volumes?: Readonly<Record<string, object>>;
}

export interface SavedImage {
  /** All its files, as its containers see them. */
  readonly root: DirectoryEntry;
  /** What it takes to load the same image again. Null if the engine could not give it. */
  readonly archive: {
    readonly info: ImageInfo;
    readonly config: readonly Chunk[];
    readonly layers: readonly (readonly Chunk[])[];
  } | null;
}

const fileNameOf = (id: string): string => `${encodeURIComponent(id.replace('sha256:', ''))}.json`;

export class Manifests {
  constructor(readonly files: RepositoryFiles) {}

  read(snapshotId: string, boundaryId: string): Promise<Manifest | null> {
    return this.#readJson(`snapshots/${snapshotId}/${fileNameOf(boundaryId)}`);
  }

  /** Its blobs must be on disk. */
  write(snapshotId: string, boundaryId: string, manifest: Manifest): Promise<void> {
    return this.files.write(`snapshots/${snapshotId}/${fileNameOf(boundaryId)}`, JSON.stringify(manifest));
  }

  listSnapshots(): Promise<string[]> {
    return this.files.list('snapshots');
  }

  async readAll(snapshotId: string): Promise<Manifest[]> {
    const names = await this.files.list(`snapshots/${snapshotId}`);
    const all = await Promise.all(
      names.map((name) => this.#readJson<Manifest>(`snapshots/${snapshotId}/${name}`)),
    );
    return all.filter((each) => each !== null);
  }

  remove(snapshotId: string): Promise<void> {
    return this.files.remove(`snapshots/${snapshotId}`);
  }

  readImage(imageId: string): Promise<SavedImage | null> {
    return this.#readJson(`images/${fileNameOf(imageId)}`);
  }

  async requireImage(imageId: string): Promise<SavedImage> {
    const image = await this.readImage(imageId);
    if (image) return image;
    throw new PortolanError('NOT_FOUND', `The snapshot's copy of the image ${imageId} is missing.`);
  }

  writeImage(imageId: string, image: SavedImage): Promise<void> {
    return this.files.write(`images/${fileNameOf(imageId)}`, JSON.stringify(image));
  }

  async removeImagesExcept(imageIds: Iterable<string>): Promise<void> {
    const kept = new Set([...imageIds].map(fileNameOf));
    for (const name of await this.files.list('images'))
      if (!kept.has(name)) await this.files.remove(`images/${name}`);
  }

  async #readJson<T>(path: string): Promise<T | null> {
    const content = await this.files.read(path);
    const parsed = content && parseJson(content.toString());
    if (content === null || (typeof parsed === 'object' && parsed !== null)) return parsed as T | null;
    throw new PortolanError('NOT_FOUND', `The snapshot's file ${this.files.pathOf(path)} is damaged.`);
  }
}
