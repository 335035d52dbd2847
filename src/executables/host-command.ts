import { execFile } from 'node:child_process';
import type { Command, CommandResult } from '../engines/engine.js';

/** The command inherits none of the server's variables that could hold a token or a password. */
export function runOnHost(
  { argv: [file = '', ...args], env, timeoutMs, maxOutputBytes }: Command,
  PATH: string | undefined,
): Promise<CommandResult> {
  const inherited = Object.entries(process.env).filter(([name]) =>
    /^HOME$|_(HOME|ROOT|DIR|VERSION)$/.test(name),
  );
  const options = {
    cwd: '/',
    env: { ...Object.fromEntries(inherited), PATH, ...env },
    maxBuffer: maxOutputBytes,
  };
  return new Promise((resolve) => {
    const child = execFile(
      file,
      args,
      { ...options, timeout: timeoutMs, killSignal: 'SIGKILL' },
      (error, stdout, stderr) => {
        resolve({ exitCode: child.killed ? null : Number(error !== null), output: `${stdout}\n${stderr}` });
      },
    );
    child.stdin?.end();
  });
}
