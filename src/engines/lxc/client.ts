// LXC has no daemon and no API but its commands.
import { execFile } from 'node:child_process';
import { codeOf } from '../../model/errors.js';
import type { ConnectOptions } from '../engine.js';
import { EngineFailure, timedOut } from '../failures.js';

export interface Limits {
  readonly timeoutMs?: number;
  readonly maxOutputBytes?: number;
}

export interface ProcessResult {
  /** Null if the process was killed for exceeding a limit. */
  readonly exitCode: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** Runs the `lxc-*` commands on the containers in one directory (an lxcpath). */
export class LxcClient {
  constructor(
    readonly directory: string,
    readonly options: ConnectOptions,
  ) {}

  /** Leaves out the server's other variables, which could hold a token or a password. */
  get env(): NodeJS.ProcessEnv {
    const { PATH, HOME, XDG_RUNTIME_DIR } = process.env;
    return { PATH, HOME, XDG_RUNTIME_DIR, LC_ALL: 'C' };
  }

  argvOf(tool: string, name: string, ...args: string[]): string[] {
    return [`lxc-${tool}`, `--lxcpath=${this.directory}`, `--name=${name}`, ...args];
  }

  runUnchecked(
    [program = '', ...args]: readonly string[],
    { timeoutMs = this.options.timeoutMs, maxOutputBytes = 2 ** 24 }: Limits = {},
  ): Promise<ProcessResult> {
    const limits = { timeout: timeoutMs, maxBuffer: maxOutputBytes, killSignal: 'SIGKILL' } as const;
    return new Promise((resolve, reject) => {
      const child = execFile(
        program,
        args,
        { ...limits, env: this.env, cwd: '/', encoding: 'buffer' },
        (error, stdout, stderr) => {
          if (codeOf(error) === 'ENOENT')
            return reject(
              new EngineFailure('absent', `There is no ${program} on the server's PATH. Install LXC.`),
            );
          resolve({ exitCode: child.killed ? null : child.exitCode, stdout, stderr: stderr.toString() });
        },
      );
      child.stdin?.end();
    });
  }

  /** Returns the command's stdout, and rejects if it fails. */
  async run(argv: readonly string[], limits: Limits = {}): Promise<string> {
    const { exitCode, stdout, stderr } = await this.runUnchecked(argv, limits);
    if (exitCode === 0) return stdout.toString();
    if (exitCode === null)
      throw timedOut(`${argv[0]} on ${this.directory}`, limits.timeoutMs ?? this.options.timeoutMs);
    // The first line has the cause, after a location in LXC's source code.
    const reason = stderr
      .trim()
      .split('\n')[0]
      ?.replace(/^.*\.c: \w+: \d+ /, '');
    throw new EngineFailure(
      'failed',
      `${argv[0]} failed on ${this.directory}: ${reason || 'it gave no reason'}`,
    );
  }
}
