import { createRequire } from 'node:module';
import type { Command } from 'commander';
import { addExecCommand } from './exec.js';
import { addLifecycleCommands } from './lifecycle.js';
import { addLocalCommands } from './local-commands.js';
import { addLogsCommand } from './logs.js';
import { addMcpCommand } from './mcp.js';
import { addPathCommand } from './path.js';
import { addPsCommand } from './ps.js';
import { addResourceCommands } from './resource.js';
import { addSandboxCommands } from './sandbox.js';
import { addSnapshotCommands } from './snapshot.js';
import { printStderr } from './terminal.js';
import { addTopCommand } from './top.js';
import { addWatchCommand } from './watch.js';
import { addWhereCommand } from './where.js';

const { version, description } = createRequire(import.meta.url)('../../package.json') as Record<
  string,
  string
>;

/** Adds all commands to `program`. They inherit its output. */
export function addCommands(program: Command): Command {
  program
    .name('portolan')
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
        printStderr(`${line.replace(/\.$/, '')}. See --help.`);
      },
    });
  addLocalCommands(program);
  addPsCommand(program);
  addLogsCommand(program);
  addTopCommand(program);
  addLifecycleCommands(program);
  addExecCommand(program);
  addResourceCommands(program);
  addWatchCommand(program);
  addWhereCommand(program);
  addPathCommand(program);
  addSnapshotCommands(program);
  addSandboxCommands(program);
  addMcpCommand(program);

  return program;
}
