import { fstatSync } from 'node:fs';
import type { IdMap } from '../../engines/snapshot-driver.js';
import { codeOf, messageOf, PortolanError } from '../../model/errors.js';
import type { Bytes } from '../trees/entry.js';
import { formatPath, joinPath } from '../trees/paths.js';
import { readOwnIdMap } from './attributes.js';
import { Cursor, lstat } from './cursor.js';
import { Flusher } from './flusher.js';
import { IS_LINUX, maySetXattr } from './libc.js';
import { listMountPoints } from './mounts.js';
import type { TreeOptions } from './protocol.js';
import { hasReliableTimes, type ScanCache } from './scan-cache.js';
import type { ServerLink } from './server-link.js';
import { StagedFiles } from './staged-files.js';

/** What one scan or write has to hand. */
export interface Walk {
  readonly cursor: Cursor;
  readonly server: ServerLink;
  readonly options: TreeOptions;
  readonly idMap: IdMap | null;
  /** Empty where stamps prove nothing. */
  readonly cache: ScanCache;
  readonly hasReliableTimes: boolean;
  readonly flusher: Flusher;
  readonly staged: StagedFiles;
  isMountPoint(name: Bytes): boolean;
}

/** A directory that the worker was given. */
export class LocalTree {
  readonly staged = new StagedFiles();

  constructor(
    readonly root: string,
    readonly options: TreeOptions,
    public cache: ScanCache,
  ) {}

  async walk<T>(server: ServerLink, work: (walk: Walk) => Promise<T>): Promise<T> {
    const { root, options } = this;
    const cursor = new Cursor(root, options.title);
    try {
      // Without the permission, the kernel would silently hide these attributes.
      if (options.xattrPrefix?.startsWith('trusted.') && !maySetXattr('.', `${options.xattrPrefix}portolan`))
        throw new PortolanError(
          'FORBIDDEN',
          `The overlay attributes of ${options.title} cannot be read. That needs the capability SYS_ADMIN.`,
        );
      const [mountPoints, isReliable] = [IS_LINUX ? listMountPoints(root) : null, hasReliableTimes('.')];
      const { dev } = fstatSync(cursor.rootFd, { bigint: true });
      return await work({
        cursor,
        server,
        options,
        idMap: options.usesHostIds ? readOwnIdMap() : null,
        cache: isReliable ? this.cache : new Map(),
        hasReliableTimes: isReliable,
        flusher: new Flusher(),
        staged: this.staged,
        isMountPoint: (name) =>
          mountPoints
            ? mountPoints.size > 0 && mountPoints.has(joinPath(cursor.path, name))
            : (lstat(name)?.dev ?? dev) !== dev,
      });
    } finally {
      cursor.close();
    }
  }
}

/** A system error has only a bare name. This adds the whole path, once. */
export function withPath(error: unknown, { cursor }: Walk, name: Bytes): unknown {
  if (error instanceof PortolanError || !codeOf(error) || error instanceof PathError) return error;
  const path = formatPath(joinPath(cursor.path, name));
  return new PathError(
    codeOf(error),
    `${messageOf(error).split(/, | '/)[0]} at ${path.slice(-500)} in ${cursor.title}`,
  );
}

class PathError extends Error {
  constructor(
    readonly code: string | undefined,
    message: string,
  ) {
    super(message);
  }
}
