import { posix } from 'node:path';
import { viewsOfContainerPath, viewsOfHostPath, type PathView } from '../derive/path-views.js';
import { checkPath } from '../derive/paths.js';
import { findContainer, required } from '../graph/refs.js';
import { presenceOf } from '../graph/standing.js';
import { badInput } from '../model/errors.js';
import type { Workplace } from '../registry/workplace.js';
import { resolveHostPath, type PathSpec } from './host-paths.js';

export interface ViewQuery extends PathSpec {
  readonly container?: string | null;
}

export async function pathViews(workplace: Workplace, query: ViewQuery): Promise<PathView[]> {
  const compute = await arithmeticFor(workplace, query);
  await Promise.all(compute().map((view) => noticeReplacement(workplace, view)));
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
async function noticeReplacement(
  { ledger, fleet, host }: Workplace,
  { container, mount }: PathView,
): Promise<void> {
  const site = mount?.facts.site;
  if (!container || !site?.inode || site.replaced || presenceOf(ledger.graph, container) !== 'present')
    return;
  const stat = await host.files.stat(site.path).catch(() => null);
  if (stat?.inode !== site.inode)
    await fleet.sessionOf(container.runtimeId).mirror.readContainer(container.facts.containerId ?? '');
}
