// The last resort: reads a running container's files with its own `sh`, `stat`, `readlink` and `dd`.
import { kindOfMode, type DirectoryEntry, type FileStat } from '../files.js';
import { unreadable, type Tree } from './tree.js';

/** Gives standard output, or null where the command failed. */
export type Execute = (argv: readonly string[]) => Promise<Buffer | null>;

const CHUNK_MEGABYTES = 4;

/** For each file that is there, three fields that end in NUL: its name, its `stat` output, and a link's target. */
const DESCRIBE = `for f; do
  [ -e "$f" ] || [ -L "$f" ] || continue
  printf '%s\\0' "$f"; stat -c '%f %s %u %g %i %y' "$f" || exit; printf '\\0'; [ ! -L "$f" ] || readlink "$f"; printf '\\0'
done`;
const DESCRIBE_ALL = `cd "$1" && set -- ./* ./.[!.]* ./..?* || exit; ${DESCRIBE}`;
/** Sticky, since retrying from each byte of a container's output would take quadratic time. */
const DESCRIPTION = /([^\0]*)\0([\da-f]{1,8}) (\d{1,15}) (\d{1,10}) (\d{1,10}) ([^\0]*)\n\0([^\0]*)\0/gy;

export class ShellTree implements Tree {
  constructor(readonly execute: Execute) {}

  async stat(path: string): Promise<FileStat | null> {
    return (await this.#describe(DESCRIBE, path))[0]?.stat ?? null;
  }

  async list(directory: string): Promise<DirectoryEntry[] | null> {
    if ((await this.stat(directory))?.kind !== 'directory') return null;
    // The container's shell may be any program, and print names that point outside the directory.
    return (await this.#describe(DESCRIBE_ALL, directory)).filter(({ name }) => !/^\.{0,2}$|\//.test(name));
  }

  async read<T>(path: string, consume: (content: AsyncIterable<Buffer>) => Promise<T>): Promise<T | null> {
    return (await this.stat(path))?.kind === 'file' ? consume(this.#readContent(path)) : null;
  }

  async *#readContent(path: string): AsyncGenerator<Buffer, void> {
    for (let skip = 0; ; skip += CHUNK_MEGABYTES) {
      const chunk = await this.#run(
        'dd',
        `if=${path}`,
        `bs=${2 ** 20}`,
        `skip=${skip}`,
        `count=${CHUNK_MEGABYTES}`,
      );
      yield chunk;
      if (chunk.length < CHUNK_MEGABYTES * 2 ** 20) return;
    }
  }

  async #describe(script: string, path: string): Promise<DirectoryEntry[]> {
    const output = (await this.#run('sh', '-c', script, 'sh', path)).toString();
    return [...output.matchAll(DESCRIPTION)].map(
      ([, name = '', hex = '', size, uid, gid, rest, target = '']) => {
        const mode = Number.parseInt(hex, 16);
        const kind = kindOfMode(mode);
        const linkTarget = kind === 'link' ? target.slice(0, -1) : null;
        const stat = {
          kind,
          size: Number(size),
          mode: mode & 0o7777,
          stamp: `${size} ${rest}`,
          linkTarget,
          owner: { uid: Number(uid), gid: Number(gid) },
        };
        return { name: name.slice('./'.length), kind, stat };
      },
    );
  }

  async #run(...argv: string[]): Promise<Buffer> {
    const output = await this.execute(argv);
    if (output) return output;
    throw unreadable('the server cannot reach them, and sh, stat or dd failed in the container');
  }
}
