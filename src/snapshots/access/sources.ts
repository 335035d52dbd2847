// Where a tree is, and whether the server reaches it itself or through a helper container.
import { existsSync } from 'node:fs';
import { contains, placeOf } from '../../derive/boundaries.js';
import { runsHelpers } from '../../engines/connect.js';
import { resolveLinks } from '../../engines/files.js';
import type { HelperSource, WritableLayer } from '../../engines/snapshot-driver.js';
import { canReadTrustedXattrs } from '../../engines/trees/overlay.js';
import { hostOf } from '../../graph/inherited-state.js';
import { nullIfUnreadable, PortolanError } from '../../model/errors.js';
import { volumeOf } from '../affected-resources.js';
import { volumeAccessOf, type SnapshotContext } from '../context.js';
import type { StorageDomain } from '../records.js';
import type { Owners } from '../repository/manifests.js';

export type TreeSource = {
  readonly title: string;
  readonly owners: Owners;
  readonly exclude: readonly string[];
} & (
  | { readonly kind: 'directory'; readonly path: string; readonly space: string }
  | { readonly kind: 'volume'; readonly runtimeId: string }
  | {
      readonly kind: 'layer';
      readonly runtimeId: string;
      readonly path: string;
      /** Null for another directory of the engine's than an overlay's. */
      readonly xattrPrefix: string | null;
    }
);

export type Route =
  | { readonly runtimeId: null; readonly path: string }
  | { readonly runtimeId: string; readonly mount: HelperSource; readonly hasDefaultUsers: boolean };

export const isRoot = (): boolean => process.geteuid?.() === 0;

export function storageSourceOf(
  domain: StorageDomain,
  exclude: readonly string[] = [],
  owners?: Owners,
): TreeSource {
  const { title } = domain;
  return domain.kind === 'volume'
    ? { kind: 'volume', title, runtimeId: domain.runtimeId, owners: owners ?? 'engine', exclude }
    : { kind: 'directory', title, ...domain.place, owners: owners ?? 'host', exclude };
}

export function layerSourceOf(
  runtimeId: string,
  title: string,
  { path, xattrPrefix }: WritableLayer,
): TreeSource {
  return { kind: 'layer', title, runtimeId, path, xattrPrefix, owners: 'engine', exclude: [] };
}

export function sourceKeyOf(source: TreeSource): string {
  const where = source.kind === 'volume' ? source.title : source.path;
  return JSON.stringify([source.kind, 'runtimeId' in source && source.runtimeId, where, source.owners]);
}

/** Its path in this process's file system, if it has one that this process can find. */
export async function findLocalPath(
  context: SnapshotContext,
  source: TreeSource,
): Promise<string | undefined> {
  const { host, changelog, watchers } = context;
  if (source.kind === 'directory') return host.toLocalPath(source.path);
  const volume = source.kind === 'volume' && volumeOf(context, source);
  const path =
    source.kind === 'layer'
      ? watchers.connectionTo(source.runtimeId).engine.sharesHostFiles && source.path
      : volume && host.is(hostOf(changelog.graph, volume)) && volume.facts.dataPath;
  const found = path && isRoot() ? await resolveLinks(host.files, path).catch(nullIfUnreadable) : null;
  return found?.stat?.kind === 'directory' ? host.toLocalPath(found.path) : undefined;
}

/** The host's /proc, if a child of this process has the same view of this engine's files and mounts as the engine. */
export async function findLocalProc(
  context: SnapshotContext,
  runtimeId: string,
): Promise<string | undefined> {
  const proc = context.host.toLocalPath('/proc');
  const isVisible =
    context.watchers.connectionTo(runtimeId).engine.sharesHostFiles && existsSync(`${proc}/1`);
  return isVisible && (await hasEnginePrivileges(context, runtimeId)) ? proc : undefined;
}

/** A rootless engine's trees have the user ids of its own namespace. */
async function hasEnginePrivileges(context: SnapshotContext, runtimeId: string): Promise<boolean> {
  return isRoot() && !volumeAccessOf(context, runtimeId).isRootless && canReadTrustedXattrs();
}

/** A host directory is tried directly even without root, since its files are often all the user's own. */
export async function findRoute(context: SnapshotContext, source: TreeSource): Promise<Route> {
  const path = await findLocalPath(context, source);
  const runtimeId = source.kind === 'directory' ? findHelperRuntime(context, source) : source.runtimeId;
  const access = source.owners === 'container' && runtimeId ? volumeAccessOf(context, runtimeId) : undefined;
  const hasOtherIds = access?.remapsUsers || access?.isRootless;
  const isDirect =
    source.kind === 'directory' ||
    (source.kind === 'layer'
      ? await findLocalProc(context, source.runtimeId)
      : await hasEnginePrivileges(context, source.runtimeId));
  return path !== undefined && isDirect && !hasOtherIds
    ? { runtimeId: null, path }
    : findHelperRoute(context, source);
}

export async function findHelperRoute(context: SnapshotContext, source: TreeSource): Promise<Route> {
  const hasDefaultUsers = source.owners === 'container';
  if (source.kind !== 'directory') {
    const mount = source.kind === 'volume' ? { volume: source.title } : { directory: source.path };
    return { runtimeId: source.runtimeId, mount, hasDefaultUsers };
  }
  const runtimeId = findHelperRuntime(context, source);
  if (!runtimeId)
    throw new PortolanError(
      'FORBIDDEN',
      `${source.title} has files of other users, and no engine on its host could help. Run the server as root.`,
    );
  if ((await resolveLinks(context.host.files, source.path)).path !== source.path)
    throw new PortolanError(
      'CONFLICT',
      `${source.title} now leads elsewhere through a symbolic link, so it is left alone.`,
    );
  return { runtimeId, mount: { directory: source.path }, hasDefaultUsers };
}

/** Prefers an engine that is root, and then the oldest, whose user ids a copy by version 0.1.0 has. */
function findHelperRuntime(
  context: SnapshotContext,
  source: TreeSource & { kind: 'directory' },
): string | undefined {
  const { changelog, host, watchers } = context;
  // An engine in a VM would give its helper the VM's directory of that name.
  const hasDirectory = (runtimeId: string): boolean =>
    watchers.connectionTo(runtimeId).engine.sharesHostFiles ||
    host.isDeclaredShared(source.path) ||
    changelog.graph.ofType('container-mount').some((mount) => {
      const place = mount.runtimeId === runtimeId && placeOf(changelog.graph, mount);
      return place && contains(place, source);
    });
  const ids = changelog.graph
    .ofType('container-runtime')
    .filter(
      ({ id, facts }) => host.is(facts.host) && runsHelpers(facts.engineType) && watchers.isConnected(id),
    )
    .map(({ id }) => id)
    .filter(hasDirectory);
  return ids.find((id) => source.owners === 'host' && !volumeAccessOf(context, id).isRootless) ?? ids[0];
}
