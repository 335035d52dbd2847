import { CommandOutput, type Command, type CommandResult } from '../commands.js';
import { unsupported } from '../control.js';
import { hasStatus } from '../grpc.js';
import { assignmentsOf } from '../readings.js';
import type { CriClient } from './client.js';

/**
 * ExecSync takes only a command, and returns all output at once. Variables need the image's `env`, so the processes
 * get no mark, and nothing is known of them after the time limit.
 */
export async function exec(client: CriClient, containerId: string, command: Command): Promise<CommandResult> {
  const refused = (['stdin', 'user', 'workingDir'] as const).find((name) => command[name] !== undefined);
  if (refused) throw unsupported(`CRI's call for a command takes no ${refused}.`);
  const assignments = assignmentsOf(command.env);
  const argv = assignments.length > 0 ? ['env', ...assignments, ...command.argv] : command.argv;
  const output = new CommandOutput(command.maxOutputBytes);
  try {
    const { exitCode, stdout, stderr } = await client.execSync(containerId, argv, command.timeoutMs);
    output.append('stdout', stdout);
    output.append('stderr', stderr);
    // CRI-O reports a timeout as an exit code of -1.
    return exitCode < 0 ? output.timedOut(true) : output.exited(exitCode);
  } catch (error) {
    if (hasStatus(error, 'DEADLINE_EXCEEDED')) return output.timedOut(true);
    if (hasStatus(error, 'RESOURCE_EXHAUSTED'))
      throw unsupported('The command has ended, but CRI cannot return 16 MB of output or more.');
    throw error;
  }
}
