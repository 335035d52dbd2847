// What has changed since a snapshot.
import { PortolanError } from '../model/errors.js';
import { PAGE_INFO, type Client } from './client.js';
import { SNAPSHOT, type PlanView, type SnapshotView } from './operation.js';
import { Progress } from './progress.js';

export interface FileChangeView {
  readonly boundaryId: string;
  readonly kind: 'ADDED' | 'UPDATED' | 'REMOVED';
  readonly path: string;
  readonly isDirectory: boolean;
}

export async function readDiff(
  client: Client,
  id: string,
): Promise<{ snapshot: SnapshotView; changes: FileChangeView[] }> {
  const { node: snapshot } = await client.request<{ node: SnapshotView | null }>(
    `query ($id: ID!) { node(id: $id) { ... on Snapshot { ${SNAPSHOT} } } }`,
    { id },
  );
  if (!snapshot?.id) throw new PortolanError('NOT_FOUND', `There is no snapshot ${id}.`);
  const progress = new Progress();
  progress.show('Comparing');
  const query = `query ($id: ID!, $after: String) {
    node(id: $id) { ... on Snapshot { page: diff(after: $after) { nodes { boundaryId kind path isDirectory } ${PAGE_INFO} } } }
  }`;
  const changes = await client
    .listAll<FileChangeView>(query, { id }, (data) => (data as { node: unknown }).node)
    .finally(() => progress.end());
  return { snapshot, changes };
}

export function lineOf(
  { domains }: PlanView,
  { boundaryId, kind, path, isDirectory }: FileChangeView,
): string {
  const domain = domains.find((each) => each.boundaryId === boundaryId)?.displayName;
  return `${{ ADDED: 'added  ', UPDATED: 'changed', REMOVED: 'removed' }[kind]}  ${domain}: ${path}${isDirectory ? '/' : ''}`;
}
