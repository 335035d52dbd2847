// A helper image made of the server's own Node and its libraries. With it, a rollback needs no registry, even after a
// prune has deleted the default image.
import { execFile } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { pack } from 'tar-stream';
import { architectureOf } from '../../engines/readings.js';
import { HELPER_LIBRARY_PATH, type FallbackImage } from '../../engines/snapshot-driver.js';

const LIST_LIBRARIES = 'require(process.argv[1]); JSON.stringify(process.report.getReport().sharedObjects)';

/** `addon` is the path of the module whose libraries the worker needs too. */
export function ownNodeImageOf(addon: string): FallbackImage | undefined {
  if (process.platform !== 'linux') return undefined;
  return {
    tag: `portolan-helper:node-${process.versions.node}`,
    architecture: architectureOf(process.arch),
    readArchive: () => readArchive(addon),
  };
}

async function* readArchive(addon: string): AsyncGenerator<Buffer, void> {
  const { stdout } = await promisify(execFile)(process.execPath, ['-p', LIST_LIBRARIES, addon], { env: {} });
  const libraries = (JSON.parse(stdout) as string[]).filter(
    (path) => path.startsWith('/') && !path.endsWith('.node'),
  );
  // The program names its loader by an absolute path.
  const targetOf = (path: string): string =>
    basename(path).startsWith('ld-') ? path : `${HELPER_LIBRARY_PATH}/${basename(path)}`;
  const files = new Map([['/usr/local/bin/node', process.execPath]]);
  for (const path of libraries) files.set(targetOf(path), path);

  const archive = pack();
  const addFiles = async (): Promise<void> => {
    for (const [target, path] of files) {
      const entry = archive.entry({ name: target.slice(1), mode: 0o755, size: (await stat(path)).size });
      await pipeline(createReadStream(path), entry as unknown as NodeJS.WritableStream);
    }
    archive.finalize();
  };
  addFiles().catch((error: Error) => archive.destroy(error));
  yield* archive as AsyncIterable<Buffer>;
}
