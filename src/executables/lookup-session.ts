import { posix } from 'node:path';
import { isWithin } from '../derive/paths.js';
import type { FileOrigin } from '../engines/engine.js';
import { compareNames, readWhole, resolveLinks, type FileStat, type Resolution } from '../engines/files.js';
import { nullIfUnreadable, PortolanError } from '../model/errors.js';
import type { ExecTarget } from './exec-targets.js';
import { PromiseCache } from './promise-cache.js';

/** A file that would run. */
export interface Hit {
  readonly path: string;
  readonly realPath: string;
  readonly stat: FileStat;
}

export interface Miss {
  readonly reason: string;
}

export interface PathEntry {
  readonly command: string;
  readonly path: string;
  /** Which of the PATH's directories it is in. */
  readonly rank: number;
  readonly shadowed: boolean;
}

const MAX_METADATA_BYTES = 1024 * 1024;

/** One look at an environment. It asks about no path twice, so it must not be kept. */
export class LookupSession {
  readonly #known = new PromiseCache<unknown>(Number.MAX_SAFE_INTEGER, { keepsFailures: true });

  constructor(readonly environment: ExecTarget) {}

  once<T>(key: string, compute: () => Promise<T>): Promise<T> {
    return this.#known.get(key, compute) as Promise<T>;
  }

  stat(path: string): Promise<FileStat | null> {
    return this.once(path, () => this.environment.files.stat(path));
  }

  /** Null where nothing is there. Most paths that are tried hold nothing, and that takes one call. */
  async locate(path: string): Promise<Resolution | null> {
    return (await this.stat(path)) && resolveLinks(this, path);
  }

  /** Equal for two environments where a file that is unchanged in both is one file: that of their image. */
  async lineageOf(path: string): Promise<string> {
    return this.environment.lineage[(await this.#isMounted(path)) ? 'own' : 'shared'];
  }

  async readFileOrigin(realPath: string): Promise<FileOrigin> {
    return (await this.#isMounted(realPath)) ? 'unknown' : this.environment.readFileOrigin(realPath);
  }

  /** A mount is where its target leads: one at /bin/tool is at /usr/bin/tool where /bin is a link. */
  async #isMounted(path: string): Promise<boolean> {
    const places = this.environment.mountTargets.map(async (target) => [
      target,
      (await resolveLinks(this, target).catch(nullIfUnreadable))?.path ?? '/',
    ]);
    return (await Promise.all(places)).flat().some((place) => isWithin(place, path));
  }

  async text(path: string): Promise<string | undefined> {
    const found = await this.locate(path);
    if (found?.stat?.kind !== 'file') return undefined;
    return (await readWhole(this.environment.files, found.path, MAX_METADATA_BYTES))?.toString();
  }

  /** What would run by this path, or why nothing would. Null where nothing is there. */
  async judge(path: string): Promise<Hit | Miss | null> {
    const found = await this.locate(path);
    if (!found) return null;
    const { stat, loops } = found;
    if (!stat)
      return {
        reason: `${path} is ${loops ? 'a loop of links' : `a link to ${found.path}, which does not exist`}.`,
      };
    if (stat.kind !== 'file') return { reason: `${path} is not a regular file.` };
    return stat.mode & 0o111
      ? { path, realPath: found.path, stat }
      : { reason: `${path} has no execute bit.` };
  }

  /** As a shell does, it goes on past what cannot run. */
  async search(command: string): Promise<Hit | Miss> {
    let obstacle: Miss | null = null;
    for (const directory of this.environment.pathDirs) {
      const verdict = await this.judge(posix.join(directory, command)).catch(nullIfUnreadable);
      if (verdict && 'path' in verdict) return verdict;
      obstacle ??= verdict;
    }
    await this.checkReadable();
    return obstacle ?? { reason: `There is no ${command} on its PATH.` };
  }

  /** Every command, by name and then in the PATH's order. A directory that is there under two names counts once. */
  async listPath(): Promise<PathEntry[]> {
    await this.checkReadable();
    const visited = new Set<string>();
    const candidates: Omit<PathEntry, 'shadowed'>[] = [];
    for (const [rank, directory] of this.environment.pathDirs.entries()) {
      const found = await this.locate(directory).catch(nullIfUnreadable);
      if (found?.stat?.kind !== 'directory' || visited.has(found.path)) continue;
      visited.add(found.path);
      for (const { name, stat } of (await this.environment.files.list(found.path).catch(nullIfUnreadable)) ??
        []) {
        for (const parent of stat ? [directory, found.path] : [])
          void this.#known.set(posix.join(parent, name), Promise.resolve(stat));
        candidates.push({ command: name, path: posix.join(directory, name), rank });
      }
    }
    const verdicts = await Promise.all(
      candidates.map(({ path }) => this.judge(path).catch(nullIfUnreadable)),
    );
    return candidates
      .filter((_, index) => verdicts[index] && 'path' in verdicts[index])
      .toSorted((a, b) => compareNames(a.command, b.command))
      .map((entry, index, all) => ({ ...entry, shadowed: all[index - 1]?.command === entry.command }));
  }

  /** Where the source of a bind mount is gone, Docker says of every path that it does not exist. */
  async checkReadable(): Promise<void> {
    if (await this.stat('/')) return;
    throw new PortolanError(
      'ENGINE_UNREACHABLE',
      'Its engine cannot read its files. The source of one of its mounts may be gone.',
    );
  }
}
