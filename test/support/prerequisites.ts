import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeEach } from 'vitest';

/** Skips each test of the suite if a reason is given. */
export function skipIf(reason: string | false | null | undefined) {
  if (reason) beforeEach((context) => context.skip(reason));
}

export function findProgram(...names: string[]) {
  const directories = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  return names.flatMap((name) => directories.map((directory) => join(directory, name))).find(existsSync);
}

export function reasonIfMissing(program: string) {
  return !findProgram(program) && `${program} is not installed`;
}

/** The options of a test that runs only from this level up. */
export const STANDARD = { tags: ['standard'] };
export const FULL = { tags: ['full'], timeout: 900_000 };

/** For a test that runs on several engines, and is costly on one of them. */
export const fullOn = (engine: string, name: string) => (name === engine ? FULL : {});
