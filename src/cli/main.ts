#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { codeOf, PortolanError } from '../model/errors.js';
import { addLocalCommands } from './local-commands.js';
import { printable } from './terminal.js';

const USAGE_ERROR = 2;

const { version, description } = createRequire(import.meta.url)('../../package.json') as Record<
  string,
  string
>;

function complain(message: string): void {
  process.stderr.write(`portolan: ${printable(message)}\n`);
}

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

// A reader such as `head` has seen enough.
process.stdout.on('error', (error) => codeOf(error) === 'EPIPE' || complain(error.message));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : USAGE_ERROR;
  else if (error instanceof PortolanError) {
    complain(error.message);
    process.exitCode = error.code === 'BAD_INPUT' ? USAGE_ERROR : 1;
  } else throw error;
}
