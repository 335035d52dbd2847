// A bare repository that Portolan lays out itself. It is the only kind in which the host's git runs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { codeOf, PortolanError } from '../../model/errors.js';

const TIMEOUT_MS = 10 * 60_000;
const KEPT_OUTPUT = 1000;

export interface ScratchOptions {
  /** A directory of objects that it may read. */
  readonly alternate: string;
  readonly isSha256: boolean;
  /** The commits at which the history of the alternate ends. */
  readonly shallow: string | undefined;
}

export class ScratchRepository {
  private constructor(readonly directory: string) {}

  static async create(
    directory: string,
    { alternate, isSha256, shallow }: ScratchOptions,
  ): Promise<ScratchRepository> {
    for (const name of ['objects/info', 'objects/pack', 'refs'])
      await mkdir(join(directory, name), { recursive: true });
    const format = isSha256 ? 'repositoryformatversion = 1\n[extensions]\nobjectformat = sha256' : '';
    await writeFile(join(directory, 'config'), `[core]\nbare = true\n${format}\n`);
    await writeFile(join(directory, 'HEAD'), 'ref: refs/heads/none\n');
    await writeFile(join(directory, 'objects/info/alternates'), `${alternate}\n`);
    if (shallow) await writeFile(join(directory, 'shallow'), shallow);
    return new ScratchRepository(directory);
  }

  /** Returns the end of its output. */
  async run(args: readonly string[], input: Readable | string = ''): Promise<string> {
    const env = {
      PATH: process.env.PATH,
      GIT_DIR: this.directory,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_GLOBAL: '/dev/null',
      LC_ALL: 'C',
    };
    const git = spawn('git', args, { cwd: this.directory, env, timeout: TIMEOUT_MS, killSignal: 'SIGKILL' });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const)
      git[name].on(
        'data',
        (chunk: Buffer) => (output[name] = (output[name] + chunk.toString()).slice(-KEPT_OUTPUT)),
      );
    // Its exit code says why it stopped reading.
    pipeline(typeof input === 'string' ? Readable.from([input]) : input, git.stdin).catch(() => {});
    const [code] = await once(git, 'close').catch((error: unknown) => {
      if (codeOf(error) !== 'ENOENT') throw error;
      throw new PortolanError(
        'UNSUPPORTED',
        "Bringing a fork's commits to the original needs git on the server's PATH.",
      );
    });
    if (code === 0) return output.stdout.trim();
    const reason = output.stderr.trim().replaceAll('\n', '; ') || `it ended with ${git.signalCode ?? code}`;
    throw new PortolanError(
      'CONFLICT',
      `Git does not accept the fork's commits, so nothing was written: ${reason}`,
    );
  }
}
