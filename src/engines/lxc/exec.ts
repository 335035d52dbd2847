import type { Command, CommandResult } from '../engine.js';
import { assignmentsOf } from '../readings.js';
import type { LxcClient } from './client.js';

export async function exec(client: LxcClient, name: string, command: Command): Promise<CommandResult> {
  const { exitCode, stdout, stderr } = await client.runUnchecked(
    attachArgvOf(client, name, command.argv, command.env),
    command,
  );
  return { exitCode, output: `${stdout.toString()}\n${stderr}` };
}

export function attachArgvOf(
  client: LxcClient,
  name: string,
  argv: readonly string[],
  env: Command['env'],
): string[] {
  return client.argvOf(
    'attach',
    name,
    '--clear-env',
    ...assignmentsOf(env).map((each) => `--set-var=${each}`),
    '--',
    ...argv,
  );
}
