import { posix } from 'node:path';
import { viewsOfContainerPath, viewsOfHostPath, type PathView } from '../derive/path-views.js';
import { checkPath } from '../derive/paths.js';
import type { GraphReader } from '../graph/graph.js';
import { findContainer, required } from '../graph/refs.js';
import { containerOf, presenceOf } from '../graph/inherited-state.js';
import { badInput } from '../model/errors.js';
import { isA } from '../model/resource.js';
import { defineRemoteCall } from '../cluster/cluster.js';
import type { Services } from '../registry/services.js';
import { resolveHostPath, type PathSpec } from './host-paths.js';

export interface ViewQuery extends PathSpec {
  readonly container?: string | null;
}

export const DETECT_REPLACED_SOURCE = defineRemoteCall('noticeReplacement', detectReplacedSource);

export async function readPathViews(services: Services, query: ViewQuery): Promise<PathView[]> {
  const compute = await prepareViewQuery(services, query);
  const { cluster, changelog } = services;
  const mounts = compute().flatMap(({ mount }) =>
    mount?.facts.site?.inode && !mount.facts.site.replaced && presenceOf(changelog.graph, mount) === 'present'
      ? mount
      : [],
  );
  // Without the database nothing can be written, so the result is as stale as the rest of the graph.
  if (!cluster.problem)
    await Promise.all(
      mounts.map(({ id, runtimeId }) =>
        cluster.runOnHolder({ runtimeId }, DETECT_REPLACED_SOURCE, services, id),
      ),
    );
  return compute();
}

async function prepareViewQuery(services: Services, query: ViewQuery): Promise<() => PathView[]> {
  const { graph } = services.changelog;
  if (query.container == null) {
    const { host, path } = await resolveHostPath(services, query);
    return () => viewsOfHostPath(graph, host, path);
  }
  return () => viewsInContainer(graph, query);
}

/** From the graph alone, so it also answers for an earlier one. */
export function viewsInContainer(graph: GraphReader, { container: ref, host, path }: ViewQuery): PathView[] {
  if (host != null) throw badInput('host', 'Give either a container or a host.');
  const container = required(findContainer(graph, ref ?? ''), 'container', ref ?? '');
  return viewsOfContainerPath(
    graph,
    container,
    posix.resolve(checkPath(path, 'path', container.facts.workingDir)),
  );
}

/** Replacing a mount's source emits no event, so a query that depends on it checks the inode first. */
async function detectReplacedSource({ changelog, watchers, host }: Services, mountId: string): Promise<void> {
  const mount = changelog.graph.get(mountId);
  const [site, container] = isA(mount, 'container-mount')
    ? [mount.facts.site, containerOf(changelog.graph, mount)]
    : [];
  if (!container || !site?.inode) return;
  const stat = await host.files.stat(site.path).catch(() => null);
  if (stat?.inode !== site.inode)
    await watchers.connectionTo(container.runtimeId).sync.readContainer(container.facts.containerId ?? '');
}
