import { readWhole, resolveLinks } from '../../engines/files.js';
import { nullIfUnreadable, PortolanError } from '../../model/errors.js';
import type { Look } from '../look.js';
import { SharedWork } from '../shared-work.js';
import { readApk } from './apk.js';
import { readDpkg, readStatusDirectory } from './dpkg.js';
import { PackageIndex } from './package-index.js';
import { readRpm } from './rpm.js';

const MAX_DATABASE_BYTES = 256 * 1024 * 1024;

type Reader = (index: PackageIndex, look: Look, realPath: string) => Promise<void>;

const whole = async (look: Look, path: string): Promise<Buffer> =>
  (await readWhole(look.environment.files, path, MAX_DATABASE_BYTES)) ?? Buffer.alloc(0);

const dpkg: Reader = async (index, look, path) => {
  const info = await look.locate('/var/lib/dpkg/info');
  if (info?.stat)
    await readDpkg(index, look.environment.files, info.path, (await whole(look, path)).toString());
};
const distroless: Reader = (index, look, path) => readStatusDirectory(index, look.environment.files, path);
const apk: Reader = async (index, look, path) => readApk(index, (await whole(look, path)).toString());
const rpm: Reader = async (index, look, path) => readRpm(index, await whole(look, path));

/** Each path is written at every install. The first that is there, and is not empty, counts. */
const DATABASES: readonly (readonly [string, Reader])[] = [
  ['/var/lib/dpkg/status', dpkg],
  ['/lib/apk/db/installed', apk],
  ['/var/lib/dpkg/status.d', distroless],
  ...['/var/lib/rpm', '/usr/lib/sysimage/rpm'].flatMap((directory) =>
    ['rpmdb.sqlite', 'Packages'].map((name) => [`${directory}/${name}`, rpm] as const),
  ),
];

export class Packages {
  /** One for each image in use, of a few megabytes. */
  readonly #indexes = new SharedWork<PackageIndex>(32);

  /** Empty where the environment has no database, or one that makes no sense. */
  async of(look: Look): Promise<PackageIndex> {
    for (const [path, read] of DATABASES) {
      const stat = await look.stat(path).catch(nullIfUnreadable);
      if (!stat || (stat.kind === 'file' && stat.size === 0)) continue;
      const stamp = stat.kind === 'link' ? (await resolveLinks(look, path)).stat?.stamp : stat.stamp;
      return this.#indexes.get([await look.lineageOf(path), path, stamp].join(' '), async () => {
        const index = new PackageIndex();
        await read(index, look, (await resolveLinks(look, path)).path).catch((error: unknown) => {
          if (error instanceof PortolanError) nullIfUnreadable(error);
        });
        return index;
      });
    }
    return new PackageIndex();
  }
}
