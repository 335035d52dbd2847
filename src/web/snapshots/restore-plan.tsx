import type { ReactNode } from 'react';
import type { PlannedRestoreFragment, SnapshotFragment } from '../api/generated.js';
import { useGraph } from '../api/session.js';
import { Time } from '../parts/time.js';
import { domainNameOf, isKept } from './names.js';
import type { Part } from './selection.js';

interface Props {
  readonly snapshot: SnapshotFragment;
  readonly parts: readonly Part[];
  readonly plan: PlannedRestoreFragment;
}

export function RestorePlan({ snapshot, parts, plan }: Props): ReactNode {
  const graph = useGraph();
  const restored: string[] = [];
  const unchanged: string[] = [];
  for (const domain of snapshot.domains) {
    const name = domainNameOf(graph, domain);
    const paths = parts.flatMap(({ boundaryId, path }) => (boundaryId === domain.boundaryId && path) || []);
    if (!plan.restores.some(({ boundaryId }) => boundaryId === domain.boundaryId)) {
      unchanged.push(isKept(domain) ? name : `${name} (not kept)`);
    } else if (paths.length > 0) {
      restored.push(`${paths.join(', ')} in ${name}`);
      unchanged.push(`the rest of ${name}`);
    } else restored.push(name);
  }
  if (snapshot.exclude.length > 0) unchanged.push(`what matches ${snapshot.exclude.join(', ')}`);
  const replaced = plan.replaces.map(({ displayName, imageRef }) =>
    imageRef ? `${displayName} (now on ${imageRef})` : displayName,
  );

  return (
    <dl className="restore-plan" aria-label="Restore plan">
      <Entry term="Restores" items={restored} />
      <Entry
        term="Restarts"
        items={plan.restarts.map(({ displayName }) => displayName)}
        none="No container"
      />
      <Entry term="Replaces" items={replaced} />
      <Entry term="Leaves" items={unchanged} />
      <dt>Undo</dt>
      <dd>
        The present state is saved first, and kept until <Time at={plan.undoExpiresAt} />
      </dd>
    </dl>
  );
}

export function Entry({
  term,
  items,
  none,
}: {
  term: string;
  items: readonly string[];
  none?: string;
}): ReactNode {
  const text = items.join(items.some((item) => item.includes(', ')) ? '; ' : ', ') || none;
  return (
    text && (
      <>
        <dt>{term}</dt>
        <dd>{text}</dd>
      </>
    )
  );
}
