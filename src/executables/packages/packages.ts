import { readWhole, resolveLinks } from '../../engines/files.js';
import { codeOf, nullIfUnreadable, PortolanError } from '../../model/errors.js';
import type { LookupSession } from '../lookup-session.js';
import { PromiseCache } from '../promise-cache.js';
import { readApk } from './apk.js';
import { readDpkg, readStatusDirectory } from './dpkg.js';
import { PackageIndex } from './package-index.js';
import { readRpm } from './rpm.js';

export const MAX_DATABASE_BYTES = 256 * 1024 * 1024;
/** Real ones have a few megabytes. */
export const MAX_TEXT_DATABASE_BYTES = 64 * 1024 * 1024;
export const RPM_DIRECTORIES = ['/var/lib/rpm', '/usr/lib/sysimage/rpm'];

type Reader = (index: PackageIndex, session: LookupSession, realPath: string) => Promise<void>;

const readDatabase = async (
  session: LookupSession,
  path: string,
  maxBytes = MAX_TEXT_DATABASE_BYTES,
): Promise<Buffer> => (await readWhole(session.target.files, path, maxBytes)) ?? Buffer.alloc(0);

const dpkg: Reader = async (index, session, path) => {
  const info = await session.locate('/var/lib/dpkg/info');
  if (info?.stat)
    await readDpkg(index, session.target.files, info.path, (await readDatabase(session, path)).toString());
};
const distroless: Reader = (index, session, path) => readStatusDirectory(index, session.target.files, path);
const apk: Reader = async (index, session, path) =>
  readApk(index, (await readDatabase(session, path)).toString());
const rpm: Reader = async (index, session, path) =>
  readRpm(index, await readDatabase(session, path, MAX_DATABASE_BYTES));

/** Each path is written at every install. The first that exists and is not empty is used. */
const DATABASES: readonly (readonly [string, Reader])[] = [
  ['/var/lib/dpkg/status', dpkg],
  ['/lib/apk/db/installed', apk],
  ['/var/lib/dpkg/status.d', distroless],
  ...RPM_DIRECTORIES.flatMap((directory) =>
    ['rpmdb.sqlite', 'Packages'].map((name) => [`${directory}/${name}`, rpm] as const),
  ),
];

export class Packages {
  /** One for each image in use, of a few megabytes. */
  readonly #indexes = new PromiseCache<PackageIndex>(32);

  /** Empty if the target has no package database, or a corrupt one. */
  async readIndex(session: LookupSession): Promise<PackageIndex> {
    for (const [path, read] of DATABASES) {
      const stat = await session.stat(path).catch(nullIfUnreadable);
      if (!stat || (stat.kind === 'file' && stat.size === 0)) continue;
      const stamp = stat.kind === 'link' ? (await resolveLinks(session, path)).stat?.stamp : stat.stamp;
      return this.#indexes.getOrRetry(
        [await session.resolveCacheScope(path), path, stamp].join(' '),
        async () => {
          const index = new PackageIndex();
          await read(index, session, (await resolveLinks(session, path)).path).catch((error: unknown) => {
            // A reader throws a plain error for a corrupt database. An error with a code is one of I/O, and may pass.
            if (error instanceof PortolanError) nullIfUnreadable(error);
            else if (/^E(?!RR_)/.test(codeOf(error) ?? '')) throw error;
          });
          return index;
        },
      );
    }
    return new PackageIndex();
  }
}
