// An instance's files through the SFTP form of the files API. The plain form gives no sizes or kinds in a list, calls a
// FIFO a file, and hangs on reading one.
import { posix } from 'node:path';
import { kindOfMode, type DirectoryEntry, type FileStat } from '../files.js';
import type { Tree } from '../trees/tree.js';
import type { LxdClient } from './client.js';
import { pathOf, type InstanceName } from './instances.js';
import { REQUEST, SftpSession, type Attributes } from './sftp.js';

/** LXD makes a start or a snapshot wait for open sessions, so a session stays open only between consecutive calls. */
const IDLE_MS = 100;
const [FOR_READING, NO_ATTRIBUTES] = [1, 0];
/** The most that the server gives at once. */
const CHUNK_BYTES = 32 * 1024;
const CHUNKS_AT_ONCE = 32;

export class InstanceTree implements Tree {
  #session: Promise<SftpSession> | undefined;
  #users = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly client: LxdClient,
    readonly instance: InstanceName,
  ) {}

  stat(path: string): Promise<FileStat | null> {
    return this.#withSession(async (session) => {
      const attributes = (await session.request(REQUEST.lstat, path))?.attributes();
      return attributes ? readStat(session, path, attributes) : null;
    });
  }

  async list(directory: string): Promise<DirectoryEntry[] | null> {
    if ((await this.stat(directory))?.kind !== 'directory') return null;
    return this.#withHandle([REQUEST.openDirectory, directory], async (session, handle) => {
      const found: [string, Attributes][] = [];
      for (let page; (page = await session.request(REQUEST.readDirectory, handle));) {
        for (let left = page.number(); left > 0; left--) {
          const [name, , attributes] = [page.bytes().toString(), page.bytes(), page.attributes()];
          if (name !== '.' && name !== '..') found.push([name, attributes]);
        }
      }
      return Promise.all(
        found.map(async ([name, attributes]) => {
          const stat = await readStat(session, posix.join(directory, name), attributes);
          return { name, kind: stat.kind, stat };
        }),
      );
    });
  }

  async read<T>(path: string, consume: (content: AsyncIterable<Buffer>) => Promise<T>): Promise<T | null> {
    const stat = await this.stat(path);
    if (stat?.kind !== 'file') return null;
    return this.#withHandle([REQUEST.open, path, FOR_READING, NO_ATTRIBUTES], (session, handle) =>
      consume(readContent(session, handle, stat.size)),
    );
  }

  #withHandle<T>(
    open: Parameters<SftpSession['request']>,
    work: (session: SftpSession, handle: Buffer) => Promise<T>,
  ): Promise<T | null> {
    return this.#withSession(async (session) => {
      const handle = (await session.request(...open))?.bytes();
      return handle ? work(session, handle).finally(() => session.request(REQUEST.close, handle)) : null;
    });
  }

  async #withSession<T>(work: (session: SftpSession) => Promise<T>): Promise<T> {
    const { client, instance } = this;
    const session = (this.#session ??= client
      .upgrade(`${pathOf(instance)}/sftp`, { project: instance.project }, 'sftp')
      .then((connection) => new SftpSession(connection, client.options.timeoutMs)));
    this.#users++;
    clearTimeout(this.#idleTimer);
    try {
      return await work(await session);
    } finally {
      if (--this.#users === 0) this.#idleTimer = setTimeout(() => this.#close(), IDLE_MS);
    }
  }

  #close(): void {
    void this.#session?.then(({ connection }) => connection.destroy()).catch(() => {});
    this.#session = undefined;
  }
}

async function readStat(
  session: SftpSession,
  path: string,
  { size, mode, mtime }: Attributes,
): Promise<FileStat> {
  const kind = kindOfMode(mode);
  const link = kind === 'link' ? await session.request(REQUEST.readLink, path) : null;
  const linkTarget = link?.number() ? link.bytes().toString() : null;
  return { kind, size, mode: mode & 0o7777, stamp: `${size},${mtime}`, linkTarget };
}

/** Requests several chunks at once. `size` only decides how many, since the file may be changing. */
async function* readContent(
  session: SftpSession,
  handle: Buffer,
  size: number,
): AsyncGenerator<Buffer, void> {
  for (let offset = 0; ;) {
    const length = Math.min(CHUNKS_AT_ONCE, Math.ceil(Math.max(0, size - offset) / CHUNK_BYTES) + 1);
    const requests = Array.from({ length }, (_, index) =>
      session.request(REQUEST.read, handle, BigInt(offset + index * CHUNK_BYTES), CHUNK_BYTES),
    );
    for (const reply of await Promise.all(requests)) {
      const chunk = reply?.bytes();
      if (!chunk?.length) return;
      offset += chunk.length;
      yield chunk;
      // After a short chunk, the remaining requests have the wrong offsets.
      if (chunk.length < CHUNK_BYTES) break;
    }
  }
}
