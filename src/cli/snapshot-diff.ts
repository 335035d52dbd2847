// What has changed since a snapshot.
import { PortolanError } from '../model/errors.js';
import { PAGE_INFO, type Client } from './client.js';
import { SNAPSHOT, type PlanView, type SnapshotView } from './operation.js';
import { Progress } from './progress.js';
import type { Selection } from '../mcp/locate.js';
import { isSelected } from './selection.js';

export interface FileChangeView {
  readonly boundaryId: string;
  readonly kind: 'ADDED' | 'UPDATED' | 'REMOVED';
  readonly path: string;
  readonly isDirectory: boolean;
  readonly patch?: string | null;
}

export interface DiffRequest {
  readonly id: string;
  readonly to?: string;
  readonly only?: readonly Selection[];
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  readonly patch?: boolean;
}

export interface Diff {
  readonly changes: readonly FileChangeView[];
  /** It also counts the changes beyond the limit. */
  readonly total: number;
}

const DIFF = `query (
  $id: ID!, $to: ID, $boundaryId: ID, $include: [String!], $exclude: [String!], $patch: Boolean! = false, $after: String
) {
  node(id: $id) { ... on Snapshot {
    page: diff(to: $to, boundaryId: $boundaryId, include: $include, exclude: $exclude, after: $after) {
      nodes { boundaryId kind path isDirectory patch @include(if: $patch) } totalCount ${PAGE_INFO}
    }
  } }
}`;

export async function readSnapshot(client: Client, id: string): Promise<SnapshotView> {
  const { node } = await client.request<{ node: (SnapshotView & { base?: { id: string } | null }) | null }>(
    `query ($id: ID!) { node(id: $id) { ... on Snapshot { ${SNAPSHOT} } ... on Sandbox { base { id } } } }`,
    { id },
  );
  if (node?.base)
    throw new PortolanError(
      'NOT_FOUND',
      `${id} is a sandbox, not a snapshot. It began with the snapshot ${node.base.id}.`,
    );
  if (!node?.id) throw noSnapshotError(id);
  return node;
}

/** The first `limit` changes. */
export async function readDiff(
  client: Client,
  { only, ...variables }: DiffRequest,
  limit = Infinity,
): Promise<Diff> {
  const pick = (data: unknown): unknown => {
    const { node } = data as { node: unknown };
    if (!node) throw noSnapshotError(variables.id);
    return node;
  };
  const parts: readonly Partial<Selection>[] = only ?? [{}];
  const changes: FileChangeView[] = [];
  let total = 0;
  const progress = new Progress();
  progress.show('Comparing');
  try {
    for (const { boundaryId, paths } of parts) {
      const before = total;
      for await (const page of client.readPages<FileChangeView>(DIFF, { ...variables, boundaryId }, pick)) {
        const selected = page.nodes.filter(({ path }) => !paths || isSelected(paths, path));
        changes.push(...selected.slice(0, limit - changes.length));
        total = paths ? total + selected.length : before + (page.totalCount ?? 0);
        if (!paths && changes.length >= limit) break;
      }
    }
  } finally {
    progress.end();
  }
  return { changes, total };
}

export function lineOf(
  { domains }: Pick<PlanView, 'domains'>,
  { boundaryId, kind, path, isDirectory }: FileChangeView,
): string {
  const domain = domains.find((each) => each.boundaryId === boundaryId)?.displayName;
  return `${{ ADDED: 'added  ', UPDATED: 'changed', REMOVED: 'removed' }[kind]}  ${domain}: ${path}${isDirectory ? '/' : ''}`;
}

function noSnapshotError(id: string): PortolanError {
  return new PortolanError('NOT_FOUND', `There is no snapshot ${id}.`);
}
