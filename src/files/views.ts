import { posix } from 'node:path';
import { viewsOfContainerPath, viewsOfHostPath, type PathView } from '../derive/path-views.js';
import { checkPath } from '../derive/paths.js';
import { findContainer, required } from '../graph/refs.js';
import { containerOf, presenceOf } from '../graph/standing.js';
import { badInput } from '../model/errors.js';
import { isA } from '../model/resource.js';
import { errand } from '../peers/errands.js';
import { runtimeSubject } from '../peers/subjects.js';
import type { Workplace } from '../registry/workplace.js';
import { resolveHostPath, type PathSpec } from './host-paths.js';

export interface ViewQuery extends PathSpec {
  readonly container?: string | null;
}

export const NOTICE_REPLACEMENT = errand('noticeReplacement', noticeReplacement);

export async function pathViews(workplace: Workplace, query: ViewQuery): Promise<PathView[]> {
  const compute = await arithmeticFor(workplace, query);
  const { errands, peers, ledger } = workplace;
  const mounts = compute().flatMap(({ mount }) =>
    mount?.facts.site?.inode && !mount.facts.site.replaced && presenceOf(ledger.graph, mount) === 'present'
      ? mount
      : [],
  );
  // Without the database nothing could be written, and the answer is as old as the rest of the graph.
  if (!peers.problem)
    await Promise.all(
      mounts.map(({ id, runtimeId }) =>
        errands.run([runtimeSubject(runtimeId ?? '')], NOTICE_REPLACEMENT, workplace, id),
      ),
    );
  return compute();
}

async function arithmeticFor(workplace: Workplace, query: ViewQuery): Promise<() => PathView[]> {
  const { graph } = workplace.ledger;
  if (query.container == null) {
    const { host, path } = await resolveHostPath(workplace, query);
    return () => viewsOfHostPath(graph, host, path);
  }
  if (query.host != null) throw badInput('host', 'Give either a container or a host.');
  const container = required(findContainer(graph, query.container), 'container', query.container);
  const path = posix.resolve(checkPath(query.path, 'path', container.facts.workingDir));
  return () => viewsOfContainerPath(graph, container, path);
}

/** A source is replaced with no event, so an answer that depends on it looks first. */
async function noticeReplacement({ ledger, fleet, host }: Workplace, mountId: string): Promise<void> {
  const mount = ledger.graph.get(mountId);
  const [site, container] = isA(mount, 'container-mount')
    ? [mount.facts.site, containerOf(ledger.graph, mount)]
    : [];
  if (!container || !site?.inode) return;
  const stat = await host.files.stat(site.path).catch(() => null);
  if (stat?.inode !== site.inode)
    await fleet.sessionOf(container.runtimeId).mirror.readContainer(container.facts.containerId ?? '');
}
