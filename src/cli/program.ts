import type { Command } from 'commander';
import { PACKAGE } from '../model/package.js';
import { withoutCredentials } from '../model/secrets.js';
import { addDbCommands } from './db.js';
import { addDfCommand } from './df.js';
import { addEventsCommand } from './events.js';
import { addExecCommand } from './exec.js';
import { addHistoryCommand } from './history.js';
import { addLifecycleCommands } from './lifecycle.js';
import { addLocalCommands } from './local-commands.js';
import { addLogsCommand } from './logs.js';
import { addMcpCommand } from './mcp.js';
import { addPackagesCommand } from './packages.js';
import { addPathCommand } from './path.js';
import { addPsCommand } from './ps.js';
import { addResourceCommands } from './resource.js';
import { addSandboxCommands } from './sandbox.js';
import { addSnapshotCommands } from './snapshot.js';
import { printStderr } from './terminal.js';
import { addTopCommand } from './top.js';
import { addWatchCommand } from './watch.js';
import { addWhereCommand } from './where.js';

/** Adds all commands to `program`. They inherit its output. */
export function addCommands(program: Command): Command {
  program
    .name('portolan')
    .description(PACKAGE.description)
    .version(PACKAGE.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      outputError(text) {
        // The value of a misspelt `--flag=value`, or a word in place of a command, may be a URL with a password.
        const line = text
          .trim()
          .replace(/^error: /, '')
          .replace(/('--[\w-]+)=.*'/, "$1'")
          .replace(/(?<=')\w+:\/\/.*(?=')/, withoutCredentials)
          .replaceAll('\n', ' ');
        printStderr(`${line.replace(/\.$/, '')}. See --help.`);
      },
    });
  addLocalCommands(program);
  addPsCommand(program);
  addLogsCommand(program);
  addTopCommand(program);
  addDfCommand(program);
  addLifecycleCommands(program);
  addExecCommand(program);
  addResourceCommands(program);
  addWatchCommand(program);
  addHistoryCommand(program);
  addEventsCommand(program);
  addWhereCommand(program);
  addPackagesCommand(program);
  addPathCommand(program);
  addSnapshotCommands(program);
  addSandboxCommands(program);
  addMcpCommand(program);
  addDbCommands(program);

  return program;
}
