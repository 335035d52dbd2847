import { posix } from 'node:path';
import { viewsOfContainerPath, viewsOfHostPath, type PathView } from '../derive/path-views.js';
import { checkPath } from '../derive/paths.js';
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

export const NOTICE_REPLACEMENT = defineRemoteCall('noticeReplacement', noticeReplacement);

export async function readPathViews(services: Services, query: ViewQuery): Promise<PathView[]> {
  const compute = await arithmeticFor(services, query);
  const { cluster, changelog } = services;
  const mounts = compute().flatMap(({ mount }) =>
    mount?.facts.site?.inode && !mount.facts.site.replaced && presenceOf(changelog.graph, mount) === 'present'
      ? mount
      : [],
  );
  // Without the database nothing could be written, and the answer is as old as the rest of the graph.
  if (!cluster.problem)
    await Promise.all(
      mounts.map(({ id, runtimeId }) => cluster.runOnHolder({ runtimeId }, NOTICE_REPLACEMENT, services, id)),
    );
  return compute();
}

async function arithmeticFor(services: Services, query: ViewQuery): Promise<() => PathView[]> {
  const { graph } = services.changelog;
  if (query.container == null) {
    const { host, path } = await resolveHostPath(services, query);
    return () => viewsOfHostPath(graph, host, path);
  }
  if (query.host != null) throw badInput('host', 'Give either a container or a host.');
  const container = required(findContainer(graph, query.container), 'container', query.container);
  const path = posix.resolve(checkPath(query.path, 'path', container.facts.workingDir));
  return () => viewsOfContainerPath(graph, container, path);
}

/** A source is replaced with no event, so an answer that depends on it looks first. */
async function noticeReplacement({ changelog, watchers, host }: Services, mountId: string): Promise<void> {
  const mount = changelog.graph.get(mountId);
  const [site, container] = isA(mount, 'container-mount')
    ? [mount.facts.site, containerOf(changelog.graph, mount)]
    : [];
  if (!container || !site?.inode) return;
  const stat = await host.files.stat(site.path).catch(() => null);
  if (stat?.inode !== site.inode)
    await watchers.connectionTo(container.runtimeId).sync.readContainer(container.facts.containerId ?? '');
}
