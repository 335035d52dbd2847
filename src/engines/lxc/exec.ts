import { numericUserOf, variablesFor, type Command, type CommandResult } from '../commands.js';
import { unsupported } from '../control.js';
import { runProcess } from '../local-commands.js';
import { assignmentsOf } from '../readings.js';
import type { LxcClient } from './client.js';

export async function exec(client: LxcClient, name: string, command: Command): Promise<CommandResult> {
  if (command.workingDir !== undefined) throw unsupported('lxc-attach takes no working directory.');
  const user = numericUserOf(command);
  const flags = [
    ...assignmentsOf(variablesFor(command)).map((each) => `--set-var=${each}`),
    ...(user ? [`--uid=${user.uid}`, `--gid=${user.gid}`] : []),
  ];
  return runProcess(attachArgvOf(client, name, command.argv, flags), client.env, command);
}

export function attachArgvOf(
  client: LxcClient,
  name: string,
  argv: readonly string[],
  flags: readonly string[] = [],
): string[] {
  return client.argvOf('attach', name, '--clear-env', ...flags, '--', ...argv);
}
