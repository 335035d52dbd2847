import { posix } from 'node:path';

/** Linux reads no more of a script's first line. */
export const SHEBANG_BYTES = 256;

/** The options of `env` whose value is the next word. */
const TAKES_VALUE = /^(-[uC]|--unset|--chdir)$/;

/** The name of the program that runs a script which starts like this. */
export function interpreterOf(start: string): string | null {
  const [program = '', ...args] =
    /^#!(\P{Cc}|\t)*/u
      .exec(start)?.[0]
      .slice(2)
      .trim()
      .split(/[ \t]+/) ?? [];
  const command =
    posix.basename(program) === 'env'
      ? args.find((arg, index) => !/^-|=/.test(arg) && !TAKES_VALUE.test(args[index - 1] ?? ''))
      : program;
  return posix.basename(command ?? '') || null;
}
