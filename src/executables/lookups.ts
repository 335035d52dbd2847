// Remote calls that run `Finder` methods on the lease holder of the container's runtime, or of the host.
import { openContainerFiles } from '../files/container-files.js';
import type { GraphReader } from '../graph/graph.js';
import { nullIfPortolanError, PortolanError } from '../model/errors.js';
import { isA, type Container, type Executable } from '../model/resource.js';
import { defineRemoteCall, type Scope } from '../cluster/cluster.js';
import type { LookupResult, Finder, PathPage } from './finder.js';
import type { ExecLocation } from './rows.js';

/** A null `containerId` means the host. */
interface LookupRequest {
  readonly containerId: string | null;
  readonly maxAgeSeconds: number;
}

const WHICH = defineRemoteCall('which', async (finder: Finder, args: LookupRequest & { command: string }) => {
  const { executable, reason } = await finder.which(
    requireContainer(finder, args.containerId),
    args.command,
    args.maxAgeSeconds,
  );
  return { id: executable?.id, reason };
});

const PAGE = defineRemoteCall(
  'pathPage',
  async (finder: Finder, args: LookupRequest & { after: string; size: number }) => {
    const page = await finder.readPage(
      requireContainer(finder, args.containerId),
      args.after,
      args.size,
      args.maxAgeSeconds,
    );
    return { ...page, items: page.items.map(({ executable, cursor }) => ({ id: executable.id, cursor })) };
  },
);

const REFRESH = defineRemoteCall('refreshExecutable', async (finder: Finder, id: string) => {
  const executable = executableById(finder.services.changelog.graph, id);
  if (executable) await finder.refresh(executable);
});

const PING = defineRemoteCall('ping', async (finder: Finder, runtimeId: string) => {
  await finder.services.watchers.connectionTo(runtimeId).engine.ping();
});

const IS_ABSENT = defineRemoteCall(
  'isAbsent',
  async (finder: Finder, args: { containerId: string; path: string }) => {
    const container = requireContainer(finder, args.containerId);
    return !!container && (await openContainerFiles(finder.services, container).stat(args.path)) === null;
  },
);

export const LOOKUP_CALLS = [WHICH, PAGE, REFRESH, PING, IS_ABSENT];

export async function which(
  finder: Finder,
  where: ExecLocation,
  command: string,
  maxAgeSeconds: number,
): Promise<LookupResult> {
  const { cluster, changelog } = finder.services;
  const request = { containerId: where.container?.id ?? null, command, maxAgeSeconds };
  const { id, reason } = await cluster.runOnHolder(leaseScopeOf(finder, where), WHICH, finder, request);
  const executable = executableById(changelog.graph, id);
  if (id && !executable) throw new PortolanError('NOT_FOUND', `${command} was removed meanwhile.`);
  return { executable, reason };
}

export async function readPathPage(
  finder: Finder,
  where: ExecLocation,
  args: { after: string; size: number; maxAgeSeconds: number },
): Promise<PathPage> {
  const { cluster, changelog } = finder.services;
  const request = { ...args, containerId: where.container?.id ?? null };
  const page = await cluster.runOnHolder(leaseScopeOf(finder, where), PAGE, finder, request);
  const items = page.items.flatMap(({ id, cursor }) => {
    const executable = executableById(changelog.graph, id);
    return executable ? [{ executable, cursor }] : [];
  });
  return { ...page, items };
}

export function refreshExecutable(finder: Finder, executable: Executable): Promise<void> {
  return finder.services.cluster.runOnHolder(executable, REFRESH, finder, executable.id);
}

/** False also if the container cannot be read, which its lookups then report. */
export function isAbsent(finder: Finder, { id, runtimeId }: Container, path: string): Promise<boolean> {
  return finder.services.cluster
    .runOnHolder({ runtimeId }, IS_ABSENT, finder, { containerId: id, path })
    .catch((error: unknown) => nullIfPortolanError(error) ?? false);
}

export function ping(finder: Finder, runtimeId: string): Promise<void> {
  return finder.services.cluster.runOnHolder({ runtimeId }, PING, finder, runtimeId);
}

/** Throws for a host that has no server. */
export function leaseScopeOf({ services }: Finder, { host, container }: ExecLocation): Scope {
  if (container) return { runtimeId: container.runtimeId };
  if (services.host.is(host) || services.cluster.otherHolderOf({ host })) return { host };
  throw new PortolanError(
    'UNSUPPORTED',
    `No server runs on ${host}, so only its containers can be looked into.`,
  );
}

export function requireContainer({ services }: Finder, id: string | null): Container | undefined {
  if (id === null) return undefined;
  const container = services.changelog.graph.get(id);
  if (isA(container, 'container-instance')) return container;
  throw new PortolanError('NOT_FOUND', 'The container was removed meanwhile.');
}

function executableById(graph: GraphReader, id = ''): Executable | undefined {
  const executable = graph.get(id);
  return isA(executable, 'executable') ? executable : undefined;
}
