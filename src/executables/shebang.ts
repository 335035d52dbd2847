import { posix } from 'node:path';

/** Linux reads no more of a script's first line. */
export const SHEBANG_BYTES = 256;

/** The options of `env` whose value is the next word. */
const TAKES_VALUE = /^(-[uC]|--unset|--chdir)$/;

export interface Shebang {
  /** What the kernel runs. Like the kernel, this keeps the carriage return of a Windows line end. */
  readonly program: string;
  /** What that runs, if it is `env`. */
  readonly command: string | undefined;
}

export function shebangOf(start: string): Shebang | null {
  const [program, ...args] =
    /^#!((?:\P{Cc}|\t)*\r?)/u
      .exec(start)?.[1]
      ?.split(/[ \t]+/)
      .filter(Boolean) ?? [];
  if (!program) return null;
  const isCommand = (arg: string, index: number): boolean =>
    !/^-|=/.test(arg) && !TAKES_VALUE.test(args[index - 1] ?? '');
  return { program, command: posix.basename(program) === 'env' ? args.find(isCommand) : undefined };
}

/** The name of the program that runs the script. */
export function interpreterOf(shebang: Shebang | null): string | null {
  const path = posix.basename(shebang?.program.trim() ?? '') === 'env' ? shebang?.command : shebang?.program;
  return posix.basename(path?.trim() ?? '') || null;
}
