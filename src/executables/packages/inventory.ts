// Lists the packages that are installed in a container, from all its package databases.
import { posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { readWhole, type FileStat, type Resolution } from '../../engines/files.js';
import { PortolanError } from '../../model/errors.js';
import type { LookupSession } from '../lookup-session.js';
import { installedByApk } from './apk.js';
import { findCondaDirectories, installedByConda } from './conda.js';
import { installedByDpkg, NOT_SUMS } from './dpkg.js';
import { collectInstalled, type Installed } from './installed.js';
import { MAX_DATABASE_BYTES, MAX_TEXT_DATABASE_BYTES, RPM_DIRECTORIES } from './packages.js';
import { installedByRpm } from './rpm.js';

export interface Inventory {
  readonly packages: readonly Installed[];
  /** Why `packages` may lack some. Null where every database was read. */
  readonly problem: string | null;
}

/** `path` has no links. The result is parsed as it is iterated. */
type Reader = (session: LookupSession, path: string) => Promise<Iterable<Installed>>;

/** Over all images, at about 200 bytes each. */
const MAX_CACHED_PACKAGES = 200_000;

/** Databases above this are read one at a time. */
const LARGE_BYTES = 8 * 1024 * 1024;

const unreadable = (path: string, why: string): PortolanError =>
  new PortolanError('UNSUPPORTED', `${path} ${why}.`);

async function readFile({ target }: LookupSession, path: string, maxBytes: number): Promise<Buffer> {
  const content = await readWhole(target.files, path, maxBytes);
  if (!content) throw unreadable(path, 'is too large, or no file');
  return content;
}

async function readLines(session: LookupSession, path: string): Promise<string> {
  const text = (await readFile(session, path, MAX_TEXT_DATABASE_BYTES)).toString();
  if (!text.endsWith('\n')) throw unreadable(path, 'is cut off');
  return text;
}

const dpkg: Reader = async (session, path) => installedByDpkg(await readLines(session, path));
const apk: Reader = async (session, path) => installedByApk(await readLines(session, path));
const rpm: Reader = async (session, path) =>
  installedByRpm(await readFile(session, path, MAX_DATABASE_BYTES));
const ndb: Reader = (_, path) =>
  Promise.reject(unreadable(path, "is in SUSE's ndb format, which is not read"));
const conda: Reader = async ({ target }, path) => installedByConda((await target.files.list(path)) ?? []);
const distroless: Reader = async ({ target }, path) => {
  const packages: string[] = [];
  let length = 0;
  await target.files.readMatching(path, [NOT_SUMS], (_, text) => {
    if ((length += text.length) <= MAX_TEXT_DATABASE_BYTES) packages.push(text);
  });
  if (length > MAX_TEXT_DATABASE_BYTES) throw unreadable(path, 'is too large');
  return installedByDpkg(packages.join('\n\n'));
};

/** Most containers have only one of the directories, so the others cost one call each. */
const DATABASES: readonly (readonly [directory: string, files: Readonly<Record<string, Reader>>])[] = [
  ['/var/lib/dpkg', { status: dpkg, 'status.d': distroless }],
  ['/lib/apk/db', { installed: apk }],
  ['/usr/lib/apk/db', { installed: apk }],
  ...RPM_DIRECTORIES.map(
    (each) => [each, { 'rpmdb.sqlite': rpm, Packages: rpm, 'Packages.db': ndb }] as const,
  ),
];

export class Inventories {
  readonly #shared = new LRUCache<string, Installed[]>({
    maxSize: MAX_CACHED_PACKAGES,
    sizeCalculation: ({ length }) => length + 1,
  });
  readonly #pending = new Map<string, Promise<Installed[]>>();
  readonly #largeReads = pLimit(1);

  async read(session: LookupSession): Promise<Inventory> {
    const lists: Installed[][] = [];
    const problems: string[] = [];
    const visited = new Set<string>();
    for (const [place, reader] of await listCandidates(session)) {
      try {
        const { path, stat } = await locate(session, place);
        if (!stat || visited.has(path) || (stat.kind === 'file' && stat.size === 0)) continue;
        visited.add(path);
        if (path.endsWith('.sqlite') && (await session.stat(`${path}-wal`))?.size)
          throw unreadable(path, 'has changes that rpm has not finished writing');
        lists.push(await this.#readDatabase(session, path, stat, reader));
      } catch (error) {
        if (!(error instanceof PortolanError)) throw error;
        problems.push(error.message);
      }
    }
    const packages = lists.flat();
    if (problems.length === 0 && packages.every(({ ecosystem }) => ecosystem === 'conda')) {
      await session.checkReadable();
      problems.push(
        packages.length === 0
          ? 'It has no package database of dpkg, apk, rpm or conda.'
          : 'It has no package database of dpkg, apk or rpm, so only its conda packages are known.',
      );
    }
    return { packages, problem: [...new Set(problems)].join(' ') || null };
  }

  async #readDatabase(
    session: LookupSession,
    path: string,
    stat: FileStat,
    reader: Reader,
  ): Promise<Installed[]> {
    const readNow = async (): Promise<Installed[]> => parse(path, stat, await reader(session, path));
    const read = (): Promise<Installed[]> =>
      stat.size > LARGE_BYTES ? this.#largeReads(readNow) : readNow();
    if (!(await isFromImage(session, path, stat))) return read();
    const key = [session.target.cacheScope.shared, path, stat.stamp].join(' ');
    // If another container's read fails, perhaps because that was removed, this one's is tried.
    const known = this.#shared.get(key) ?? this.#pending.get(key)?.catch(read);
    if (known) return known;
    const pending = read().finally(() => this.#pending.delete(key));
    this.#pending.set(key, pending);
    this.#shared.set(key, await pending);
    return pending;
  }
}

async function locate(session: LookupSession, path: string): Promise<Resolution> {
  const found = await session.locate(path);
  // In a container that has never run, Podman shows a mount, but not the directories that would be made above it.
  return found?.stat ? found : { path, stat: await session.stat(path) };
}

async function listCandidates(session: LookupSession): Promise<(readonly [string, Reader])[]> {
  const candidates: (readonly [string, Reader])[] = [];
  for (const [directory, files] of DATABASES)
    if (await session.stat(directory))
      for (const [name, reader] of Object.entries(files))
        candidates.push([posix.join(directory, name), reader]);
  return [...candidates, ...(await findCondaDirectories(session)).map((each) => [each, conda] as const)];
}

/** Where the engine cannot tell, a database that is older than its container is the image's. */
async function isFromImage(session: LookupSession, path: string, stat: FileStat): Promise<boolean> {
  const { container, cacheScope } = session.target;
  const isOlder = (stat.modifiedAtMs ?? Infinity) < Date.parse(container?.facts.engineCreatedAt ?? '');
  if (!isOlder || (await session.resolveCacheScope(path)) !== cacheScope.shared) return false;
  // A size of 0 spares the engine from adding up the writable layer, which takes longer than reading the database.
  return (await session.target.readFileOrigin(path, 0)) !== 'container';
}

function parse(path: string, { kind }: FileStat, packages: Iterable<Installed>): Installed[] {
  let all: Installed[];
  try {
    all = collectInstalled(packages);
  } catch {
    throw unreadable(path, 'is damaged');
  }
  // rpm makes an empty database wherever it is installed.
  if (all.length === 0 && kind === 'file' && !path.includes('/rpm/'))
    throw unreadable(path, 'lists no package');
  return all;
}
