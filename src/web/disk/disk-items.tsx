import type { ReactNode } from 'react';
import { DiskItemsDocument, type DiskItemFragment } from '../api/generated.js';
import { usePages } from '../api/hooks.js';
import { PagedList } from '../parts/paged-list.js';
import { ResourceLink } from '../parts/resource-link.js';
import { formatSize, widthOf } from './sizes.js';

const MAX_USERS_NAMED = 4;
const CLASSES: Readonly<Record<string, string>> = {
  CONTAINER_IMAGE: 'images',
  CONTAINER_INSTANCE: 'containers',
  CONTAINER_VOLUME: 'volumes',
};

/** A runtime's images, containers and volumes, each as a bar on the scale of the largest. */
export function DiskItems({ runtimeId }: { runtimeId: string }): ReactNode {
  const pages = usePages(DiskItemsDocument, { runtimeId }, 'never', ({ diskUsage }) => diskUsage);
  const largest = pages.items?.[0]?.totalBytes ?? 0;
  return (
    <PagedList pages={pages} none="It has no images, containers or volumes.">
      {(item) => {
        const { resource, totalBytes, ownBytes, problem } = item;
        const sharedBytes = (totalBytes ?? 0) - (ownBytes ?? totalBytes ?? 0);
        return (
          <li key={resource.id} className={`disk-item of-${CLASSES[resource.type]}`}>
            <ResourceLink {...resource} />
            <div className="sizes" aria-hidden>
              {totalBytes !== sharedBytes && (
                <span style={widthOf((totalBytes ?? 0) - sharedBytes, largest)} />
              )}
              {sharedBytes > 0 && <span className="shared" style={widthOf(sharedBytes, largest)} />}
            </div>
            <span className="figure">{formatSize(totalBytes)}</span>
            <div className="bar muted">
              <Users {...item} />
              {sharedBytes > 0 && (
                <span>{`${formatSize(ownBytes)} its own, ${formatSize(sharedBytes)} shared`}</span>
              )}
              {problem}
            </div>
          </li>
        );
      }}
    </PagedList>
  );
}

function Users({ resource, inUse, usedBy }: DiskItemFragment): ReactNode {
  if (resource.type === 'CONTAINER_INSTANCE')
    return <span className="tag">{inUse ? 'up' : 'not running'}</span>;
  if (!inUse) return <span className="tag">unused</span>;
  return (
    <>
      used by{' '}
      {usedBy.slice(0, MAX_USERS_NAMED).map((user) => (
        <ResourceLink key={user.id} {...user} />
      ))}
      {usedBy.length > MAX_USERS_NAMED && <span>and {usedBy.length - MAX_USERS_NAMED} more</span>}
    </>
  );
}
