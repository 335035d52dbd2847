// The records in memory: this server's own, which it changes, and the other servers', which it only reads.
import { EventEmitter, once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { abortableIterator } from '../changelog/abortable-iterator.js';
import type { RecordStore } from '../store/record-store.js';
import type { AnyRecord, Sandbox, Snapshot } from './records.js';

type RecordOf<Kind> = Extract<AnyRecord, { kind: Kind }>;
type RecordMap = ReadonlyMap<string, AnyRecord>;

export class Catalog {
  constructor(readonly recordMaps: () => RecordMap[]) {}

  get<Kind extends AnyRecord['kind']>(kind: Kind, id: string | null): RecordOf<Kind> | undefined {
    const record = this.recordMaps()
      .find((recordMap) => recordMap.has(id ?? ''))
      ?.get(id ?? '');
    return record?.kind === kind ? (record as RecordOf<Kind>) : undefined;
  }

  /** Oldest first. */
  all<Kind extends AnyRecord['kind']>(kind: Kind): RecordOf<Kind>[] {
    return this.recordMaps()
      .flatMap((recordMap) => [...recordMap.values()])
      .filter((record): record is RecordOf<Kind> => record.kind === kind)
      .toSorted((a, b) => (a.id < b.id ? -1 : 1));
  }

  readySnapshot(id: string | null): Snapshot | undefined {
    const snapshot = this.get('snapshot', id);
    return snapshot?.status === 'ready' ? snapshot : undefined;
  }

  /** An open fork that came from the snapshot. It needs that to be applied. */
  openForkOf(snapshotId: string): Sandbox | undefined {
    return this.all('sandbox').find(({ state, forkOf }) => state === 'open' && forkOf === snapshotId);
  }

  referencesRuntime(runtimeId: string): boolean {
    return this.readySnapshots().some(({ domains }) =>
      domains.some((each) => 'runtimeId' in each && each.runtimeId === runtimeId),
    );
  }

  readySnapshots(): Snapshot[] {
    return this.all('snapshot').filter(({ status }) => status === 'ready');
  }
}

/** This server's own records. A change is stored before it becomes visible. */
export class Records extends Catalog {
  /** The records of all servers, including this one. */
  readonly allServers: Catalog;
  readonly #store: RecordStore;
  readonly #serverId: string;
  readonly #own: Map<string, AnyRecord>;
  readonly #others = new Map<string, RecordMap>();
  /** Serializes reloads, so that an older read never replaces a newer one. */
  readonly #reloadQueue = pLimit(1);
  readonly #changes = new EventEmitter<{ change: [ids: readonly string[]] }>().setMaxListeners(0);

  private constructor(store: RecordStore, serverId: string, own: Map<string, AnyRecord>) {
    super(() => [own]);
    this.allServers = new Catalog(() => [own, ...this.#others.values()]);
    this.#store = store;
    this.#serverId = serverId;
    this.#own = own;
  }

  static async open(store: RecordStore, serverId: string): Promise<Records> {
    const records = new Records(store, serverId, await loadRecords(store, serverId));
    await records.reloadOthers();
    return records;
  }

  /** The server that owns the record, unless that is this one. */
  ownerOf(id: string): string | undefined {
    return [...this.#others].find(([, recordMap]) => recordMap.has(id))?.[0];
  }

  /** Re-reads the records of one other server, or of all of them. */
  reloadOthers(serverId?: string): Promise<void> {
    return this.#reloadQueue(async () => {
      const ids = serverId
        ? [serverId]
        : new Set([...this.#others.keys(), ...(await this.#store.listOwners())]);
      for (const id of ids) {
        if (id === this.#serverId) continue;
        const [before, after] = [this.#others.get(id), await loadRecords(this.#store, id)];
        this.#others.set(id, after);
        const recordIds = [...new Set([...(before?.keys() ?? []), ...after.keys()])];
        this.#publish(recordIds.filter((each) => !isDeepStrictEqual(before?.get(each), after.get(each))));
      }
    });
  }

  /** Yields no ids at first, and then those of the records that have been stored or dropped since the last yield. */
  followChanges(): AsyncIterableIterator<string[]> {
    const changes = this.#changes;
    return abortableIterator(async function* (signal) {
      const unsent = new Set<string>();
      const listener = (ids: readonly string[]): void => ids.forEach((id) => unsent.add(id));
      changes.on('change', listener);
      try {
        while (!signal.aborted) {
          const ids = [...unsent];
          unsent.clear();
          yield ids;
          if (unsent.size === 0) await once(changes, 'change', { signal }).catch(() => {});
        }
      } finally {
        changes.off('change', listener);
      }
    });
  }

  /** Atomic. */
  async put(...records: AnyRecord[]): Promise<void> {
    await this.#store.put(this.#serverId, records);
    for (const record of records) this.#own.set(record.id, record);
    this.#publish(records.map(({ id }) => id));
  }

  /** Updates memory only. For changes that need not survive a crash, such as progress, or cannot be stored now. */
  setInMemory(record: AnyRecord): void {
    this.#own.set(record.id, record);
  }

  async drop(ids: readonly string[]): Promise<void> {
    if (ids.length > 0) await this.#store.drop(this.#serverId, ids);
    for (const id of ids) this.#own.delete(id);
    this.#publish(ids);
  }

  #publish(ids: readonly string[]): void {
    if (ids.length > 0) this.#changes.emit('change', ids);
  }
}

async function loadRecords(store: RecordStore, serverId: string): Promise<Map<string, AnyRecord>> {
  return new Map(((await store.load(serverId)) as AnyRecord[]).map((record) => [record.id, record]));
}
