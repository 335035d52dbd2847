#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { codeOf, PortolanError } from '../model/errors.js';
import { candidatesOf, exitCodeOf, USAGE_ERROR } from './failures.js';
import { addLocalCommands } from './local-commands.js';
import { addPathCommand } from './path.js';
import { addResourceCommands } from './resource.js';
import { addSandboxCommands } from './sandbox.js';
import { addSnapshotCommands } from './snapshot.js';
import { complain, printable } from './terminal.js';
import { addWatchCommand } from './watch.js';
import { addWhereCommand } from './where.js';

const { version, description } = createRequire(import.meta.url)('../../package.json') as Record<
  string,
  string
>;

const program = new Command('portolan')
  .description(description ?? '')
  .version(version ?? '')
  .enablePositionalOptions()
  .exitOverride()
  .configureOutput({
    outputError(text) {
      // The value of a misspelt `--flag=value` may be a URL with a password.
      const line = text
        .trim()
        .replace(/^error: /, '')
        .replace(/('--[\w-]+)=.*'/, "$1'")
        .replaceAll('\n', ' ');
      complain(`${line.replace(/\.$/, '')}. See --help.`);
    },
  });
addLocalCommands(program);
addResourceCommands(program);
addWatchCommand(program);
addWhereCommand(program);
addPathCommand(program);
addSnapshotCommands(program);
addSandboxCommands(program);

// A reader such as `head` has seen enough.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') complain(error.message);
  else if (program.args[0] !== 'serve') process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : USAGE_ERROR;
  else if (error instanceof PortolanError) {
    complain(error.message);
    for (const line of candidatesOf(error)) process.stderr.write(`  ${printable(line)}\n`);
    process.exitCode = exitCodeOf(error);
  } else throw error;
}
