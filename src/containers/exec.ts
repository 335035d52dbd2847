// Checks a user's command, and runs it in a container.
import type { Command, CommandResult } from '../engines/commands.js';
import { unsupported } from '../engines/control.js';
import { EngineFailure } from '../engines/failures.js';
import { badInput, PortolanError } from '../model/errors.js';
import type { Container } from '../model/resource.js';
import type { Role } from '../model/vocabulary.js';
import { refreshFromEngine } from '../registry/refresh.js';
import type { Services } from '../registry/services.js';
import { recordRequest } from './audit.js';
import { createProcessGroup } from './process-group.js';
import { targetOf } from './targets.js';

export const EXEC_SECONDS = { default: 60, max: 3600 };
/** Each holds a connection, and up to twice the output limit. */
const MAX_RUNNING_COMMANDS = 100;

export interface ExecRequest {
  readonly command: readonly string[];
  readonly workingDir?: string | null;
  readonly user?: string | null;
  readonly env?: readonly string[] | null;
  readonly stdin?: string | null;
  readonly timeoutSeconds?: number | null;
}

/** Runs only on the container's holder: a call to another server would put the command into the database. */
export class CommandRunner {
  #running = 0;

  constructor(
    readonly services: Services,
    readonly maxOutputBytes: number,
  ) {}

  async run(container: Container, request: ExecRequest, role: Role): Promise<CommandResult> {
    const command = { ...parseRequest(request), maxOutputBytes: this.maxOutputBytes };
    const target = targetOf(this.services, container);
    const { engine, containerId } = target;
    if (!engine.run)
      throw unsupported(
        "Its engine passes output through files, so the server has to run on that engine's host.",
      );
    if (container.facts.state !== 'running') await this.#requireRunning(container);
    if (this.#running >= MAX_RUNNING_COMMANDS)
      throw new PortolanError(
        'LIMIT_EXCEEDED',
        `${MAX_RUNNING_COMMANDS} commands are running. Try again when one has ended.`,
      );

    this.#running++;
    try {
      await recordRequest(this.services, container, 'exec', role);
      return await engine.run(containerId, {
        ...command,
        group: createProcessGroup(this.services.host, target, command.user),
      });
    } catch (error) {
      if (!(error instanceof EngineFailure)) throw error;
      await this.#requireRunning(container);
      throw new PortolanError(
        'CONFLICT',
        `The command failed in ${container.facts.containerName}: ${error.message}`,
      );
    } finally {
      this.#running--;
    }
  }

  /** Asks the engine, since the graph may be a moment behind. */
  async #requireRunning(container: Container): Promise<void> {
    await refreshFromEngine(this.services, container);
    const current = this.services.changelog.graph.get(container.id);
    const state = current?.type === 'container-instance' && !current.missing ? current.facts.state : 'gone';
    if (state !== 'running')
      throw new PortolanError(
        'CONFLICT',
        `${container.facts.containerName} is ${state}, and a command needs a running container.`,
      );
  }
}

/** No message repeats a value, which may be a secret. */
function parseRequest({
  command,
  env,
  stdin,
  timeoutSeconds,
  ...rest
}: ExecRequest): Omit<Command, 'maxOutputBytes'> {
  const [user, workingDir] = [rest.user?.trim() || undefined, rest.workingDir?.trim() || undefined];
  const seconds = timeoutSeconds ?? EXEC_SECONDS.default;
  if (!command[0]?.trim()) throw badInput('command', 'command needs a program, as its first item.');
  if (seconds < 1 || seconds > EXEC_SECONDS.max)
    throw badInput('timeoutSeconds', `timeoutSeconds must be from 1 to ${EXEC_SECONDS.max}, not ${seconds}.`);
  if (workingDir?.startsWith('/') === false)
    throw badInput('workingDir', 'workingDir must be an absolute path.');
  for (const [field, texts] of Object.entries({ command, env, user: [user], workingDir: [workingDir] }))
    if (texts?.some((text) => text?.includes('\0')))
      throw badInput(field, `${field} cannot hold a NUL character.`);

  const variables = (env ?? []).map((assignment, index): [string, string] => {
    const [, name, value = ''] = /^\s*([^\s=-][^\s=]*)=(.*)$/s.exec(assignment) ?? [];
    if (!name) throw badInput('env', `Item ${index + 1} of env is not of the form KEY=value.`);
    return [name, value];
  });
  return {
    argv: command,
    env: Object.fromEntries(variables),
    stdin: stdin ?? undefined,
    user,
    workingDir,
    timeoutMs: seconds * 1000,
  };
}
