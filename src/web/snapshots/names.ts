// Readable names for what the server names by an id.
import { decodeTime } from 'ulid';
import type { DomainFragment, SnapshotFragment } from '../api/generated.js';
import type { Graph, Row } from '../api/replica.js';
import { useGraph } from '../api/session.js';
import { formatDateTime } from '../parts/time.js';

const ANONYMOUS_VOLUME = /^[\da-f]{64}$/;
const ULID = /^[0-7][\dA-HJKMNP-TV-Z]{25}$/;
/** The server labels an undo with this, and then the label or id of the snapshot that was restored. */
const UNDO_PREFIX = 'Before restoring ';

export const isKept = ({ strategy }: DomainFragment): boolean => strategy !== 'NONE';

export const isHostDirectory = (domain: DomainFragment): boolean =>
  isKept(domain) && domain.displayName.startsWith('/');

/** With the ending that its containers' names have. */
export const forkTitleOf = (id: string): string => `Fork ${id.slice(-8).toLowerCase()}`;

function findReferrer(graph: Graph, id: string, type: Row['type']): Row | undefined {
  return [...graph.linksTo(id)].map(({ fromId }) => graph.get(fromId)).find((row) => row?.type === type);
}

export function domainNameOf(graph: Graph, { boundaryId, displayName }: DomainFragment): string {
  if (!ANONYMOUS_VOLUME.test(displayName)) return displayName;
  const mount = findReferrer(graph, boundaryId, 'CONTAINER_MOUNT');
  const container = mount && findReferrer(graph, mount.id, 'CONTAINER_INSTANCE');
  return container
    ? `volume at ${mount.displayName} in ${container.displayName}`
    : `anonymous volume ${displayName.slice(0, 12)}`;
}

/** The names of the domains that are kept. */
export function useCoveredNames(domains: readonly DomainFragment[]): string {
  const graph = useGraph();
  return domains
    .filter(isKept)
    .map((domain) => domainNameOf(graph, domain))
    .join(', ');
}

/** Of a restored snapshot that is not among `others`, the id tells when it was requested. */
export function titleOf(
  { label, isUndo }: Pick<SnapshotFragment, 'label' | 'isUndo'>,
  others: readonly SnapshotFragment[] | undefined,
): string {
  if (!isUndo || !label?.startsWith(UNDO_PREFIX)) return label ?? (isUndo ? 'Before a restore' : 'Snapshot');
  const restored = label.slice(UNDO_PREFIX.length);
  if (restored.startsWith(UNDO_PREFIX)) return 'Before undoing a restore';
  if (!ULID.test(restored)) return `Before restoring “${restored}”`;
  const takenAt =
    others?.find(({ id }) => id === restored)?.createdAt ?? new Date(decodeTime(restored)).toISOString();
  return `Before restoring the snapshot of ${formatDateTime(takenAt)}`;
}
