// What the tools read of sandboxes, and how they show containers and operations.
import { z } from 'zod';
import { PortolanError } from '../model/errors.js';
import { joinParts, type Request } from './tool.js';

export const sandboxInput = z
  .string()
  .optional()
  .describe("The id of a sandbox or fork. By default your token's sandbox, or the only open one.");

export interface Domain {
  readonly boundaryId: string;
  readonly displayName: string;
  readonly strategy: string;
}

interface Parent {
  readonly id: string;
  readonly isFork: boolean;
}

export interface Sandbox {
  readonly id: string;
  readonly label: string | null;
  readonly isFork: boolean;
  readonly parent: Parent | null;
  readonly base: { readonly id: string; readonly domains: readonly Domain[] } | null;
  readonly checkpoints: readonly {
    readonly id: string;
    readonly label: string | null;
    readonly createdAt: string;
  }[];
  readonly containers: readonly {
    readonly id: string;
    readonly containerName: string;
    readonly service: string | null;
    readonly workingDir: string | null;
    readonly mounts: readonly { readonly source: string; readonly target: string }[];
  }[];
}

const SANDBOX = `id label isFork parent { id isFork } base { id domains { boundaryId displayName strategy } }
  checkpoints { id label createdAt } containers { id containerName service workingDir mounts { source target } }`;

export async function readOpenSandboxes(
  request: Request,
): Promise<{ all: Sandbox[]; ownId: string | undefined }> {
  const { sandboxes, ownSandbox } = await request<{
    sandboxes: { nodes: Sandbox[] };
    ownSandbox: { id: string } | null;
  }>(`{ ownSandbox { id } sandboxes(states: [OPEN], first: 1000) { nodes { ${SANDBOX} } } }`);
  return { all: sandboxes.nodes, ownId: ownSandbox?.id };
}

export async function findSandbox(request: Request, typedId: string | undefined): Promise<Sandbox> {
  const { all, ownId } = await readOpenSandboxes(request);
  const id = typedId?.trim().toUpperCase() || ownId;
  const [sandbox, another] = all.filter((each) => (id ? each.id === id : !each.isFork));
  if (sandbox && !another) return sandbox;
  const choices =
    all.length > 0 ? `The open ones are ${all.map((each) => each.id).join(', ')}.` : 'None is open.';
  throw new PortolanError(
    another ? 'AMBIGUOUS' : 'NOT_FOUND',
    `${id ? `There is no open sandbox ${id}.` : 'Name the sandbox.'} ${choices}`,
  );
}

export interface Operation {
  readonly snapshot: { readonly id: string } | null;
  readonly sandbox: { readonly id: string; readonly parent: Parent | null } | null;
  readonly branches: readonly string[];
  readonly undo: { readonly id: string } | null;
  readonly forks: readonly { readonly id: string; readonly containers: readonly ContainerView[] }[];
  readonly warnings: readonly { readonly message: string }[];
}

export interface ContainerView {
  readonly containerName: string;
  readonly service: string | null;
  readonly imageRef: string | null;
  readonly presence: string;
  readonly state: string;
  readonly attention: string | null;
  readonly exitCode: number | null;
  readonly failure: string | null;
  readonly workingDir: string | null;
  readonly ports: readonly { readonly displayName: string }[];
  readonly mounts: readonly {
    readonly source: string;
    readonly target: string;
    readonly readOnly: boolean;
    readonly subpath: string | null;
    readonly volume: { readonly backingPath: string | null } | null;
  }[];
}

export const CONTAINER = `containerName service imageRef presence state attention exitCode failure workingDir
  ports { displayName } mounts { source target readOnly subpath volume { backingPath } }`;

/** `call` is a mutation's field, and `parameters` declares its variables. */
export async function runOperation(
  request: Request,
  parameters: string,
  call: string,
  variables: object,
): Promise<Operation> {
  const fields = `snapshot { id } sandbox { id parent { id isFork } } undo { id } branches forks { id containers { ${CONTAINER} } } warnings { message }`;
  return (
    await request<{ operation: Operation }>(
      `mutation (${parameters}) { operation: ${call} { ${fields} } }`,
      variables,
    )
  ).operation;
}

export function withWarnings(text: string, { warnings }: Operation): string {
  return joinParts([text, ...warnings.map(({ message }) => `Warning: ${message}`)]);
}

/** A volume that only names a host directory is shown as that. */
function describeMount({
  source,
  subpath,
  volume,
  target,
  readOnly,
}: ContainerView['mounts'][number]): string {
  const whole = volume?.backingPath ?? source;
  return `${subpath ? `${whole}/${subpath}` : whole} at ${target}${readOnly ? ' (read-only)' : ''}`;
}

export function describeContainer(container: ContainerView): string {
  const {
    containerName,
    service,
    imageRef,
    presence,
    state,
    attention,
    exitCode,
    failure,
    workingDir,
    ports,
    mounts,
  } = container;
  const status = [presence === 'PRESENT' ? state : presence, attention].map((word) =>
    word?.toLowerCase().replaceAll('_', ' '),
  );
  const summary = [
    ...status,
    exitCode !== null && `exit code ${exitCode}`,
    service && `service ${service}`,
    imageRef && `image ${imageRef}`,
  ];
  return joinParts([
    `${containerName}: ${joinParts(summary, ', ')}`,
    failure && `  failure: ${failure}`,
    workingDir && workingDir !== '/' && `  working directory: ${workingDir}`,
    state === 'RUNNING' &&
      ports.length &&
      `  ports: ${ports.map(({ displayName }) => displayName).join(', ')}`,
    mounts.length && `  mounts: ${mounts.map(describeMount).join(', ')}`,
  ]);
}

/** Within a sandbox a Compose service stands for its container, so that one call fits the original and each fork. */
export async function findContainerRef(
  request: Request,
  name: string,
  sandboxId: string | undefined,
): Promise<string> {
  const { all, ownId } = await readOpenSandboxes(request);
  const sandbox = sandboxId ? await findSandbox(request, sandboxId) : all.find(({ id }) => id === ownId);
  const containers = sandbox?.containers ?? [];
  const found =
    containers.find(({ containerName }) => containerName === name.trim()) ??
    containers.find(({ service }) => service === name.trim());
  if (found || !sandboxId) return found?.id ?? name;
  throw new PortolanError(
    'NOT_FOUND',
    `That sandbox has no container ${JSON.stringify(name)}. It has ${containers.map(({ containerName }) => containerName).join(', ')}.`,
  );
}
