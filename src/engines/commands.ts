// Running a command in a container: what all engines take and give, and what their implementations share.
import { badInput } from '../model/errors.js';
import type { OutputStream } from './control.js';

export interface Command {
  readonly argv: readonly string[];
  /** Added to the container's own variables. */
  readonly env: Readonly<Record<string, string>>;
  readonly timeoutMs: number;
  /** For each stream. What goes beyond it is read and dropped. */
  readonly maxOutputBytes: number;
  readonly stdin?: string;
  readonly user?: string;
  readonly workingDir?: string;
  /** No engine has a call that kills a command's children, so its caller supplies the means. */
  readonly group?: ProcessGroup;
}

export interface ProcessGroup {
  /** Variables that mark the command's processes. */
  readonly env: Command['env'];
  /** Called at the time limit. `hostPid` is the command's process as the engine sees it. True if the whole group has ended. */
  kill(hostPid: number | null): Promise<boolean>;
}

export interface CommandResult {
  /** Null if the time limit was reached. */
  readonly exitCode: number | null;
  readonly stdout: string;
  readonly stdoutBytes: Buffer;
  readonly stderr: string;
  readonly truncated: boolean;
  /** True unless it is known that nothing is left of a command that reached the time limit. */
  readonly stillRuns: boolean;
}

export function variablesFor({ env, group }: Command): Command['env'] {
  return { ...env, ...group?.env };
}

/** For an engine that takes only numbers. Without a group, it is the one with the user's number. */
export function numericUserOf({ user }: Command): { uid: number; gid: number } | undefined {
  if (user === undefined) return undefined;
  const [, uid, gid = uid] = /^(\d{1,9})(?::(\d{1,9}))?$/.exec(user === 'root' ? '0' : user) ?? [];
  if (uid === undefined)
    throw badInput('user', 'This engine takes a user only as a number, such as 1000 or 1000:100.');
  return { uid: Number(uid), gid: Number(gid) };
}

/** Keeps the start of each of a command's streams. */
export class CommandOutput {
  readonly #chunks: Record<OutputStream, Buffer[]> = { stdout: [], stderr: [] };
  readonly #sizes: Record<OutputStream, number> = { stdout: 0, stderr: 0 };

  constructor(readonly maxBytes: number) {}

  append(stream: OutputStream, chunk: Buffer): void {
    const room = this.maxBytes - this.#sizes[stream];
    if (room > 0) this.#chunks[stream].push(chunk.subarray(0, room));
    this.#sizes[stream] += chunk.length;
  }

  exited(exitCode: number): CommandResult {
    return { ...this.#texts(), exitCode, stillRuns: false };
  }

  timedOut(stillRuns: boolean): CommandResult {
    return { ...this.#texts(), exitCode: null, stillRuns };
  }

  #texts(): Pick<CommandResult, OutputStream | 'stdoutBytes' | 'truncated'> {
    const isCut = (stream: OutputStream): boolean => this.#sizes[stream] > this.maxBytes;
    // In stream mode, the decoder leaves out a character that the limit has split.
    const textOf = (stream: OutputStream): string =>
      new TextDecoder('utf-8', { ignoreBOM: true }).decode(Buffer.concat(this.#chunks[stream]), {
        stream: isCut(stream),
      });
    return {
      stdout: textOf('stdout'),
      stdoutBytes: Buffer.concat(this.#chunks.stdout),
      stderr: textOf('stderr'),
      truncated: isCut('stdout') || isCut('stderr'),
    };
  }
}

/** Null if `work` takes longer. It is not stopped, and a later failure of it is ignored. */
export async function waitAtMost<T>(timeoutMs: number, work: Promise<T>): Promise<T | null> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<null>((resolve) => (timer = setTimeout(resolve, timeoutMs, null)));
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}
