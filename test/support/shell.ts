// A user's shell, with the built `portolan` on its PATH.
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { MAIN, spawnNode } from './cli.js';
import { temporaryDirectory } from './temporary.js';

/** With no network for npm, and a home and a PATH of its own. `cwd` is that home unless it is given. */
export function openShell({ env = {}, home = temporaryDirectory(), cwd = '' } = {}) {
  const bin = temporaryDirectory();
  symlinkSync(MAIN, join(bin, 'portolan'));
  const all = {
    HOME: home,
    PATH: [bin, process.env.PATH].join(delimiter),
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
    ...env,
  };

  function start(script: string) {
    // In a process group of its own, as a terminal's job is. Node's path only becomes the script's $0.
    const job = spawnNode([], {
      launcher: ['bash', '-ec', script],
      env: all,
      cwd: cwd || home,
      detached: true,
    });
    let isOver = false;
    void job.ended.then(() => (isOver = true));
    const signalAll = (signal: NodeJS.Signals) => {
      try {
        if (!isOver) process.kill(-job.child.pid!, signal);
      } catch {
        // Its last process has just ended.
      }
      return job.ended;
    };
    onTestFinished(async () => {
      await signalAll('SIGKILL');
    });
    return { ...job, pressCtrlC: () => signalAll('SIGINT') };
  }

  /** The output of a script that must succeed. */
  async function run(script: string) {
    const { code, stdout, stderr } = await start(script).ended;
    expect(code, `${script}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  }
  return { start, run };
}

/** The rows of a printed table, without its header. Empty cells are left out. */
export const rowsOf = (table: string) =>
  table
    .trimEnd()
    .split('\n')
    .slice(1)
    .map((line) => line.split(/ {2,}/));
