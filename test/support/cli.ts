// The built command line, as a process of its own.
import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { onCleanup } from './cleanup.js';
import { Client } from './client.js';
import { lookups } from './portolan.js';
import { temporaryDirectory } from './temporary.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const MAIN = join(ROOT, 'dist/cli/main.js');

interface Launch extends SpawnOptions {
  /** The command that starts Node. */
  launcher?: string[];
  /** The paths of Node and the command line, as the launcher sees them. */
  node?: string;
  main?: string;
  /** Maps the URL that a server prints to one that the test can reach. */
  reach?: (url: string) => Promise<string>;
}

/** Its environment is synthetic, so it finds neither the user's engines nor their server. */
export function spawnNode(
  args: string[],
  { env, launcher = [], node = process.execPath, ...options }: Launch = {},
) {
  const { PATH, NODE_COMPILE_CACHE } = process.env;
  const own = { PATH, NODE_COMPILE_CACHE, HOME: temporaryDirectory(), PORTOLAN_NO_AUTO_DETECT: 'true' };
  const [program, ...rest] = [...launcher, node, ...args];
  const child = spawn(program!, rest, { ...options, env: { ...own, ...env } });
  const output = { stdout: '', stderr: '' };
  child.stdout!.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr!.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  const kill = (signal: NodeJS.Signals) => {
    child.kill(signal);
    return ended;
  };
  onCleanup(async () => {
    await kill('SIGKILL');
  });
  return { child, output, ended, kill };
}

export function portolan(args: string[], options?: Launch) {
  return spawnNode([MAIN, ...args], options).ended;
}

/** Runs commands as the user of the server that has this data directory. */
export function cliRunner({ dataDir }: { dataDir: string }, { env, ...options }: SpawnOptions = {}) {
  const all = { ...options, env: { PORTOLAN_DATA_DIR: dataDir, ...env } };
  return {
    run: (...args: string[]) => portolan(args, all),
    start: (...args: string[]) => spawnNode([MAIN, ...args], all),
    async json(...args: string[]) {
      const { stdout, stderr } = await portolan([...args, '--json'], all);
      if (!stdout) throw new Error(stderr);
      return JSON.parse(stdout);
    },
  };
}

/** Waits until the process has printed its URL, and is ready. */
export async function untilReady({ output }: ReturnType<typeof spawnNode>, reach?: Launch['reach']) {
  // Loading the code takes two seconds of CPU, and a shared machine has been seen to stretch those past 30.
  await expect.poll(() => output.stdout + output.stderr, { timeout: 100_000 }).toContain('Open GraphiQL');
  const [said] = /http:\/\/\S+/.exec(output.stdout)!;
  const url = (await reach?.(said)) ?? said;
  await expect.poll(async () => (await fetch(`${url}/readyz`)).status).toBe(200);
  return url;
}

export async function spawnServer(args: string[], dataDir = temporaryDirectory(), options?: Launch) {
  const server = spawnNode(
    [options?.main ?? MAIN, 'serve', '--port', '0', '--data-dir', dataDir, ...args],
    options,
  );
  const url = await untilReady(server, options?.reach);
  const client = new Client(url, /#token=(\S+)/.exec(server.output.stdout)?.[1]);
  return { ...server, ...lookups(client), url, client, dataDir };
}

/** The environment of a server that kills itself at a step, as crash.js counts or names them. */
export const crashEnv = (step: ({ CRASH_AT: string } | { CRASH_AFTER: string }) & { CRASH_IN?: string }) => ({
  ...step,
  NODE_OPTIONS: `--import=${ROOT}test/support/crash.js`,
});
