import { mkdir, open, readdir, readFile, rename, rm, type FileHandle } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../../model/errors.js';
import { newId } from '../../model/ids.js';

function ifMissing<T>(value: T): (error: unknown) => T {
  return (error) => {
    if (codeOf(error) === 'ENOENT') return value;
    throw error;
  };
}

/** The repository's directory. Paths are relative to it, and a file appears whole or not at all. */
export class RepositoryFiles {
  constructor(readonly directory: string) {}

  pathOf(path: string): string {
    return join(this.directory, path);
  }

  read(path: string): Promise<Buffer | null> {
    return readFile(this.pathOf(path)).catch(ifMissing(null));
  }

  async list(path: string): Promise<string[]> {
    return (await readdir(this.pathOf(path)).catch(ifMissing<string[]>([]))).toSorted();
  }

  /** Resolves once the file would survive a power failure. */
  async write(path: string, content: string | Buffer): Promise<void> {
    const [temporary, target] = [join(await this.createDirectory('tmp'), newId()), this.pathOf(path)];
    try {
      const file = await open(temporary, 'wx', 0o600);
      await file
        .writeFile(content)
        .then(() => file.sync())
        .finally(() => file.close());
      await this.createDirectory(dirname(path));
      await rename(temporary, target);
    } catch (error) {
      await rm(temporary, { force: true });
      throw error;
    }
    await syncDirectory(dirname(target));
  }

  /** For reading and writing. It is gone once it is closed. */
  async openUnnamed(): Promise<FileHandle> {
    const path = join(await this.createDirectory('tmp'), newId());
    return open(path, 'wx+', 0o600).finally(() => rm(path, { force: true }));
  }

  remove(path: string): Promise<void> {
    return rm(this.pathOf(path), { recursive: true, force: true });
  }

  async createDirectory(path: string): Promise<string> {
    const directory = this.pathOf(path);
    const firstCreated = await mkdir(directory, { recursive: true, mode: 0o700 });
    for (let each = directory; firstCreated && each.length >= firstCreated.length; each = dirname(each))
      await syncDirectory(dirname(each));
    return directory;
  }
}

async function syncDirectory(path: string): Promise<void> {
  const directory = await open(path);
  await directory.sync().finally(() => directory.close());
}
