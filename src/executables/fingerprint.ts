// Everything that is derived from an executable's content, in one pass and in constant memory.
import { createHash } from 'node:crypto';
import { readDigest, type Digest } from '../engines/files.js';
import { GoBuildInfo } from './go-build-info.js';
import type { Hit, LookupSession } from './lookup-session.js';
import { PromiseCache } from './promise-cache.js';
import { interpreterOf, SHEBANG_BYTES } from './shebang.js';

export interface Fingerprint extends Digest {
  /** In the algorithm of the package that claims the file. */
  readonly packageDigest: string | null;
  readonly interpreter: string | null;
  readonly goVersion: string | null;
}

/** For a file of unknown origin: if this many leading bytes match another container's file, its fingerprint is reused. */
const HEAD_BYTES = 1024 * 1024;

export class Fingerprinter {
  readonly #shared = new PromiseCache<Fingerprint>(10_000);

  /** Null if the file is gone. With `bypassCache`, every byte is read. */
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
      if (fingerprint && (await session.readFileOrigin(realPath)) === 'image') return fingerprint;
      throw new Error('It changed while it was read, so it is not shared.');
    };

    const readHead = async (): Promise<Fingerprint | null> => {
      const outcome = await files.read(realPath, async (content) => {
        const { head, whole, close } = await withHead(content);
        const key = `${identity} ${createHash('sha256').update(head).digest('hex')}`;
        const known = bypassCache ? undefined : this.#shared.peek(key);
        if (!known) return { own: await this.#shared.set(key, readFingerprint(whole, algorithm)) };
        // Awaited by the caller, because this read holds its container's lock.
        await close();
        return { known };
      });
      return outcome?.known?.catch(readAll) ?? outcome?.own ?? null;
    };

    return session.once(`fingerprint ${realPath}`, async () => {
      const origin = bypassCache ? 'unknown' : await session.readFileOrigin(realPath);
      if (origin === 'image') return this.#shared.getOrRetry(identity, readOnceForImage).catch(readAll);
      return origin === 'container' || stat.size <= HEAD_BYTES ? readAll() : readHead();
    });
  }
}

async function withHead(
  content: AsyncIterable<Buffer>,
): Promise<{ head: Buffer; whole: AsyncIterable<Buffer>; close: () => unknown }> {
  const rest = content[Symbol.asyncIterator]();
  const chunks: Buffer[] = [];
  for (let size = 0; size < HEAD_BYTES;) {
    const step = await rest.next();
    if (step.done) break;
    chunks.push(step.value);
    size += step.value.length;
  }
  async function* whole(): AsyncGenerator<Buffer, void> {
    yield* chunks;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return {
    head: Buffer.concat(chunks).subarray(0, HEAD_BYTES),
    whole: whole(),
    close: () => rest.return?.(),
  };
}

export async function readFingerprint(
  content: AsyncIterable<Buffer>,
  algorithm: string | undefined,
): Promise<Fingerprint> {
  const packageHash = algorithm ? createHash(algorithm) : undefined;
  const go = new GoBuildInfo();
  let start = Buffer.alloc(0);
  async function* watched(): AsyncGenerator<Buffer, void> {
    for await (const chunk of content) {
      if (start.length < SHEBANG_BYTES)
        start = Buffer.concat([start, chunk.subarray(0, SHEBANG_BYTES - start.length)]);
      packageHash?.update(chunk);
      if (start.toString('latin1', 0, 2) !== '#!') go.update(chunk);
      yield chunk;
    }
  }
  const digest = await readDigest(watched());
  return {
    ...digest,
    packageDigest: packageHash?.digest('hex') ?? null,
    interpreter: interpreterOf(start.toString()),
    goVersion: go.finish(),
  };
}
