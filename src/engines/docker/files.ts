// A container's files through /archive, which needs no shell in it and works in any state.
import { posix } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Header } from 'tar-stream';
import { z } from 'zod';
import { PortolanError } from '../../model/errors.js';
import { EngineFailure, explainConnectionError } from '../failures.js';
import {
  compareNames,
  MAX_MATCHED_FILE_BYTES,
  type DirectoryEntry,
  type FileKind,
  type FileOwner,
  type FileReader,
  type FileStat,
  type NameRange,
} from '../files.js';
import { readTarEntries, type TarEntry } from '../tar.js';
import { nullIfMissing, StatusFailure } from '../http.js';
import { nullIfRefused, type DockerApi } from './client.js';
import { exec } from './exec.js';
import type { Dialect } from './handshake.js';
import type { SubpathIndex } from './podman-subpaths.js';
import { optionalText, parseJson } from '../reply-schemas.js';

const PathStat = z.object({
  size: z.number(),
  mode: z.number(),
  mtime: z.string(),
  linkTarget: optionalText,
});

/** The bits of Go's FileMode. `other` covers devices, pipes, sockets and irregular files. */
const GO_MODE = { directory: 2 ** 31, link: 2 ** 27, other: 0x7280000 };
const TAR_KINDS: Readonly<Record<string, FileKind>> = {
  file: 'file',
  link: 'file',
  directory: 'directory',
  symlink: 'link',
};
/** A few seconds of transfer. */
const MAX_SCANNED_BYTES = 512 * 1024 * 1024;
const LOOP: FileStat = { kind: 'link', size: 0, mode: 0, stamp: '', linkTarget: null };

export class ArchiveReader implements FileReader {
  readonly #api: DockerApi;
  readonly #containerId: string;
  readonly #dialect: Dialect;
  readonly #subpaths: SubpathIndex | null;

  constructor(api: DockerApi, dialect: Dialect, containerId: string, subpaths: SubpathIndex | null = null) {
    this.#subpaths = subpaths;
    this.#api = api;
    this.#dialect = dialect;
    this.#containerId = containerId;
  }

  async stat(path: string): Promise<FileStat | null> {
    // Podman cannot be asked for a name with a star, and resolves no link that had to be escaped. A listing has both.
    if (!this.#dialect.podman || !path.includes('*')) {
      const stat = await this.#requestStat(path);
      if (stat?.kind !== 'link' || this.#queryFor(path).path === path) return stat;
    }
    const siblings = await this.#list(posix.dirname(path), {});
    return siblings.find(({ name }) => name === posix.basename(path))?.stat ?? null;
  }

  async #requestStat(path: string): Promise<FileStat | null> {
    await this.#subpaths?.checkReadable(this.#containerId, path);
    try {
      // For a dangling link, Podman answers 404 and describes the link all the same.
      const query = this.#queryFor(path);
      return await this.#api.read(
        (docker) => docker.getContainer(this.#containerId).infoArchive(query),
        async (reply) => {
          await text(reply);
          const header = reply.headers['x-docker-container-path-stat'];
          return reply.statusCode === 404 && !header ? null : this.#parseStat(String(header));
        },
        { alsoAccept: 404 },
      );
    } catch (error) {
      if (!(error instanceof StatusFailure)) throw error;
      // Only a GET has a body with the reason.
      const reason = await this.#readFirstEntry(path, async () => '').catch((failure: unknown) => failure);
      if (!(reason instanceof StatusFailure)) throw error;
      if (/too many (levels of symbolic )?links/.test(reason.message)) return LOOP;
      if (reason.message.includes('not a directory')) return null;
      throw reason;
    }
  }

  readOwner(path: string): Promise<FileOwner | null> {
    if (this.#dialect.podman) return this.#askForOwner(path);
    return nullIfMissing(this.#readFirstEntry(path, async ({ header: { uid, gid } }) => ({ uid, gid })));
  }

  /** In an archive, Podman gives every file to the container's user. */
  async #askForOwner(path: string): Promise<FileOwner> {
    const command = {
      argv: ['stat', '-c', '%u:%g', path],
      env: {},
      timeoutMs: this.#api.timeoutMs,
      maxOutputBytes: 1024,
    };
    const result = await nullIfRefused(exec(this.#api, this.#containerId, command));
    const [, uid, gid] = /^(\d+):(\d+)\s*$/.exec(result?.stdout ?? '') ?? [];
    if (uid && gid) return { uid: Number(uid), gid: Number(gid) };
    throw new PortolanError(
      'UNSUPPORTED',
      `Podman does not tell who owns ${path}, and \`stat\` cannot be run in the container now.`,
    );
  }

  async list(directory: string, range: NameRange = {}): Promise<DirectoryEntry[] | null> {
    if ((await this.stat(directory))?.kind !== 'directory') return null;
    return nullIfMissing(this.#list(directory, range));
  }

  read<T>(path: string, consume: (content: AsyncIterable<Buffer>) => Promise<T>): Promise<T | null> {
    return nullIfMissing(
      this.#readFirstEntry(path, async ({ header, content }) =>
        header.type === 'file' ? consume(content) : null,
      ),
    );
  }

  async readMatching(
    directory: string,
    levels: readonly RegExp[],
    visit: (path: string, text: string) => void,
  ): Promise<void> {
    let scannedBytes = 0;
    for await (const { name, header, content } of this.#readEntriesBelow(directory)) {
      if ((scannedBytes += header.size) > MAX_SCANNED_BYTES) return;
      const names = name.split('/');
      const matches =
        names.length === levels.length && names.every((each, index) => levels[index]?.test(each));
      if (matches && header.type === 'file' && header.size <= MAX_MATCHED_FILE_BYTES)
        visit(posix.join(directory, name), await text(content));
    }
  }

  async *#readEntriesBelow(directory: string): AsyncGenerator<TarEntry & { name: string }, void> {
    for await (const entry of this.#readEntries(`${directory.replace(/\/$/, '')}/.`)) {
      const name = entry.header.name.replace(/^\.?\/|\/$/g, '');
      if (name !== '.' && name !== '') yield { ...entry, name };
    }
  }

  /** The engine archives all subdirectories as well, so this stops as soon as it has enough. */
  async #list(directory: string, { after = '', limit = Infinity }: NameRange): Promise<DirectoryEntry[]> {
    const entries: DirectoryEntry[] = [];
    for await (const { name, header } of this.#readEntriesBelow(directory)) {
      if (name.includes('/') || compareNames(name, after) <= 0) continue;
      if (entries.push(entryOf(name, header)) >= limit) break;
    }
    return entries;
  }

  async #readFirstEntry<T>(path: string, use: (entry: TarEntry) => Promise<T>): Promise<T | null> {
    for await (const entry of this.#readEntries(path)) return await use(entry);
    return null;
  }

  async *#readEntries(path: string): AsyncGenerator<TarEntry, void> {
    await this.#subpaths?.checkReadable(this.#containerId, path);
    const query = this.#queryFor(path);
    const archive = this.#api.stream((docker) => docker.getContainer(this.#containerId).getArchive(query));
    for await (const { header, content } of this.#withEngineErrors(readTarEntries(archive)))
      yield { header, content: this.#withEngineErrors(content) };
  }

  /** An archive that is damaged or cut short is the engine's failure, and says nothing of the files. */
  async *#withEngineErrors<T>(items: AsyncIterable<T>): AsyncGenerator<T, void> {
    try {
      yield* items;
    } catch (error) {
      throw explainConnectionError(error, this.#api.address);
    }
  }

  /** Podman takes a path as a pattern, and would answer `b[1]` with the file `b1`. */
  #queryFor(path: string): { path: string } {
    if (!this.#dialect.podman) return { path };
    if (path.includes('*'))
      throw new PortolanError('UNSUPPORTED', `Podman cannot read ${path}, because of the star in it.`);
    return { path: path.replaceAll(/[\\?[]/g, '\\$&') };
  }

  #parseStat(header: string): FileStat {
    const { data } = PathStat.safeParse(parseJson(Buffer.from(header, 'base64').toString()));
    if (!data)
      throw new EngineFailure(
        'foreign',
        `${this.#api.address.endpoint} did not describe a file as Docker would.`,
      );
    const { size, mode, mtime, linkTarget } = data;
    const kind = (['link', 'directory', 'other'] as const).find((each) => mode & GO_MODE[each]) ?? 'file';
    return {
      kind,
      size,
      mode: mode & 0o777,
      stamp: `${size},${mtime}`,
      linkTarget: kind === 'link' ? linkTarget : null,
      modifiedAtMs: Date.parse(mtime),
    };
  }
}

function entryOf(name: string, { type, size, mode, mtime, linkname }: Header): DirectoryEntry {
  const kind = TAR_KINDS[type ?? ''] ?? 'other';
  // A hard link comes with a size of 0.
  if (type === 'link') return { name, kind };
  // A file can have a time that no date has, for which `toISOString` would throw.
  const stamp = `${size},${mtime.toJSON()}`;
  return {
    name,
    kind,
    stat: { kind, size, mode: mode & 0o777, stamp, linkTarget: (kind === 'link' && linkname) || null },
  };
}
