// Podman drops the output of a command that ends before all input has reached it, so a shell reads what is left.
import { variablesFor, type Command } from '../commands.js';
import type { Engine } from '../engine.js';
import { nullIfRefused } from './client.js';

const SHELL = '/bin/sh';
/** Runs the arguments that follow as they are. */
const READING_ALL_INPUT = [SHELL, '-c', '(exec "$@"); code=$?; cat >/dev/null 2>&1; exit $code', 'sh'];
/** Debian's shell passes on no variable with another name, such as `discovery.type`. */
const SHELL_NAME = /^[a-z_]\w*$/i;

/** The command stays as it is where the container has no shell, or a shell could change its variables. */
export async function wrapToReadAllInput(
  engine: Pick<Required<Engine>, 'revealEnvironment' | 'openFiles'>,
  containerId: string,
  command: Command,
): Promise<Command> {
  if (!command.stdin) return command;
  const [environment, shell] = await Promise.all([
    engine.revealEnvironment(containerId),
    nullIfRefused(engine.openFiles(containerId).stat(SHELL)),
  ]);
  const names = [...(environment?.keys() ?? []), ...Object.keys(variablesFor(command))];
  return shell && names.every((name) => SHELL_NAME.test(name))
    ? { ...command, argv: [...READING_ALL_INPUT, ...command.argv] }
    : command;
}
