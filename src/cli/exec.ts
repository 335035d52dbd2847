import { isUtf8 } from 'node:buffer';
import type { Command } from 'commander';
import { bufferUpTo } from '../engines/files.js';
import { badInput, PortolanError } from '../model/errors.js';
import { collect, parseSeconds } from './arguments.js';
import { addClientOptions, type Client, type ClientOptions } from './client.js';
import { printFailure } from './failures.js';
import { safeOutput, showsColours } from './program-output.js';
import { printJson, printStderr } from './terminal.js';

/** As `timeout` and `docker run` have them, so that neither is taken for the command's own. */
const EXIT_CODES = { timedOut: 124, failed: 125 };
/** Far above the server's default limit on a request. */
const MAX_INPUT_BYTES = 64 * 1024 * 1024;

interface ExecOptions extends ClientOptions {
  readonly interactive?: true;
  readonly env?: readonly string[];
  readonly workdir?: string;
  readonly user?: string;
  readonly timeout?: string;
}

interface Result {
  readonly exitCode: number | null;
  readonly stdout: string;
  readonly stderr: string;
  readonly stillRuns: boolean;
  readonly truncated: boolean;
}

export function addExecCommand(program: Command): void {
  const command = program
    .command('exec')
    .description('Run a command in a running container, and exit with its code')
    .argument('<container>', 'By name or id')
    .argument('<command...>', 'The program and its arguments')
    .passThroughOptions()
    .option('-i, --interactive', 'Give it the text that is piped to this command')
    .option('-t, --tty', 'Accepted as in `docker exec`, but the command gets no terminal')
    .option('-e, --env <KEY[=VALUE]>', 'Set a variable; without a value, to the one here', collect)
    .option('-w, --workdir <DIR>', 'Where to run it')
    .option('-u, --user <USER[:GROUP]>', 'As whom to run it')
    .option('--timeout <SECONDS>', 'When to kill it (default: 60)');
  const connect = addClientOptions(command);
  command.action(async (container: string, argv: string[], options: ExecOptions) => {
    try {
      const input = {
        container,
        command: argv[0] === '--' ? argv.slice(1) : argv,
        ...(await readOptions(options)),
      };
      process.exitCode = await run(await connect(), input, options);
    } catch (error) {
      if (!(error instanceof PortolanError)) throw error;
      printFailure(error);
      process.exitCode = EXIT_CODES.failed;
    }
  });
}

async function readOptions({ interactive, env = [], workdir, user, timeout }: ExecOptions): Promise<object> {
  return {
    env: env.flatMap((each) =>
      each.includes('=') ? each : process.env[each] === undefined ? [] : `${each}=${process.env[each]}`,
    ),
    workingDir: workdir,
    user,
    timeoutSeconds: parseSeconds(timeout, '--timeout'),
    stdin: interactive && (await readInput()),
  };
}

async function readInput(): Promise<string | undefined> {
  if (process.stdin.isTTY) {
    printStderr(
      'A command cannot be interactive, so it gets no input. Pipe text to it, or use the engine for a shell.',
    );
    return undefined;
  }
  const input = await bufferUpTo(process.stdin, MAX_INPUT_BYTES);
  if (!input) throw new PortolanError('LIMIT_EXCEEDED', 'The input is too large for one request.');
  if (!isUtf8(input)) throw badInput('--interactive', 'The input is not UTF-8 text. Send it through base64.');
  return input.toString();
}

async function run(client: Client, input: object, { json }: ExecOptions): Promise<number> {
  // A pipe gets the exact bytes.
  const isExact = !json && !process.stdout.isTTY;
  const { result } = await client.request<{ result: Result }>(
    `mutation ($input: ExecInput!) {
      result: containerExec(input: $input) { exitCode stdout${isExact ? ': stdoutBase64' : ''} stderr timedOut stillRuns truncated }
    }`,
    { input },
  );
  const { exitCode, stdout, stderr, stillRuns, truncated } = result;
  if (json) printJson(result);
  else {
    process.stdout.write(
      isExact ? Buffer.from(stdout, 'base64') : safeOutput(stdout, showsColours(process.stdout)),
    );
    process.stderr.write(safeOutput(stderr, showsColours(process.stderr)));
  }
  if (truncated) printStderr("The output is cut short, at the server's --max-exec-output.");
  if (exitCode !== null) return exitCode || (truncated ? EXIT_CODES.failed : 0);
  printStderr(`The command timed out, and ${stillRuns ? 'may still run' : 'was killed'}. See --timeout.`);
  return EXIT_CODES.timedOut;
}
