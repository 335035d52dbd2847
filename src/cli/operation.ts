// Helpers for the `snapshot` and `sandbox` commands.
import bytes from 'bytes';
import type { Command } from 'commander';
import { PortolanError, type ErrorCode } from '../model/errors.js';
import { refOf } from './arguments.js';
import type { Client } from './client.js';
import { Progress } from './progress.js';
import { subscribe } from './subscribe.js';
import { printStderr, print, printJson } from './terminal.js';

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

export const PLAN =
  'domains { boundaryId displayName strategy mechanism } warnings { code message resourceId }';
export const SNAPSHOT = `id label createdAt sizeBytes isUndo ${PLAN}`;
const OPERATION = `id status step bytesDone bytesTotal error { code message } warnings { code message resourceId }
  snapshot { ${SNAPSHOT} } sandbox { id sandboxState } undo { id }`;

/** Adds the arguments of a `SnapshotInput` to a command, and returns a function that reads them. */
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

/** Starts an operation, shows its progress, and prints its result. `call` is the mutation's field, without `wait`. */
export async function runOperation(
  client: Client,
  { parameters, call, variables }: { parameters: string; call: string; variables: object },
  json: boolean | undefined,
  summarise: (operation: OperationView) => string,
): Promise<void> {
  const { started } = await client.request<{ started: { id: string } }>(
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
  printWarnings(last);
  print(summarise(last));
}

export function printWarnings({ warnings }: Pick<PlanView, 'warnings'>): void {
  for (const { message } of warnings) printStderr(`warning: ${message}`);
}
