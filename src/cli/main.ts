#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { codeOf, PortolanError } from '../model/errors.js';
import { exitCodeOf, printFailure, USAGE_ERROR } from './failures.js';
import { addCommands } from './program.js';
import { printStderr } from './terminal.js';

const program = addCommands(new Command());

// EPIPE means that a reader such as `head` has closed the pipe.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') printStderr(error.message);
  else if (program.args[0] !== 'serve') process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : USAGE_ERROR;
  else if (error instanceof PortolanError) {
    printFailure(error);
    process.exitCode = exitCodeOf(error);
  } else throw error;
}
