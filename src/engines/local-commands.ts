import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { messageOf, PortolanError } from '../model/errors.js';
import { CommandOutput, waitAtMost, type Command, type CommandResult } from './commands.js';

/** Runs a program on the server's host, with the command's input and limits. */
export async function runProcess(
  [program = '', ...args]: readonly string[],
  env: NodeJS.ProcessEnv,
  { stdin, timeoutMs, maxOutputBytes, group }: Command,
): Promise<CommandResult> {
  const output = new CommandOutput(maxOutputBytes);
  const child = spawn(program, args, { env, cwd: '/' });
  await once(child, 'spawn').catch((error: unknown) => {
    throw new PortolanError('UNSUPPORTED', `The server cannot start ${program}: ${messageOf(error)}`);
  });
  for (const stream of ['stdout', 'stderr'] as const)
    child[stream].on('data', (chunk: Buffer) => output.append(stream, chunk));
  // The program need not read its input.
  child.stdin.on('error', () => {}).end(stdin);

  if (await waitAtMost(timeoutMs, once(child, 'close')))
    return output.exited(child.exitCode ?? 128 + constants.signals[child.signalCode ?? 'SIGKILL']);
  const isKilled = await group?.kill(null);
  child.kill('SIGKILL');
  for (const stream of child.stdio) stream?.destroy();
  return output.timedOut(!isKilled);
}
