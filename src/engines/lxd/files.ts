// An instance's files through the SFTP form of the files API. The plain form gives no sizes or kinds in a list, calls a
// FIFO a file, and hangs on reading one.
import { posix } from 'node:path';
import { kindOfMode, type DirectoryEntry, type FileStat } from '../files.js';
import type { Tree } from '../trees/tree.js';
import type { LxdApi } from './client.js';
import { pathOf, type Name } from './instances.js';
import { REQUEST, SftpSession, type Attributes } from './sftp.js';

/** LXD makes a start or a snapshot wait for open sessions, so one is kept only from call to call. */
const IDLE_MS = 100;
const [FOR_READING, NO_ATTRIBUTES] = [1, 0];
/** The most that the server gives at once. */
const CHUNK_BYTES = 32 * 1024;
const CHUNKS_AT_ONCE = 32;

export class InstanceTree implements Tree {
  #session: Promise<SftpSession> | undefined;
  #users = 0;
  #closer: NodeJS.Timeout | undefined;

  constructor(
    readonly api: LxdApi,
    readonly instance: Name,
  ) {}

  stat(path: string): Promise<FileStat | null> {
    return this.#use(async (session) => {
      const attributes = (await session.request(REQUEST.lstat, path))?.attributes();
      return attributes ? describe(session, path, attributes) : null;
    });
  }

  async list(directory: string): Promise<DirectoryEntry[] | null> {
    if ((await this.stat(directory))?.kind !== 'directory') return null;
    return this.#opened([REQUEST.openDirectory, directory], async (session, handle) => {
      const found: [string, Attributes][] = [];
      for (let page; (page = await session.request(REQUEST.readDirectory, handle));) {
        for (let left = page.number(); left > 0; left--) {
          const [name, , attributes] = [page.bytes().toString(), page.bytes(), page.attributes()];
          if (name !== '.' && name !== '..') found.push([name, attributes]);
        }
      }
      return Promise.all(
        found.map(async ([name, attributes]) => {
          const stat = await describe(session, posix.join(directory, name), attributes);
          return { name, kind: stat.kind, stat };
        }),
      );
    });
  }

  async read<T>(path: string, consume: (content: AsyncIterable<Buffer>) => Promise<T>): Promise<T | null> {
    const stat = await this.stat(path);
    if (stat?.kind !== 'file') return null;
    return this.#opened([REQUEST.open, path, FOR_READING, NO_ATTRIBUTES], (session, handle) =>
      consume(contentOf(session, handle, stat.size)),
    );
  }

  #opened<T>(
    open: Parameters<SftpSession['request']>,
    work: (session: SftpSession, handle: Buffer) => Promise<T>,
  ): Promise<T | null> {
    return this.#use(async (session) => {
      const handle = (await session.request(...open))?.bytes();
      return handle ? work(session, handle).finally(() => session.request(REQUEST.close, handle)) : null;
    });
  }

  async #use<T>(work: (session: SftpSession) => Promise<T>): Promise<T> {
    const { api, instance } = this;
    const session = (this.#session ??= api
      .upgrade(`${pathOf(instance)}/sftp`, { project: instance.project }, 'sftp')
      .then((connection) => new SftpSession(connection, api.options.timeoutMs)));
    this.#users++;
    clearTimeout(this.#closer);
    try {
      return await work(await session);
    } finally {
      if (--this.#users === 0) this.#closer = setTimeout(() => this.#close(), IDLE_MS);
    }
  }

  #close(): void {
    void this.#session?.then(({ connection }) => connection.destroy()).catch(() => {});
    this.#session = undefined;
  }
}

async function describe(
  session: SftpSession,
  path: string,
  { size, mode, mtime }: Attributes,
): Promise<FileStat> {
  const kind = kindOfMode(mode);
  const link = kind === 'link' ? await session.request(REQUEST.readLink, path) : null;
  const linkTarget = link?.number() ? link.bytes().toString() : null;
  return { kind, size, mode: mode & 0o7777, stamp: `${size},${mtime}`, linkTarget };
}

/** Several chunks are asked for at once. `size` only says how many, since the file may be changing. */
async function* contentOf(session: SftpSession, handle: Buffer, size: number): AsyncGenerator<Buffer, void> {
  for (let offset = 0; ;) {
    const length = Math.min(CHUNKS_AT_ONCE, Math.ceil(Math.max(0, size - offset) / CHUNK_BYTES) + 1);
    const asked = Array.from({ length }, (_, index) =>
      session.request(REQUEST.read, handle, BigInt(offset + index * CHUNK_BYTES), CHUNK_BYTES),
    );
    for (const reply of await Promise.all(asked)) {
      const chunk = reply?.bytes();
      if (!chunk?.length) return;
      offset += chunk.length;
      yield chunk;
      // After a short chunk, the others were asked for at the wrong places.
      if (chunk.length < CHUNK_BYTES) break;
    }
  }
}
