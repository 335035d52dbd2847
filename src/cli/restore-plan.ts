// What a restore would do, as shown before the prompt and by `--dry-run`.
import { PortolanError } from '../model/errors.js';
import { withoutSelectionWarnings } from '../model/selection-warnings.js';
import type { Client } from './client.js';
import { DOMAIN, WARNINGS, type DomainView, type PlanView, type SnapshotView } from './operation.js';
import type { Selection } from '../mcp/locate.js';
import { lineOf, readDiff, type FileChangeView } from './snapshot-diff.js';
import { formatTime } from './times.js';

export interface RestoreTarget {
  readonly snapshot: SnapshotView;
  readonly only: readonly Selection[] | undefined;
  /** Left out unless it is a rollback. */
  readonly closesSandbox?: boolean;
}

interface Named {
  readonly displayName: string;
}

interface RestorePlanView {
  readonly restores: readonly DomainView[];
  readonly restarts: readonly Named[];
  readonly replaces: readonly Named[];
  readonly needsForce: boolean;
  readonly undoExpiresAt: string;
  readonly warnings: PlanView['warnings'];
}

export interface RestorePreview extends RestorePlanView {
  /** Both are null if the diff failed, and `diffError` says why. */
  readonly changes: readonly FileChangeView[] | null;
  readonly changeCount: number | null;
  readonly diffError: string | null;
}

const RESTORE_PLAN = `query ($id: ID!, $only: [RestoreSelection!]) {
  node(id: $id) { ... on Snapshot { restorePlan(only: $only) {
    restores { ${DOMAIN} } restarts { id displayName } replaces { id displayName } needsForce undoExpiresAt ${WARNINGS}
  } } }
}`;

/** The plan, with the first `limit` changes that the restore undoes. */
export async function readRestorePreview(
  client: Client,
  { snapshot: { id }, only }: RestoreTarget,
  limit: number,
): Promise<RestorePreview> {
  const { node } = await client.request<{ node: { restorePlan: RestorePlanView } | null }>(RESTORE_PLAN, {
    id,
    only,
  });
  if (!node) throw new PortolanError('NOT_FOUND', `There is no snapshot ${id}.`);
  try {
    const { changes, total } = await readDiff(client, { id, only }, limit);
    return { ...node.restorePlan, changes, changeCount: total, diffError: null };
  } catch (error) {
    // What breaks the diff may be the very damage that the restore repairs.
    if (!(error instanceof PortolanError)) throw error;
    return { ...node.restorePlan, changes: null, changeCount: null, diffError: error.message };
  }
}

/** The changes come first, so that a long list does not scroll the rest off the screen. */
export function describeRestore(target: RestoreTarget, preview: RestorePreview): string[] {
  const { snapshot, only, closesSandbox } = target;
  const { restores, restarts, replaces, undoExpiresAt, warnings } = preview;
  const restored = restores.flatMap(
    ({ boundaryId, displayName }) =>
      only?.find((each) => each.boundaryId === boundaryId)?.paths?.map((path) => `${displayName}:${path}`) ??
      displayName,
  );
  const untouched = snapshot.domains.filter(
    ({ boundaryId }) => !restores.some((each) => each.boundaryId === boundaryId),
  );
  const staying = [
    ...namesOf(untouched),
    ...(only?.some(({ paths }) => paths) ? ['all other paths'] : []),
    ...snapshot.exclude.map((pattern) => `${pattern} (excluded)`),
  ];
  return [
    `This restores ${restored.join(', ')} to ${formatTime(snapshot.createdAt)}.`,
    ...describeChanges(snapshot, preview),
    ...listLine('Restarts', namesOf(restarts)),
    ...listLine('Replaces', namesOf(replaces)),
    ...listLine('Does not restore', staying),
    ...withoutSelectionWarnings(warnings).map(({ message }) => `Warning: ${message}`),
    ...(closesSandbox === undefined ? [] : [`The sandbox ${closesSandbox ? 'closes' : 'stays open'}.`]),
    `You can undo this until ${formatTime(undoExpiresAt)}.`,
  ];
}

function describeChanges(
  snapshot: SnapshotView,
  { changes, changeCount, diffError }: RestorePreview,
): string[] {
  if (changes === null || changeCount === null) return [`The changes cannot be listed: ${diffError}`];
  if (changeCount === 0) return ['No file differs.'];
  const more = changeCount - changes.length;
  return [
    `It undoes ${changeCount === 1 ? 'this change' : `these ${changeCount} changes`}:`,
    ...changes.map((change) => `  ${lineOf(snapshot, change)}`),
    ...(more > 0 ? [`  and ${more} more: --dry-run lists them all`] : []),
  ];
}

const namesOf = (items: readonly Named[]): string[] => items.map(({ displayName }) => displayName);

const listLine = (title: string, items: readonly string[]): string[] =>
  items.length > 0 ? [`${title}: ${items.join(', ')}`] : [];
