// Everything that is derived from an executable's content, in one pass and in constant memory.
import { createHash } from 'node:crypto';
import { readDigest, type Digest } from '../engines/files.js';
import { GoBuildInfo } from './go-build-info.js';
import type { Hit, LookupSession } from './lookup-session.js';
import { ProgramHeaderReader, type ProgramHeader } from './program-header.js';
import { PromiseCache } from './promise-cache.js';
import { interpreterOf } from './shebang.js';

export interface Fingerprint extends Digest, ProgramHeader {
  /** In the algorithm of the package that claims the file. */
  readonly packageDigest: string | null;
  readonly interpreter: string | null;
  readonly goVersion: string | null;
}

export class Fingerprinter {
  readonly #shared = new PromiseCache<Fingerprint>(10_000);

  /** Null if the file is gone. Only a file that is known to be its image's is not read again, and with `bypassCache` even that. */
  async read(
    session: LookupSession,
    hit: Hit,
    algorithm: string | undefined,
    bypassCache: boolean,
  ): Promise<Fingerprint | null> {
    const { files } = session.target;
    const { realPath, stat } = hit;
    const identity = [await session.resolveCacheScope(realPath), realPath, stat.stamp, algorithm].join(' ');
    const readAll = (): Promise<Fingerprint | null> =>
      files.read(realPath, (content) => readFingerprint(content, algorithm));

    const readOnceForImage = async (): Promise<Fingerprint> => {
      const fingerprint = await readAll();
      if (fingerprint && (await session.readFileOrigin(hit)) === 'image') return fingerprint;
      throw new Error('It changed while it was read, so it is not shared.');
    };

    return session.once(`fingerprint ${realPath}`, async () =>
      !bypassCache && (await session.readFileOrigin(hit)) === 'image'
        ? this.#shared.getOrRetry(identity, readOnceForImage).catch(readAll)
        : readAll(),
    );
  }
}

export async function readFingerprint(
  content: AsyncIterable<Buffer>,
  algorithm: string | undefined,
): Promise<Fingerprint> {
  const packageHash = algorithm ? createHash(algorithm) : undefined;
  const go = new GoBuildInfo();
  const headerReader = new ProgramHeaderReader();
  async function* watched(): AsyncGenerator<Buffer, void> {
    for await (const chunk of content) {
      headerReader.update(chunk);
      packageHash?.update(chunk);
      if (!headerReader.isScript) go.update(chunk);
      yield chunk;
    }
  }
  const digest = await readDigest(watched());
  const header = headerReader.finish();
  return {
    ...digest,
    ...header,
    packageDigest: packageHash?.digest('hex') ?? null,
    interpreter: interpreterOf(header.shebang),
    goVersion: go.finish(),
  };
}
