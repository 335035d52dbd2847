// What a snapshot would keep and leave out. A host directory that is left out can be registered from its row.
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ApiError, execute } from '../api/client.js';
import {
  PathViewsDocument,
  RegisterDirectoryDocument,
  SetCopyOnWriteDocument,
  UncoveredResourceDocument,
  type PathSpec,
  type PlanQuery,
} from '../api/generated.js';
import { useGraph, useIsAdmin } from '../api/session.js';
import { Failure, Warnings } from '../parts/notes.js';
import { Badge } from '../parts/status.js';
import { Action } from '../parts/action.js';
import { domainNameOf, isKept } from './names.js';

interface Props {
  readonly plan: PlanQuery['sandboxPlan'];
  readonly onRegistered: () => Promise<unknown>;
}

export function PlanRows({ plan: { domains, warnings }, onRegistered }: Props): ReactNode {
  const graph = useGraph();
  const leftOut = new Map(
    domains
      .filter((domain) => !isKept(domain))
      .map((domain) => [domain.boundaryId, `${domainNameOf(graph, domain)}: ${domain.reason ?? 'not kept'}`]),
  );
  const inRows = warnings.filter(
    ({ code, resourceId }) => resourceId !== null && (code === 'NOT_COVERED' || leftOut.has(resourceId)),
  );
  for (const [id, same] of Map.groupBy(inRows, ({ resourceId }) => resourceId ?? ''))
    leftOut.set(id, same.map(({ message }) => message).join(' '));

  return (
    <>
      <ul className="rows plan-rows" aria-label="Covered">
        {domains.filter(isKept).map((domain) => (
          <li key={domain.boundaryId}>
            <Badge tone="good" word="kept" />
            <span>
              {domainNameOf(graph, domain)} <span className="muted">{domain.mechanism}</span>
            </span>
          </li>
        ))}
        {[...leftOut].map(([id, message]) => (
          <li key={id}>
            <Badge tone="warning" word="not kept" />
            <span>{message}</span>
            <Register resourceId={id} onRegistered={onRegistered} />
          </li>
        ))}
      </ul>
      <Warnings warnings={warnings.filter((each) => !inRows.includes(each))} />
    </>
  );
}

/** The host directory that the resource is, or that it binds writably. Null for a file, or a directory in a VM. */
async function findHostDirectory(id: string, signal: AbortSignal): Promise<PathSpec | null> {
  const { node } = await execute(UncoveredResourceDocument, { id }, signal);
  if (node?.__typename === 'FsDirectory')
    return node.inContainer ? null : { host: node.host, path: node.path };
  if (node?.__typename !== 'ContainerMount') return null;
  if (node.mountType !== 'BIND' || node.readOnly || node.root?.type !== 'FS_DIRECTORY') return null;
  const { pathViews } = await execute(
    PathViewsDocument,
    { container: node.container.id, path: node.target },
    signal,
  );
  const view = pathViews.find(({ container }) => container === null);
  return view ? { host: view.host, path: view.path } : null;
}

async function registerDirectory(directory: PathSpec): Promise<void> {
  try {
    await execute(RegisterDirectoryDocument, { directory });
  } catch (error) {
    // It is registered already, with another strategy.
    const { code, resourceId }: Record<string, unknown> = error instanceof ApiError ? error.extensions : {};
    if (code !== 'CONFLICT' || typeof resourceId !== 'string') throw error;
    await execute(SetCopyOnWriteDocument, { ref: resourceId });
  }
}

function Register({
  resourceId,
  onRegistered,
}: { resourceId: string } & Pick<Props, 'onRegistered'>): ReactNode {
  const { data: directory, error } = useQuery({
    queryKey: ['never', 'host directory', resourceId],
    queryFn: ({ signal }) => findHostDirectory(resourceId, signal),
    enabled: useIsAdmin(),
  });
  const registration = useMutation({ mutationFn: registerDirectory, onSuccess: onRegistered });
  return (
    <>
      {directory && (
        <Action disabled={registration.isPending} onClick={() => registration.mutate(directory)}>
          Register and keep
        </Action>
      )}
      <Failure error={error ?? registration.error} />
    </>
  );
}
