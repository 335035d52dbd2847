// Helpers for the `snapshot` and `sandbox` commands.
import type { Command } from 'commander';
import { PortolanError, type ErrorCode } from '../model/errors.js';
import { withoutSelectionWarnings } from '../model/selection-warnings.js';
import { collect, refOf } from './arguments.js';
import type { Client } from './client.js';
import { Progress } from './progress.js';
import { subscribe } from './subscribe.js';
import { formatBytes, printStderr, print, printJson } from './terminal.js';

export interface DomainView {
  readonly boundaryId: string;
  readonly displayName: string;
  readonly strategy: string;
  readonly mechanism: string | null;
  readonly reason: string | null;
}

export interface PlanView {
  readonly domains: readonly DomainView[];
  readonly warnings: readonly { readonly message: string }[];
}

export interface SnapshotView extends PlanView {
  readonly id: string;
  readonly label: string | null;
  readonly createdAt: string;
  readonly sizeBytes: number | null;
  readonly isUndo: boolean;
  readonly hasMemory: boolean;
  readonly expiresAt: string | null;
  readonly exclude: readonly string[];
}

export interface ContainersView {
  readonly containers: readonly {
    readonly containerName: string;
    readonly ports: readonly { readonly hostPort: number | null; readonly containerPort: number }[];
  }[];
}

export interface ForkView extends ContainersView {
  readonly id: string;
  readonly base: PlanView | null;
}

export interface OperationView {
  readonly status: string;
  readonly step: string;
  readonly bytesDone: number | null;
  readonly bytesTotal: number | null;
  readonly error: { readonly code: ErrorCode; readonly message: string } | null;
  readonly snapshot: SnapshotView | null;
  readonly sandbox: {
    readonly id: string;
    readonly parent: { readonly id: string; readonly isFork: boolean } | null;
  } | null;
  readonly forks: readonly ForkView[];
  readonly branches: readonly string[];
  readonly undo: { readonly id: string } | null;
  readonly warnings: PlanView['warnings'];
}

export const DOMAIN = 'boundaryId displayName strategy mechanism reason';
export const WARNINGS = 'warnings { code message resourceId }';
export const PLAN = `domains { ${DOMAIN} } ${WARNINGS}`;
export const SNAPSHOT = `id label createdAt sizeBytes isUndo hasMemory expiresAt exclude ${PLAN}`;
export const CONTAINERS = 'containers { containerName ports { hostPort containerPort } }';
const OPERATION = `id status step bytesDone bytesTotal error { code message } ${WARNINGS}
  snapshot { ${SNAPSHOT} } sandbox { id sandboxState parent { id isFork } } undo { id }
  forks { id base { ${PLAN} } ${CONTAINERS} } branches`;

export const isKept = ({ strategy }: DomainView): boolean => strategy !== 'NONE';

export function keptNamesOf({ domains }: PlanView): string {
  return domains
    .filter(isKept)
    .map(({ displayName }) => displayName)
    .join(', ');
}

/** Adds the arguments of a `SnapshotInput` to a command, and returns a function that reads them. */
export function addInputOptions(command: Command): () => object {
  command
    .argument('<ref...>', 'Containers, volumes, directories, or names of Compose projects or pods')
    .option('--label <TEXT>', 'A few words to know it by')
    .option('--memory', 'Also keep the running processes, where the engine can')
    .option('--no-mounts', "Leave out the containers' volumes and bound directories")
    .option(
      '--exclude <PATTERN>',
      'Neither keep nor restore what matches in a volume or directory, as in .gitignore (repeatable)',
      collect,
    );
  return () => {
    const { label, memory, mounts, exclude } = command.opts<{
      label?: string;
      memory?: true;
      mounts: boolean;
      exclude?: string[];
    }>();
    return { resources: command.args.map(refOf), label, memory, includeMounts: mounts, exclude };
  };
}

interface OperationRequest {
  readonly parameters: string;
  /** The mutation's field, without `wait`. */
  readonly call: string;
  readonly variables: object;
}

/** Runs an operation, and prints its result. */
export async function runOperation(
  client: Client,
  request: OperationRequest,
  json: boolean | undefined,
  summarise: (operation: OperationView) => string,
): Promise<void> {
  const operation = await waitForOperation(client, request);
  if (json) return printJson(operation);
  printWarnings(operation);
  for (const line of summarise(operation).split('\n')) print(line);
}

/** Starts an operation, shows its progress, and returns it once it has succeeded. */
export async function waitForOperation(
  client: Client,
  { parameters, call, variables }: OperationRequest,
): Promise<OperationView> {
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
      progress.show(bytesDone ? `${step} (${formatBytes(bytesDone)})` : step, bytesDone, bytesTotal);
    }
  } finally {
    progress.end();
  }
  if (!last || last.status === 'RUNNING') throw client.unreachable('the connection was lost');
  if (last.error) throw new PortolanError(last.error.code, last.error.message);
  return last;
}

export function printWarnings({ warnings }: Pick<PlanView, 'warnings'>): void {
  for (const { message } of withoutSelectionWarnings(warnings)) printStderr(`warning: ${message}`);
}
