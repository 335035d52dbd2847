// Holds the fields whose resolvers see the whole server to a sandbox token's scope.
import { posix } from 'node:path';
import { readPrivileges } from '../../agents/host-exposure.js';
import { limitSelection } from '../../agents/mounted-parts.js';
import type { SandboxScope } from '../../agents/scope.js';
import { hostSpace, transparentStorage } from '../../derive/mount-mappings.js';
import { hostView, mountViews, viewsOfContainerPath } from '../../derive/path-views.js';
import { checkPath } from '../../derive/paths.js';
import type { PlacementFilter } from '../../executables/placements.js';
import type { ContainerFilter } from '../../graph/filters.js';
import { findContainer, required } from '../../graph/refs.js';
import { badInput, PortolanError } from '../../model/errors.js';
import { parseId } from '../../model/ids.js';
import type { Container, Resource } from '../../model/resource.js';
import { isFork, type Sandbox, type Snapshot } from '../../snapshots/records.js';
import type { RestoreSelection } from '../../snapshots/restore/selection.js';
import { containersOfSandbox } from '../../snapshots/sandbox-containers.js';
import type { Context } from '../context.js';

export interface Call<Args = Record<string, unknown>, Source = unknown> {
  readonly source: Source;
  readonly args: Args;
  readonly scope: SandboxScope;
  readonly context: Context;
  /** Runs the field's own resolver, with these arguments changed. */
  readonly resolve: (changes?: object) => unknown;
}

export type Restriction = (call: Call<never, never>) => unknown;

export function closedToSandbox(what: string): PortolanError {
  return new PortolanError('FORBIDDEN', `${what} is closed to a sandbox token.`);
}

function ownOf({ containerIds }: SandboxScope, filter: ContainerFilter | null | undefined): ContainerFilter {
  const asked = filter?.ids?.map((id) => parseId(id, 'filter.ids')) ?? [...containerIds];
  return { ...filter, ids: asked.filter((id) => containerIds.has(id)) };
}

/** What is outside the scope gets the same error as what does not exist. */
function requireSnapshot({ catalog }: SandboxScope, id: string, field: string): Snapshot {
  return required(catalog.readySnapshot(parseId(id, field)), 'snapshot', id);
}

function requireCheckedSnapshot(scope: SandboxScope, id: string, field: string): Snapshot {
  const snapshot = requireSnapshot(scope, id, field);
  scope.requireChecked(snapshot);
  return snapshot;
}

function requireSandbox({ catalog }: SandboxScope, id: string): Sandbox {
  return required(catalog.get('sandbox', parseId(id, 'id')), 'sandbox', id);
}

export function withOwnContainerFilter({
  args,
  scope,
  resolve,
}: Call<{ filter?: ContainerFilter | null }>): unknown {
  return resolve({ filter: ownOf(scope, args.filter) });
}

export function withOwnLogFilter({
  args: { filter },
  scope,
  resolve,
}: Call<{ filter: { containers: ContainerFilter } }>): unknown {
  return resolve({ filter: { ...filter, containers: ownOf(scope, filter.containers) } });
}

export function placementsWithinScope({
  args: { filter },
  scope,
  resolve,
}: Call<{ filter?: PlacementFilter | null }>): unknown {
  // It would tell which paths the host has, and where its links lead.
  if (filter?.sees) throw closedToSandbox('`sees`');
  return resolve({
    filter: { ...filter, includeHosts: false, containers: ownOf(scope, filter?.containers) },
  });
}

/** It reads nothing on the host, so a host path counts as it is written. */
export function pathViewsWithinScope({
  args,
  scope: { graph },
  context,
}: Call<{ path: string; container?: string | null; host?: string | null }>): unknown {
  if (args.container != null) {
    if (args.host != null) throw badInput('host', 'Give either a container or a host.');
    const container = required(findContainer(graph, args.container), 'container', args.container);
    return viewsOfContainerPath(
      graph,
      container,
      posix.resolve(checkPath(args.path, 'path', container.facts.workingDir)),
    );
  }
  const [host, path] = [args.host?.trim() ?? context.host.name, posix.resolve(checkPath(args.path, 'path'))];
  const views = mountViews(graph, host, transparentStorage({ space: hostSpace(host), path }));
  return views.length > 0 ? [hostView(host, path, 'transparent'), ...views] : [];
}

export async function onlyOwnContainers({ scope, resolve }: Call): Promise<unknown> {
  return ((await resolve()) as Container[]).filter(({ id }) => scope.containerIds.has(id));
}

/** A runtime's has its endpoint. */
export function hideForRuntime({ source, resolve }: Call<unknown, Resource>): unknown {
  if (source.type === 'container-runtime') throw closedToSandbox("A runtime's address");
  return resolve();
}

export async function startIfChecked({
  args: { ref },
  scope,
  resolve,
}: Call<{ ref: string }>): Promise<unknown> {
  const container = required(findContainer(scope.graph, ref), 'container', ref);
  // A fork's containers get none of the settings that an engine hides.
  const isInFork = scope.openSandboxes
    .filter(isFork)
    .some((fork) =>
      containersOfSandbox(scope.graph, scope.catalog, fork).some(({ id }) => id === container.id),
    );
  if (!isInFork && (await readPrivileges(scope.context, container))?.isComplete === false)
    throw new PortolanError(
      'FORBIDDEN',
      `${container.facts.containerName} has never run, and its engine tells all its privileges only once it has. The admin can start it.`,
    );
  return resolve();
}

export function diffWithinScope({ args: { to }, scope, resolve }: Call<{ to?: string | null }>): unknown {
  if (to != null) requireSnapshot(scope, to, 'to');
  return resolve();
}

type Only = readonly RestoreSelection[] | null;

/** The limits apply to finished operations, so each of a token's is waited for. */
const WAIT = { wait: true };

export function checkpointWithinQuota({ args, scope, context, resolve }: Call<{ id: string }>): unknown {
  requireSandbox(scope, args.id);
  return context.quotas.run(scope, {}, async () => resolve(WAIT));
}

export function planWithinScope({ source, args, scope, resolve }: Call<{ only?: Only }, Snapshot>): unknown {
  return resolve({ only: limitSelection(scope.mountedPartsOf(source), source, args.only) });
}

export function rollbackWithinQuota({
  args,
  scope,
  context,
  resolve,
}: Call<{ id: string; checkpoint?: string | null; force?: boolean | null; only?: Only }>): unknown {
  if (args.force) throw closedToSandbox('`force`');
  // Naming the base as a checkpoint leaves the sandbox open.
  const { baseId } = requireSandbox(scope, args.id);
  const snapshot = requireCheckedSnapshot(scope, args.checkpoint ?? baseId, 'checkpoint');
  const only = limitSelection(scope.mountedPartsOf(snapshot), snapshot, args.only);
  return context.quotas.run(scope, { isRollback: true }, async () =>
    resolve({ ...WAIT, checkpoint: snapshot.id, only }),
  );
}

/** As a rollback, so that the operation belongs to the sandbox, which has to be open. */
export function restoreWithinQuota({
  args,
  scope,
  context,
}: Call<{ id: string; force?: boolean | null; only?: Only }>): unknown {
  if (args.force) throw closedToSandbox('`force`');
  const snapshot = requireCheckedSnapshot(scope, args.id, 'id');
  const only = limitSelection(scope.mountedPartsOf(snapshot), snapshot, args.only);
  return context.quotas.run(scope, { isRollback: true }, () =>
    context.sandboxes.rollback(snapshot.sandboxId ?? '', snapshot.id, { only }, true),
  );
}

export function forkWithinQuota({
  args,
  scope,
  context,
  resolve,
}: Call<{ id: string; count?: number | null }>): unknown {
  const forks = { of: requireCheckedSnapshot(scope, args.id, 'id'), count: args.count ?? 1 };
  return context.quotas.run(scope, { forks }, async () => resolve(WAIT));
}
