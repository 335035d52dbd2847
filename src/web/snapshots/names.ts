import type { SnapshotFragment } from '../api/generated.js';

export const coveredBy = ({ domains }: Pick<SnapshotFragment, 'domains'>): string =>
  domains.flatMap(({ displayName, strategy }) => (strategy === 'NONE' ? [] : [displayName])).join(', ');

export const titleOf = ({ label, isUndo }: SnapshotFragment): string =>
  label ?? (isUndo ? 'Before a restore' : 'Snapshot');
