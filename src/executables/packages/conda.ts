// A conda environment has a record of each package in `conda-meta`, with the hashes of its files.
import { posix } from 'node:path';
import { z } from 'zod';
import { parentsOf } from '../../derive/paths.js';
import type { DirectoryEntry } from '../../engines/files.js';
import { parseJson } from '../../engines/reply-schemas.js';
import { PortolanError } from '../../model/errors.js';
import type { LookupSession } from '../lookup-session.js';
import { PromiseCache } from '../promise-cache.js';
import type { Installed } from './installed.js';
import { PackageIndex, type Claim } from './package-index.js';

/** From an environment to its command, as in `lib/jvm/bin/java`. */
const MAX_DEPTH = 4;
const MAX_ENVIRONMENTS = 100;

const PackageRecord = z.object({
  name: z.string(),
  version: z.string(),
  paths_data: z.object({
    // `sha256_in_prefix` is of the file after the environment's path was written into it.
    paths: z.array(
      z.object({ _path: z.string(), sha256: z.string().nullish(), sha256_in_prefix: z.string().nullish() }),
    ),
  }),
});

export class CondaEnvironments {
  readonly #indexes = new PromiseCache<PackageIndex>(32);

  async readClaims(session: LookupSession, realPath: string): Promise<readonly Claim[]> {
    for (const prefix of parentsOf(realPath).slice(1, MAX_DEPTH)) {
      const directory = posix.join(prefix, 'conda-meta');
      const stat = await session.stat(directory);
      if (stat?.kind !== 'directory') continue;
      const key = [await session.resolveCacheScope(directory), directory, stat.stamp].join(' ');
      return (await this.#indexes.getOrRetry(key, () => readIndex(session, directory))).claimsOn(
        posix.relative(prefix, realPath),
      );
    }
    return [];
  }
}

async function readIndex({ target }: LookupSession, directory: string): Promise<PackageIndex> {
  const index = new PackageIndex();
  await target.files.readMatching(directory, [/\.json$/], (_, text) => {
    const { data } = PackageRecord.safeParse(parseJson(text));
    if (!data) return;
    for (const { _path: path, sha256, sha256_in_prefix: installed } of data.paths_data.paths)
      index.add(path, {
        packageName: data.name,
        version: data.version,
        algorithm: 'sha256',
        digest: installed ?? sha256 ?? '',
      });
  });
  return index;
}

/** Where a `conda-meta` may be: in the environments on the PATH, the usual one, those that conda has noted, and the `envs` of each. */
export async function findCondaDirectories(session: LookupSession): Promise<string[]> {
  const { pathDirs, home, files } = session.target;
  const noted = await session.readText(posix.join(home ?? '/root', '.conda/environments.txt'));
  const prefixes = new Set([
    ...pathDirs.flatMap((each) => /^(?!\/usr\/bin$)(.+)\/(conda)?bin$/.exec(each)?.[1] ?? []),
    '/opt/conda',
    ...(noted?.match(/^\/[^\0\r\n]{0,1000}$/gm) ?? []),
  ]);
  for (const prefix of prefixes) {
    if (prefixes.size > MAX_ENVIRONMENTS)
      throw new PortolanError('LIMIT_EXCEEDED', `It has more than ${MAX_ENVIRONMENTS} conda environments.`);
    const envs = await session.locate(posix.join(prefix, 'envs'));
    for (const { name, kind } of (envs?.stat?.kind === 'directory' && (await files.list(envs.path))) || [])
      if (kind !== 'file') prefixes.add(posix.join(envs?.path ?? '', name));
  }
  return [...prefixes].map((prefix) => posix.join(prefix, 'conda-meta'));
}

/** Each record is named `name-version-build.json`. */
export function* installedByConda(entries: readonly DirectoryEntry[]): Generator<Installed, void> {
  for (const { name } of entries) {
    if (!name.endsWith('.json')) continue;
    const parts = name.split('-');
    const [version = ''] = parts.splice(-2);
    yield {
      ecosystem: 'conda',
      packageName: parts.join('-'),
      version,
      architecture: null,
      sourceName: null,
      sourceVersion: null,
    };
  }
}
