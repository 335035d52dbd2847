// Options and confirmation prompt for `snapshot restore` and `sandbox rollback`.
import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { badInput, PortolanError } from '../model/errors.js';
import { collect } from './arguments.js';
import type { Client, ClientOptions } from './client.js';
import type { OperationView } from './operation.js';
import { describeRestore, readRestorePreview, type RestoreTarget } from './restore-plan.js';
import { print, printJson, printStderr, printable } from './terminal.js';

export interface RestoreOptions extends ClientOptions {
  readonly only?: readonly string[];
  readonly dryRun?: true;
  readonly force?: true;
  readonly yes?: true;
}

/** The most changes listed above the prompt, so that all of it fits on the screen. */
export const CHANGES_SHOWN = 40;

export function addRestoreOptions(command: Command): Command {
  return command
    .option(
      '--only <NAME[:PATH]>',
      'Only this container, volume or directory, or this path in it or on the host (repeatable)',
      collect,
    )
    .option('--dry-run', 'Say what it would do, and change nothing')
    .option('--force', 'Stop, and start again, other containers that use the same storage')
    .option('-y, --yes', 'Do not ask');
}

/** Shows what a restore would do, and returns whether to go ahead. Declining sets the exit code to 1. */
export async function confirmRestore(
  client: Client,
  target: RestoreTarget,
  { dryRun, force, json, yes }: RestoreOptions,
): Promise<boolean> {
  if (yes && !dryRun) return true;
  const preview = await readRestorePreview(client, target, dryRun ? Infinity : CHANGES_SHOWN);
  const lines = describeRestore(target, preview);
  if (!dryRun) process.stderr.write(`${lines.map(printable).join('\n')}\n`);
  else if (json) printJson(preview);
  else for (const line of lines) print(line);
  if (preview.needsForce && !force)
    throw new PortolanError(
      'CONFLICT',
      'Containers outside the snapshot use the same storage. Pass --force to stop them, and start them again afterwards.',
    );
  return !dryRun && askToConfirm('Restore', 'restored');
}

/** `verb` asks, as in "Restore", and `done` is its participle. Declining sets the exit code to 1. */
export async function askToConfirm(verb: string, done: string): Promise<boolean> {
  process.stderr.write(`${verb}? [y/N] `);
  const answer = await readLine();
  if (answer !== undefined) {
    if (/^y(es)?$/i.test(answer.trim())) return true;
    printStderr(`Nothing was ${done}.`);
    process.exitCode = 1;
    return false;
  }
  process.stderr.write('\n');
  throw badInput(
    '--yes',
    `Nobody answered, so nothing was ${done}. Pass --yes to ${verb.toLowerCase()} without being asked.`,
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
