// All that is learnt from an executable's own bytes, in one pass and in constant memory.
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

/** Of a file whose origin is unknown, so much is read before the rest is taken to be what it was in another container. */
const HEAD_BYTES = 1024 * 1024;

export class Fingerprinter {
  readonly #shared = new PromiseCache<Fingerprint>(10_000);

  /** Null where the file has gone. With `distrust`, every byte is read. */
  async of(
    session: LookupSession,
    hit: Hit,
    algorithm: string | undefined,
    distrust: boolean,
  ): Promise<Fingerprint | null> {
    const { files } = session.environment;
    const { realPath, stat } = hit;
    const identity = [await session.lineageOf(realPath), realPath, stat.stamp, algorithm].join(' ');
    const readAll = (): Promise<Fingerprint | null> =>
      files.read(realPath, (content) => readFingerprint(content, algorithm));

    const readOnceForImage = async (): Promise<Fingerprint> => {
      const print = await readAll();
      if (print && (await session.readFileOrigin(realPath)) === 'image') return print;
      throw new Error('It changed while it was read, so it is not shared.');
    };

    const readHead = async (): Promise<Fingerprint | null> => {
      const outcome = await files.read(realPath, async (content) => {
        const { head, whole, close } = await withHead(content);
        const key = `${identity} ${createHash('sha256').update(head).digest('hex')}`;
        const known = distrust ? undefined : this.#shared.peek(key);
        if (!known) return { own: await this.#shared.set(key, readFingerprint(whole, algorithm)) };
        // Waited for outside, because this read holds its container's lock.
        await close();
        return { known };
      });
      return outcome?.known?.catch(readAll) ?? outcome?.own ?? null;
    };

    return session.once(`fingerprint ${realPath}`, async () => {
      const origin = distrust ? 'unknown' : await session.readFileOrigin(realPath);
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
      if (start.toString('latin1', 0, 2) !== '#!') go.see(chunk);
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
