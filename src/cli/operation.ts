// What the `snapshot` and `sandbox` commands share.
import { createInterface } from 'node:readline/promises';
import bytes from 'bytes';
import type { Command } from 'commander';
import { badInput, PortolanError, type ErrorCode } from '../model/errors.js';
import { refOf } from './arguments.js';
import { PAGE_INFO, type Client, type ClientOptions } from './client.js';
import { Progress } from './progress.js';
import { subscribe } from './subscribe.js';
import { complain, print, printable, printJson } from './terminal.js';

export interface PlanView {
  readonly domains: readonly {
    boundaryId: string;
    displayName: string;
    strategy: string;
    mechanism: string | null;
  }[];
  readonly warnings: readonly { readonly message: string }[];
}

export interface SnapshotView extends PlanView {
  readonly id: string;
  readonly label: string | null;
  readonly createdAt: string;
  readonly sizeBytes: number | null;
}

export interface OperationView {
  readonly status: string;
  readonly step: string;
  readonly bytesDone: number | null;
  readonly bytesTotal: number | null;
  readonly error: { readonly code: ErrorCode; readonly message: string } | null;
  readonly snapshot: SnapshotView | null;
  readonly sandbox: { readonly id: string } | null;
  readonly undo: { readonly id: string } | null;
  readonly warnings: PlanView['warnings'];
}

export interface FileChangeView {
  readonly boundaryId: string;
  readonly kind: 'ADDED' | 'UPDATED' | 'REMOVED';
  readonly path: string;
  readonly isDirectory: boolean;
}

export interface RestoreOptions extends ClientOptions {
  readonly force?: true;
  readonly yes?: true;
}

export const PLAN =
  'domains { boundaryId displayName strategy mechanism } warnings { code message resourceId }';
export const SNAPSHOT = `id label createdAt sizeBytes isUndo ${PLAN}`;
const OPERATION = `id status step bytesDone bytesTotal error { code message } warnings { code message resourceId }
  snapshot { ${SNAPSHOT} } sandbox { id sandboxState } undo { id }`;
/** Before a question, so that the question stays on the screen. */
const CHANGES_SHOWN = 40;

/** Gives a command the arguments of a `SnapshotInput`, and returns the way to read them. */
export function addInputOptions(command: Command): () => object {
  command
    .argument('<ref...>', 'Containers, volumes or directories')
    .option('--label <TEXT>', 'A few words to know it by')
    .option('--no-mounts', "Leave out the containers' volumes and bound directories");
  return () => {
    const { label, mounts } = command.opts<{ label?: string; mounts: boolean }>();
    return { resources: command.args.map(refOf), label, includeMounts: mounts };
  };
}

export function addRestoreOptions(command: Command): Command {
  return command
    .option('--force', 'Stop, and start again, other containers that use the same storage')
    .option('-y, --yes', 'Do not ask');
}

/** Starts an operation, shows its progress, and prints how it ended. `call` is the mutation's field, without `wait`. */
export async function operate(
  client: Client,
  { parameters, call, variables }: { parameters: string; call: string; variables: object },
  json: boolean | undefined,
  summarise: (operation: OperationView) => string,
): Promise<void> {
  const { started } = await client.ask<{ started: { id: string } }>(
    `mutation (${parameters}) { started: ${call.replace(/\)$/, ', wait: false)')} { id } }`,
    variables,
  );
  const progress = new Progress();
  let last: OperationView | undefined;
  try {
    for await (const { operation } of subscribe<{ operation: OperationView }>(
      client,
      `subscription ($id: ID!) { operation(id: $id) { ${OPERATION} } }`,
      started,
    )) {
      const { step, bytesDone, bytesTotal } = (last = operation);
      progress.show(bytesDone ? `${step} (${bytes(bytesDone)})` : step, bytesDone, bytesTotal);
    }
  } finally {
    progress.end();
  }
  if (!last || last.status === 'RUNNING') throw client.unreachable('the connection was lost');
  if (last.error) throw new PortolanError(last.error.code, last.error.message);
  if (json) return printJson(last);
  warnOf(last);
  print(summarise(last));
}

export function warnOf({ warnings }: Pick<PlanView, 'warnings'>): void {
  for (const { message } of warnings) complain(`warning: ${message}`);
}

export async function readDiff(
  client: Client,
  id: string,
): Promise<{ snapshot: SnapshotView; changes: FileChangeView[] }> {
  const { node: snapshot } = await client.ask<{ node: SnapshotView | null }>(
    `query ($id: ID!) { node(id: $id) { ... on Snapshot { ${SNAPSHOT} } } }`,
    { id },
  );
  if (!snapshot?.id) throw new PortolanError('NOT_FOUND', `There is no snapshot ${id}.`);
  const progress = new Progress();
  progress.show('Comparing');
  const query = `query ($id: ID!, $after: String) {
    node(id: $id) { ... on Snapshot { page: diff(after: $after) { nodes { boundaryId kind path isDirectory } ${PAGE_INFO} } } }
  }`;
  const changes = await client
    .all<FileChangeView>(query, { id }, (data) => (data as { node: unknown }).node)
    .finally(() => progress.end());
  return { snapshot, changes };
}

export function lineOf(
  { domains }: PlanView,
  { boundaryId, kind, path, isDirectory }: FileChangeView,
): string {
  const domain = domains.find((each) => each.boundaryId === boundaryId)?.displayName;
  return `${{ ADDED: 'added  ', UPDATED: 'changed', REMOVED: 'removed' }[kind]}  ${domain}: ${path}${isDirectory ? '/' : ''}`;
}

/** Shows what a restore would undo, and asks. No sets the exit code to 1. */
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
  for await (const answer of createInterface({ input: process.stdin })) {
    if (/^y(es)?$/i.test(answer.trim())) return true;
    complain('Nothing was restored.');
    process.exitCode = 1;
    return false;
  }
  process.stderr.write('\n');
  throw badInput(
    '--yes',
    'Nobody answered, so nothing was restored. Pass --yes to restore without being asked.',
  );
}

export function undoHint({ undo }: OperationView): string {
  return undo ? ` To undo that: portolan snapshot restore ${undo.id}` : '';
}
