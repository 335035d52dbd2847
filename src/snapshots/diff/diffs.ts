import { LRUCache } from 'lru-cache';
import { PortolanError } from '../../model/errors.js';
import { withWorkers } from '../access/workers.js';
import type { SnapshotContext } from '../context.js';
import type { QueryQueue } from '../query-queue.js';
import type { PackWriter } from '../repository/pack-writer.js';
import { lengthOf, type BlobId } from '../trees/entry.js';
import { MAX_PATCH_BYTES, readPatch } from '../trees/patch.js';
import { readChanges, type DiffRequest, type FileChange } from './diff.js';

/** One diff's changes. The content for their patches is fetched only when the first is asked for. */
export class Diff {
  #content: { readonly blobs: Promise<PackWriter>; readonly pruneCount: number } | undefined;

  constructor(
    readonly context: SnapshotContext,
    readonly queue: QueryQueue,
    readonly request: DiffRequest,
    readonly changes: readonly FileChange[],
  ) {}

  readPatch(change: FileChange): Promise<string | null> {
    return this.context.repository.use(async (stored) => {
      const ids = chunkIdsOf(change);
      const blobs = ids.every((id) => stored.has(id)) ? stored : await this.#fetchContent();
      if (!ids.every((id) => blobs.has(id)))
        throw new PortolanError('CONFLICT', `${change.path} has changed again. Ask for the diff again.`);
      return readPatch(blobs, change.path, change.before, change.after);
    });
  }

  #fetchContent(): Promise<PackWriter> {
    const { pruneCount } = this.context.repository;
    if (this.#content?.pruneCount !== pruneCount) {
      const wanted = new Set(this.changes.flatMap(chunkIdsOf));
      this.#content = {
        pruneCount,
        blobs: this.queue
          .run(['content', keyOf(this.request), [...wanted]], () =>
            runDiff(this.context, this.request, wanted),
          )
          .then(({ blobs }) => blobs),
      };
    }
    return this.#content.blobs;
  }
}

/** None if either side is too large for a patch. */
function chunkIdsOf({ before, after }: FileChange): BlobId[] {
  const files = [before, after].filter((entry) => entry?.type === 'file');
  if (files.some((file) => lengthOf(file) > MAX_PATCH_BYTES)) return [];
  return files.flatMap(({ chunks }) => chunks.flatMap(([, id]) => id ?? []));
}

/** Nothing is flushed, so a diff adds to the repository only what does not fit in memory, as garbage. */
function runDiff(
  context: SnapshotContext,
  request: DiffRequest,
  wanted: ReadonlySet<BlobId>,
): Promise<{ changes: FileChange[]; blobs: PackWriter }> {
  return withWorkers(context, async (workers) => {
    try {
      return { changes: await readChanges(workers, request, wanted), blobs: workers.blobs };
    } finally {
      context.repository.hasGarbage ||= workers.blobs.hasWritten;
    }
  });
}

/** Keeps the last few diffs, so that their later pages are consistent with the first. */
export class Diffs {
  readonly #recent = new LRUCache<string, Diff>({ max: 4, ttl: 5 * 60_000, ttlAutopurge: true });

  constructor(
    readonly context: SnapshotContext,
    readonly queue: QueryQueue,
  ) {}

  findRecent(request: DiffRequest): Diff | undefined {
    return this.#recent.get(keyOf(request));
  }

  read(request: DiffRequest): Promise<Diff> {
    const { context, queue } = this;
    return queue.run(['diff', keyOf(request)], async () => {
      const diff = new Diff(context, queue, request, (await runDiff(context, request, new Set())).changes);
      this.#recent.set(keyOf(request), diff);
      return diff;
    });
  }
}

const keyOf = ({ snapshot, to, ...filters }: DiffRequest): string =>
  JSON.stringify([snapshot.id, to?.id, filters]);
