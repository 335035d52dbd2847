// A gem's command is a stub that names the gem, and runs the newest version of it that is installed.
import { posix } from 'node:path';
import type { Hit, LookupSession } from '../lookup-session.js';

const STUB = /\bGem\.(?:activate_and_load_bin_path|activate_bin_path|bin_path)\(['"]([\w.-]{1,128})['"]/;
const SPECIFICATION = /^(.+?)-(\d[\w.]{0,63})(?:-[a-z][\w-]*)?\.gemspec$/;

/** Where Ruby's own build, Debian, Fedora and conda keep gems. A star stands for each version of Ruby. */
function gemHomesOf(prefix: string, home: string | null): string[] {
  return [
    prefix,
    ...[prefix, '/usr/local', '/usr'].flatMap((each) => [`${each}/lib/ruby/gems/*`, `${each}/share/gems`]),
    `${prefix}/share/rubygems`,
    '/var/lib/gems/*',
    '/usr/share/rubygems-integration/*',
    ...(home ? [`${home}/.gem/ruby/*`, `${home}/.local/share/gem/ruby/*`] : []),
  ];
}

/** Undefined for a file that is no such stub, and where it is not certain which version would run. */
export async function findGem(
  session: LookupSession,
  { realPath }: Hit,
  interpreter: string | null,
): Promise<{ name: string; version: string } | undefined> {
  // Where Ruby is built to be moved, a stub starts as a shell script.
  if (!/^(ruby[\d.]*|sh)$/.test(interpreter ?? '')) return undefined;
  const name = STUB.exec((await session.readText(realPath)) ?? '')?.[1];
  if (!name) return undefined;
  const listNames = (path: string): Promise<string[]> =>
    session.once(`names ${path}`, async () => {
      const found = await session.locate(path);
      return ((found?.stat && (await session.target.files.list(found.path))) ?? []).map(
        (entry) => entry.name,
      );
    });
  const [versions, rubies] = [new Set<string>(), new Set<string>()];
  for (const pattern of new Set(gemHomesOf(posix.resolve(realPath, '../..'), session.target.home))) {
    const parent = pattern.endsWith('/*') && posix.dirname(pattern);
    for (const ruby of parent ? await listNames(parent) : ['']) {
      const directory = `${parent ? posix.join(parent, ruby) : pattern}/specifications`;
      for (const file of [...(await listNames(directory)), ...(await listNames(`${directory}/default`))]) {
        const [, gem, version = ''] = SPECIFICATION.exec(file) ?? [];
        if (gem !== name) continue;
        versions.add(version);
        if (/^\d/.test(ruby)) rubies.add(ruby);
      }
    }
  }
  const isCertain =
    versions.size === 1 || (rubies.size <= 1 && [...versions].every((each) => /^[\d.]+$/.test(each)));
  const version = [...versions].toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true })).at(-1);
  return isCertain && version ? { name, version } : undefined;
}
