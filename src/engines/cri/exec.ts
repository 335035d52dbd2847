import type { Command, CommandResult } from '../engine.js';
import { hasStatus } from '../grpc.js';
import { assignmentsOf } from '../readings.js';
import type { CriClient } from './client.js';

/** ExecSync takes no environment variables, and returns all output at once. */
export async function exec(
  client: CriClient,
  containerId: string,
  { argv, env, timeoutMs, maxOutputBytes }: Command,
): Promise<CommandResult> {
  const unfinished = { exitCode: null, output: '' };
  try {
    const { exitCode, stdout, stderr } = await client.execSync(
      containerId,
      ['env', ...assignmentsOf(env), ...argv],
      timeoutMs,
    );
    const output = Buffer.concat([stdout, stderr]);
    // CRI-O reports a timeout as an exit code of -1.
    return exitCode < 0 || output.length > maxOutputBytes
      ? unfinished
      : { exitCode, output: output.toString() };
  } catch (error) {
    if (hasStatus(error, 'DEADLINE_EXCEEDED', 'RESOURCE_EXHAUSTED')) return unfinished;
    throw error;
  }
}
