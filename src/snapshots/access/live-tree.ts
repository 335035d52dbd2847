import { codeOf } from '../../model/errors.js';
import { readScanCache, writeScanCache } from '../repository/scan-caches.js';
import { visitDifferences } from '../trees/differences.js';
import type { Bytes, DirectoryEntry, Entry } from '../trees/entry.js';
import type { ScanOptions, WriteOptions } from '../worker/protocol.js';
import { findHelperRoute, findRoute, isRoot, sourceKeyOf, type TreeSource } from './sources.js';
import type { CallOptions, Meter, WorkerClient } from './worker-client.js';
import type { Slot, Workers } from './workers.js';

/** A volume, host directory or writable layer, as it is now. */
export class LiveTree {
  #slot: Slot;
  #client: Promise<WorkerClient> | undefined;

  private constructor(
    readonly workers: Workers,
    readonly source: TreeSource,
    slot: Slot,
  ) {
    this.#slot = slot;
  }

  /** Open all the trees of an operation before using one, so that they share a worker. */
  static async open(workers: Workers, source: TreeSource): Promise<LiveTree> {
    return new LiveTree(workers, source, workers.reserve(await findRoute(workers.context, source)));
  }

  scan(options: Partial<ScanOptions> = {}, meter?: Meter): Promise<DirectoryEntry> {
    const request = { maxSentFileBytes: null, waitsForLargeFiles: true, ...options };
    return this.#withAccess((client, index) => client.call('scan', { ...request, index }, { meter }));
  }

  /** The bytes that it takes on disk. */
  measure(): Promise<number> {
    return this.#withAccess((client, index) => client.call('measure', { index }));
  }

  /** These, or all. Only for files that are Portolan's own: nothing is saved. */
  async removeEntries(names?: readonly Bytes[]): Promise<void> {
    await this.#withAccess(
      (client, index) => client.call('removeEntries', { index, names }),
      ['EACCES', 'EPERM'],
    );
  }

  /** Repeats the call in a helper if this process is not permitted to make it. */
  async #withAccess<T>(
    call: (client: WorkerClient, index: number) => Promise<{ result: T }>,
    refusals: readonly string[] = ['EACCES'],
  ): Promise<T> {
    try {
      return (await call(await this.#connect(), this.#slot.index)).result;
    } catch (error) {
      if (!refusals.includes(codeOf(error) ?? '') || this.#slot.isHelper) throw error;
      await this.#switchToHelper();
      return this.#withAccess(call);
    }
  }

  /** After a scan that sent all content and returned `root`, once that is on disk. */
  async saveScanCache(root: DirectoryEntry): Promise<void> {
    await writeScanCache(this.workers.blobs.packs, sourceKeyOf(this.source), root, await this.#exportCache());
  }

  /** Rejects, with nothing changed, if this server could neither make this change nor revert it. */
  async #prepareWrite(from: DirectoryEntry, to: DirectoryEntry): Promise<void> {
    if (isRoot() || this.#slot.isHelper) return;
    let needsRoot = false;
    await visitDifferences(
      this.workers.blobs,
      from,
      to,
      (a, b) => void (needsRoot ||= !isOwn(a) || !isOwn(b)),
    );
    if (needsRoot) await this.#switchToHelper();
  }

  /** Writes the large files of that change in advance, which shortens the time for which containers are stopped. */
  async stage(from: DirectoryEntry, to: DirectoryEntry): Promise<void> {
    await this.#prepareWrite(from, to);
    await (await this.#connect()).call('stage', { from, to, onUnknown: 'save', index: this.#slot.index });
  }

  /** Returns the paths that a mount, or a directory with new files, kept from being restored. */
  async write(options: WriteOptions, callOptions: CallOptions): Promise<Bytes[]> {
    await this.#prepareWrite(options.from, options.to);
    return (await (await this.#connect()).call('write', { ...options, index: this.#slot.index }, callOptions))
      .result;
  }

  async #switchToHelper(): Promise<void> {
    const cache = await this.#exportCache();
    this.#slot = this.workers.reserve(await findHelperRoute(this.workers.context, this.source));
    await (this.#client = this.#open(cache));
  }

  async #exportCache(): Promise<Buffer> {
    return (await (await this.#connect()).call('exportCache', { index: this.#slot.index })).payload;
  }

  #connect(): Promise<WorkerClient> {
    return (this.#client ??= this.#open(readScanCache(this.workers.blobs.packs, sourceKeyOf(this.source))));
  }

  async #open(cache: Buffer | Promise<Buffer>): Promise<WorkerClient> {
    const [{ source }, { index, isHelper, path }] = [this, this.#slot];
    const [client, payload] = await Promise.all([this.#slot.connect(), cache]);
    const options = {
      index,
      path,
      title: source.title,
      exclude: source.exclude,
      skipsSockets: source.kind === 'directory',
      usesHostIds: isHelper && source.owners === 'host',
      xattrPrefix: source.kind === 'layer' ? source.xattrPrefix : null,
    };
    await client.call('open', options, { payload });
    return client;
  }
}

/** Whether this process, which is not root, could create or delete the entry. */
function isOwn(entry: Entry | undefined): boolean {
  if (!entry || entry.type === 'mount') return true;
  const groups = [process.getegid?.(), ...(process.getgroups?.() ?? [])];
  return (
    entry.uid === process.geteuid?.() &&
    groups.includes(entry.gid) &&
    !('device' in entry) &&
    !entry.xattrs?.some(([name]) => /^(security|trusted)\./.test(name))
  );
}
