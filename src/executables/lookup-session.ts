import { posix } from 'node:path';
import { isWithin } from '../derive/paths.js';
import type { FileOrigin } from '../engines/engine.js';
import { compareNames, readWhole, resolveLinks, type FileStat, type Resolution } from '../engines/files.js';
import { nullIfUnreadable, PortolanError } from '../model/errors.js';
import type { ExecTarget } from './exec-targets.js';
import { PromiseCache } from './promise-cache.js';
import { allows, allowsEveryone, EXECUTE, isRootSetting, READ, resolveUser, type User } from './users.js';

/** An executable file. */
export interface Hit {
  readonly path: string;
  readonly realPath: string;
  readonly stat: FileStat;
}

export interface Miss {
  readonly reason: string;
  /** There is no such file at all. */
  readonly isAbsent?: true;
}

export interface PathEntry {
  readonly command: string;
  readonly path: string;
  /** The index of its directory in the PATH. */
  readonly rank: number;
  readonly shadowed: boolean;
}

const MAX_METADATA_BYTES = 1024 * 1024;

/** One lookup in an exec target. It caches every result with no expiry, so it must not be reused. */
export class LookupSession {
  readonly #cache = new PromiseCache<unknown>(Number.MAX_SAFE_INTEGER, { keepsFailures: true });

  constructor(readonly target: ExecTarget) {}

  once<T>(key: string, compute: () => Promise<T>): Promise<T> {
    return this.#cache.get(key, compute) as Promise<T>;
  }

  stat(path: string): Promise<FileStat | null> {
    return this.once(path, () => this.target.files.stat(path));
  }

  /** Null if the path does not exist. That is true of most paths tried, and takes only one call. */
  async locate(path: string): Promise<Resolution | null> {
    return (await this.stat(path)) && resolveLinks(this, path);
  }

  /** Like `locate`, but in fewer calls where the links are absolute, as Docker reports all. */
  async exists(path: string): Promise<boolean> {
    const stat = await this.stat(path);
    if (stat?.kind !== 'link') return stat !== null;
    const target = stat.linkTarget?.startsWith('/') && (await this.stat(stat.linkTarget));
    return (!!target && target.kind !== 'link') || !!(await this.locate(path))?.stat;
  }

  /** A cache key prefix. Targets of one image share it, except for mounted paths, which are not from the image. */
  async resolveCacheScope(path: string): Promise<string> {
    return this.target.cacheScope[(await this.#isMounted(path)) ? 'own' : 'shared'];
  }

  async readFileOrigin({ realPath, stat }: Hit): Promise<FileOrigin> {
    return (await this.#isMounted(realPath)) ? 'unknown' : this.target.readFileOrigin(realPath, stat.size);
  }

  /** Mount targets follow links: a mount at /bin/tool is at /usr/bin/tool if /bin is a link. */
  async #isMounted(path: string): Promise<boolean> {
    const places = this.target.mountTargets.map(async (target) => [
      target,
      (await resolveLinks(this, target).catch(nullIfUnreadable))?.path ?? '/',
    ]);
    return (await Promise.all(places)).flat().some((place) => isWithin(place, path));
  }

  async readText(path: string): Promise<string | undefined> {
    const found = await this.locate(path);
    if (found?.stat?.kind !== 'file') return undefined;
    return (await readWhole(this.target.files, found.path, MAX_METADATA_BYTES))?.toString();
  }

  /** The executable at this path, or why it cannot run. Null if the path does not exist. */
  async checkExecutable(path: string): Promise<Hit | Miss | null> {
    const found = await this.locate(path);
    if (!found) return null;
    const { stat, loops } = found;
    if (!stat)
      return {
        reason: `${path} is ${loops ? 'a loop of links' : `a link to ${found.path}, which does not exist`}.`,
      };
    if (stat.kind !== 'file') return { reason: `${path} is not a regular file.` };
    if (!(stat.mode & 0o111)) return { reason: `${path} has no execute bit.` };
    if (this.target.replacedTargets.some((target) => isWithin(target, found.path)))
      throw new PortolanError(
        'UNSUPPORTED',
        `The source of ${found.path} was replaced on the host, and only the container still has the old one. Restart the container.`,
      );
    const hit = { path, realPath: found.path, stat };
    return (await this.#checkPermissions(hit)) ?? hit;
  }

  mayRead({ realPath, stat }: Hit): Promise<boolean> {
    return this.#permits(realPath, stat, READ);
  }

  async #checkPermissions({ path, realPath, stat }: Hit): Promise<Miss | null> {
    const { user: name } = this.target.user;
    if (isRootSetting(this.target.user)) return null;
    if (!(await this.#readUser())) return { reason: `Its user ${name} does not exist, so nothing can run.` };
    const directories = new Map<string, FileStat>();
    const statAndRecord = async (each: string): Promise<FileStat | null> => {
      const found = await this.stat(each);
      if (found?.kind === 'directory') directories.set(each, found);
      return found;
    };
    await resolveLinks({ stat: statAndRecord }, path);
    for (const [directory, found] of directories)
      if (!(await this.#permits(directory, found, EXECUTE)))
        return { reason: `${path} is below ${directory}, which the user ${name} may not enter.` };
    return (await this.#permits(realPath, stat, EXECUTE))
      ? null
      : { reason: `The user ${name} may not run ${path}.` };
  }

  async #permits(realPath: string, { mode, owner: known }: FileStat, permission: number): Promise<boolean> {
    const user = isRootSetting(this.target.user) ? null : await this.#readUser();
    if (!user || user.uid === 0) return true;
    const answer = allowsEveryone(mode, permission);
    if (answer !== undefined) return answer;
    const owner =
      known ?? (await this.once(`owner ${realPath}`, async () => this.target.files.readOwner?.(realPath)));
    return !owner || allows(user, mode, owner, permission);
  }

  #readUser(): Promise<User | null> {
    return this.once('user', async () => {
      const [passwd = '', group = ''] = await Promise.all(
        ['/etc/passwd', '/etc/group'].map((path) => this.readText(path)),
      );
      return resolveUser(this.target.user, passwd, group);
    });
  }

  /** On the host, the server has the rights of the user. In a container, what it cannot read may still be what would run. */
  #skipIfUnreadable = (error: unknown): null => {
    if (this.target.container) throw error;
    return nullIfUnreadable(error);
  };

  /** Like a shell, skips files that the user may not run. `command` may be an absolute path. */
  async search(command: string, skipped: readonly string[] = []): Promise<Hit | Miss> {
    let firstMiss: Miss | null = null;
    const isPath = command.startsWith('/');
    for (const directory of isPath ? ['/'] : this.target.pathDirs) {
      if (skipped.includes(posix.join(directory, command))) continue;
      const verdict = await this.checkExecutable(posix.join(directory, command)).catch(
        this.#skipIfUnreadable,
      );
      if (verdict && 'path' in verdict) return verdict;
      firstMiss ??= verdict;
    }
    await this.checkReadable();
    return firstMiss ?? { reason: `There is no ${command}${isPath ? '' : ' on its PATH'}.`, isAbsent: true };
  }

  /** Every command, by name and then in the PATH's order. A directory that is there under two names counts once. */
  async listPath(): Promise<PathEntry[]> {
    await this.checkReadable();
    const visited = new Set<string>();
    const candidates: Omit<PathEntry, 'shadowed'>[] = [];
    for (const [rank, directory] of this.target.pathDirs.entries()) {
      const found = await this.locate(directory).catch(this.#skipIfUnreadable);
      if (found?.stat?.kind !== 'directory' || visited.has(found.path)) continue;
      visited.add(found.path);
      for (const { name, stat } of (await this.target.files.list(found.path).catch(this.#skipIfUnreadable)) ??
        []) {
        for (const parent of stat ? [directory, found.path] : [])
          void this.#cache.set(posix.join(parent, name), Promise.resolve(stat));
        candidates.push({ command: name, path: posix.join(directory, name), rank });
      }
    }
    const verdicts = await Promise.all(
      candidates.map(({ path }) => this.checkExecutable(path).catch(nullIfUnreadable)),
    );
    return candidates
      .filter((_, index) => verdicts[index] && 'path' in verdicts[index])
      .toSorted((a, b) => compareNames(a.command, b.command))
      .map((entry, index, all) => ({ ...entry, shadowed: all[index - 1]?.command === entry.command }));
  }

  /** If the source of a bind mount is gone, Docker reports every path as nonexistent. */
  async checkReadable(): Promise<void> {
    if (await this.stat('/')) return;
    throw new PortolanError(
      'ENGINE_UNREACHABLE',
      'Its engine cannot read its files. The source of one of its mounts may be gone.',
    );
  }
}
