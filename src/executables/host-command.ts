import type { Command, CommandResult } from '../engines/commands.js';
import { runProcess } from '../engines/local-commands.js';

/** The command inherits none of the server's variables that could hold a token or a password. */
export function runOnHost(command: Command, PATH: string | undefined): Promise<CommandResult> {
  const inherited = Object.entries(process.env).filter(([name]) =>
    /^HOME$|_(HOME|ROOT|DIR|VERSION)$/.test(name),
  );
  return runProcess(command.argv, { ...Object.fromEntries(inherited), PATH, ...command.env }, command);
}
