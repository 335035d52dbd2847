// The content-addressed store of all snapshots of one server. docs/repository.md describes its format.
import { PortolanError } from '../../model/errors.js';
import { RepositoryFiles } from './files.js';
import { Manifests } from './manifests.js';
import { PackWriter } from './pack-writer.js';
import { Packs } from './packs.js';
import { prune } from './prune.js';
import { Usage } from './reachability.js';

const FORMAT_VERSION = '1';
/** The index takes about 150 bytes of memory for each blob, so an idle server drops it. */
const IDLE_MS = 10 * 60_000;

export class Repository {
  readonly files: RepositoryFiles;
  readonly manifests: Manifests;
  /** True if there may be blobs that no snapshot needs. */
  hasGarbage = false;
  /** Goes up whenever blobs may have been deleted. */
  pruneCount = 0;
  #packs: Promise<Packs> | undefined;
  #users = 0;
  #lastUsedAt = 0;
  #pruning: Promise<unknown> = Promise.resolve();
  #ownBytes: { readonly key: string; readonly sizes: Promise<Map<string, number>> } | undefined;

  constructor(directory: string) {
    this.files = new RepositoryFiles(directory);
    this.manifests = new Manifests(this.files);
  }

  /** No blob is deleted while `work` runs. Afterwards, those that no manifest refers to may be. */
  async use<T>(work: (blobs: PackWriter) => Promise<T>): Promise<T> {
    this.#users++;
    let blobs: PackWriter | undefined;
    try {
      await this.#pruning;
      blobs = new PackWriter(await this.#openPacks());
      if (this.#users === 1) await blobs.packs.forgetDamaged();
      return await work(blobs);
    } finally {
      await blobs?.settle();
      this.#lastUsedAt = performance.now();
      if (--this.#users === 0) blobs?.packs.closeFiles();
    }
  }

  /** Gives way to any other use of the repository, and then leaves `hasGarbage` set. One call at a time. */
  async prune(): Promise<void> {
    if (!this.hasGarbage || this.#users > 0) return;
    this.hasGarbage = false;
    this.pruneCount++;
    const pruning = this.#openPacks().then(async (packs) => {
      const isDone = await prune(packs, this.manifests, () => this.#users > 0).finally(() =>
        packs.closeFiles(),
      );
      this.hasGarbage ||= !isDone;
    });
    this.#pruning = pruning.catch(() => (this.hasGarbage = true));
    await pruning;
  }

  dropIndexIfIdle(): void {
    if (this.#users === 0 && performance.now() - this.#lastUsedAt > IDLE_MS) this.#packs = undefined;
  }

  /** By snapshot, what deleting it alone would free. It is computed once for each `key`, which names the snapshots. */
  readOwnBytes(key: string): Promise<Map<string, number>> {
    if (this.#ownBytes?.key !== key) {
      const sizes = this.use(async ({ packs }) => (await Usage.read(packs, this.manifests)).ownBytes(packs));
      sizes.catch(() => (this.#ownBytes = undefined));
      this.#ownBytes = { key, sizes };
    }
    return this.#ownBytes.sizes;
  }

  /** What deleting all of these snapshots would free. */
  readBytesOnlyIn(snapshotIds: ReadonlySet<string>): Promise<number> {
    return this.use(async ({ packs }) => {
      const usage = await Usage.read(packs, this.manifests, undefined, (id) =>
        snapshotIds.has(id) ? 'these' : 'others',
      );
      return usage.ownBytes(packs).get('these') ?? 0;
    });
  }

  #openPacks(): Promise<Packs> {
    const open = async (): Promise<Packs> => {
      const version = (await this.files.read('version'))?.toString().trim();
      if (version === undefined) await this.files.write('version', `${FORMAT_VERSION}\n`);
      else if (version !== FORMAT_VERSION)
        throw new PortolanError(
          'UNSUPPORTED',
          `The snapshots in ${this.files.directory} have the format ${version.slice(0, 20)}, which needs a newer Portolan.`,
        );
      return Packs.open(this.files);
    };
    return (this.#packs ??= open().catch((error: unknown) => {
      this.#packs = undefined;
      throw error;
    }));
  }
}
