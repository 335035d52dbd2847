// Versions from the files that an installer leaves beside a command.
import { posix } from 'node:path';
import { z } from 'zod';
import { parentsOf } from '../derive/paths.js';
import { parseJson } from '../engines/reply-schemas.js';
import type { Fingerprint } from './fingerprint.js';
import type { Hit, LookupSession } from './lookup-session.js';
import { findGem } from './packages/rubygems.js';
import { isVersionSourceFor } from './probe-table.js';
import { PromiseCache } from './promise-cache.js';
import { hasOwnName, isDispatcherFor } from './wrappers.js';

const JDK_COMMANDS = /^(java|javac|javadoc|javap|jar|jshell|jlink|jcmd|jdb|keytool)$/;
const PYTHONS = ['python3', 'python2.7', ...Array.from({ length: 12 }, (_, minor) => `python3.${minor + 6}`)];
/** From a package's root to its command, as in `dist/src/bin/cli.js`. */
const MAX_PACKAGE_DEPTH = 4;
/** A line of a RECORD for a file outside site-packages. The path stops at all that `^` takes for a line's end. */
const RECORDED_COMMAND = /^(\.\.\/[^,\n\r\u2028\u2029]{1,1024}),sha256=([\w-]{43})/gm;
const MAX_RECORDED_COMMANDS = 100_000;

const PackageJson = z.object({
  name: z.string(),
  version: z.string().regex(/^\d\S{0,63}$/),
  bin: z
    .union([
      z.string().transform((path) => [path]),
      z.record(z.string(), z.string()).transform((bin) => Object.values(bin)),
    ])
    .default([]),
  /** Set in a package that holds one platform's binary. */
  cpu: z.unknown().optional(),
});

interface Distribution {
  readonly name: string;
  readonly version: string;
}

export class Metadata {
  /** For each site-packages: the distributions by the path and hash of their commands. */
  readonly #records = new PromiseCache<ReadonlyMap<string, Distribution>>(256);

  async readVersion(session: LookupSession, hit: Hit, fingerprint: Fingerprint): Promise<string | undefined> {
    const { interpreter, goVersion } = fingerprint;
    const isInNodePackage = hit.realPath.includes('/node_modules/');
    if (!isInNodePackage && goVersion) return hasOwnName(hit) ? goVersion : undefined;
    if (!isInNodePackage && !interpreter) return readJavaVersion(session, hit);
    const found =
      isInNodePackage || /^(node|nodejs|bun)$/.test(interpreter ?? '')
        ? await findNodePackage(session, hit, !interpreter)
        : interpreter?.startsWith('python')
          ? await this.#findDistribution(session, hit, fingerprint)
          : await findGem(session, hit, interpreter);
    const command = posix.basename(hit.path);
    return found && isVersionSourceFor(found.name, command) && !isDispatcherFor(found.name, command)
      ? found.version
      : undefined;
  }

  async #findDistribution(
    session: LookupSession,
    { realPath }: Hit,
    { contentHash }: Fingerprint,
  ): Promise<Distribution | undefined> {
    const prefix = posix.resolve(realPath, '../..');
    for (const python of PYTHONS) {
      if (!(await session.stat(posix.join(prefix, 'lib', python)))) continue;
      for (const name of ['site-packages', 'dist-packages']) {
        const site = await session.locate(posix.join(prefix, 'lib', python, name));
        if (site?.stat?.kind !== 'directory') continue;
        const key = [await session.resolveCacheScope(site.path), site.path, site.stat.stamp].join(' ');
        const found = (await this.#records.getOrRetry(key, () => readRecords(session, site.path))).get(
          `${realPath} ${contentHash}`,
        );
        if (found) return found;
      }
    }
    return undefined;
  }
}

async function readJavaVersion(session: LookupSession, { realPath }: Hit): Promise<string | undefined> {
  if (!JDK_COMMANDS.test(posix.basename(realPath))) return undefined;
  const home = posix.resolve(realPath, '../..');
  // Java 8 has its runtime in a directory of the JDK.
  const release =
    (await session.readText(`${home}/release`)) ??
    (home.endsWith('/jre') ? await session.readText(posix.resolve(home, '../release')) : '');
  return /^JAVA_VERSION="(\d[^"\s]{0,63})"/m.exec(release ?? '')?.[1];
}

/** Only a package.json that names this very file as a command counts, or that of a platform's package with the binary's name. */
async function findNodePackage(
  session: LookupSession,
  { realPath }: Hit,
  isBinary: boolean,
): Promise<Distribution | undefined> {
  for (const directory of parentsOf(realPath).slice(0, MAX_PACKAGE_DEPTH)) {
    const json = await session.readText(posix.join(directory, 'package.json'));
    const { data } = PackageJson.safeParse(parseJson(json?.trim() ?? ''));
    if (data?.bin.some((path) => posix.resolve(directory, path) === realPath)) return data;
    if (isBinary && data?.cpu && data.name.includes(posix.basename(realPath))) return data;
  }
  return undefined;
}

async function readRecords(session: LookupSession, site: string): Promise<Map<string, Distribution>> {
  const commands = new Map<string, Distribution>();
  await session.target.files.readMatching(site, [/\.dist-info$/, /^RECORD$/], (path, record) => {
    const [, name, version] =
      /^([^-]+)-(\d\S{0,63})\.dist-info$/.exec(posix.basename(posix.dirname(path))) ?? [];
    if (!name || !version) return;
    for (const [, file = '', hash = ''] of record.matchAll(RECORDED_COMMAND)) {
      if (commands.size >= MAX_RECORDED_COMMANDS) return;
      const key = `${posix.resolve(site, file)} ${Buffer.from(hash, 'base64url').toString('hex')}`;
      commands.set(key, { name, version });
    }
  });
  return commands;
}
