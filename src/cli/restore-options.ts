// Options and confirmation prompt for `snapshot restore` and `sandbox rollback`.
import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { badInput } from '../model/errors.js';
import type { Client, ClientOptions } from './client.js';
import type { OperationView } from './operation.js';
import { lineOf, readDiff } from './snapshot-diff.js';
import { printStderr, printable } from './terminal.js';

export interface RestoreOptions extends ClientOptions {
  readonly force?: true;
  readonly yes?: true;
}

/** The most changes listed above the prompt, so that all of it fits on the screen. */
const CHANGES_SHOWN = 40;

export function addRestoreOptions(command: Command): Command {
  return command
    .option('--force', 'Stop, and start again, other containers that use the same storage')
    .option('-y, --yes', 'Do not ask');
}

/** Shows what a restore would undo, and asks for confirmation. Declining sets the exit code to 1. */
export async function confirmRestore(client: Client, id: string, { yes }: RestoreOptions): Promise<boolean> {
  if (yes) return true;
  const { snapshot, changes } = await readDiff(client, id);
  const lines = [
    `This restores ${snapshot.domains.map(({ displayName }) => displayName).join(', ')} to ${snapshot.createdAt}. Containers start afresh.`,
    changes.length === 0
      ? 'No file differs.'
      : `It undoes ${changes.length === 1 ? 'this change' : `these ${changes.length} changes`}:`,
    ...changes.slice(0, CHANGES_SHOWN).map((change) => `  ${lineOf(snapshot, change)}`),
    ...(changes.length > CHANGES_SHOWN ? [`  and more: see \`portolan snapshot diff ${snapshot.id}\``] : []),
    ...snapshot.warnings.map(({ message }) => `Warning: ${message}`),
  ];
  process.stderr.write(`${lines.map(printable).join('\n')}\nRestore? [y/N] `);
  const answer = await readLine();
  if (answer !== undefined) {
    if (/^y(es)?$/i.test(answer.trim())) return true;
    printStderr('Nothing was restored.');
    process.exitCode = 1;
    return false;
  }
  process.stderr.write('\n');
  throw badInput(
    '--yes',
    'Nobody answered, so nothing was restored. Pass --yes to restore without being asked.',
  );
}

/** Undefined if standard input ends before a line. */
async function readLine(): Promise<string | undefined> {
  try {
    for await (const line of createInterface({ input: process.stdin })) return line;
    return undefined;
  } finally {
    // An input that stays open, as a terminal's does, would keep the process from ending.
    process.stdin.destroy();
  }
}

export function undoHint({ undo }: OperationView): string {
  return undo ? ` To undo that: portolan snapshot restore ${undo.id}` : '';
}
