// What a restore would do now. Whatever can reject it is checked here, before anything is changed.
import { PortolanError } from '../../model/errors.js';
import { notSelectedMessage, partlySelectedMessage } from '../../model/selection-warnings.js';
import type { Workers } from '../access/workers.js';
import { syncNewResources } from '../capture/plan.js';
import { vmMountWarnings } from '../capture/warnings.js';
import { findActiveUsers } from '../container-configs.js';
import {
  isContainer,
  isStorage,
  type Domain,
  type Interrupted,
  type Snapshot,
  type Warning,
} from '../records.js';
import { checkNoOverlappingSandbox } from '../open-sandboxes.js';
import { planMemory } from './memory.js';
import { planContainer, type ContainerRestore } from './plan-containers.js';
import { addDependents } from './plan-dependents.js';
import { findMissingVolumes, planStorage, type MissingVolume, type StorageRestore } from './plan-storage.js';
import { checkPathsExist, type Selection } from './selection.js';

export interface RestorePlan {
  /** The snapshot's domains that come back, wholly or in part. */
  readonly domains: readonly Domain[];
  /** What the restore replaces, and so what its undo holds. */
  readonly presentDomains: readonly Domain[];
  readonly storage: readonly StorageRestore[];
  readonly missingVolumes: readonly MissingVolume[];
  /** In the order in which they were created. */
  readonly containers: readonly ContainerRestore[];
  readonly bystanders: readonly Interrupted[];
  /** The names of the bystanders that the snapshot has nothing to do with. */
  readonly forcedUsers: readonly string[];
  /** The resource ids of the containers that go on running on the storage. */
  readonly leftRunning: readonly string[];
  readonly warnings: readonly Warning[];
}

export async function planRestore(
  workers: Workers,
  snapshot: Snapshot,
  selection: Selection | null,
  { isMerge = false } = {},
): Promise<RestorePlan> {
  const { context } = workers;
  await syncNewResources(context);
  const warnings = [...vmMountWarnings(context, snapshot.domains)];
  const [domains, storage, containers]: [Domain[], StorageRestore[], ContainerRestore[]] = [[], [], []];
  for (const domain of snapshot.domains) {
    const paths = selection ? selection.get(domain.boundaryId) : null;
    const stays = (message: string): unknown =>
      warnings.push({ code: 'not_restored', message, resourceId: domain.boundaryId });
    // Nobody expects a merge to bring the other domains back.
    if (isMerge && paths === undefined) continue;
    if (domain.kind === 'none')
      stays(`${domain.title} was not kept, and stays as it is: ${domain.reason ?? 'its strategy is none'}.`);
    else if (paths === undefined) stays(notSelectedMessage(domain.title));
    else
      try {
        const container =
          isContainer(domain) && (await planContainer(workers, snapshot, domain, paths, warnings));
        if (container) containers.push(container);
        if (isStorage(domain)) storage.push(await planStorage(context, snapshot, domain, paths));
        if (paths) await checkPathsExist(workers, snapshot, domain, paths);
        if (container !== null) domains.push(domain);
        if (paths) stays(partlySelectedMessage(domain.title));
      } catch (error) {
        throw isMerge ? error : withAdvice(error, snapshot, domain);
      }
  }
  if (domains.length === 0)
    throw new PortolanError(
      'UNSUPPORTED',
      `There is nothing to restore. ${warnings.map(({ message }) => message).join(' ')}`,
    );
  checkDistinct(containers);

  const presentDomains = (): Domain[] => [
    ...containers.flatMap(({ present }) => present?.domain ?? []),
    ...storage.map(({ domain }) => domain),
  ];
  const dependents: Interrupted[] = [];
  await addDependents(context, { containers, bystanders: dependents, warnings });
  const users = await planUsers(workers, snapshot, presentDomains(), dependents, warnings, isMerge);
  const bystanders = [...dependents, ...users.stopped];
  if (users.stopped.length > 0) await addDependents(context, { containers, bystanders, warnings });
  checkNoOverlappingSandbox(context, [...domains, ...presentDomains()], snapshot.sandboxId);
  return {
    domains,
    presentDomains: presentDomains(),
    storage,
    missingVolumes: await findMissingVolumes(context, storage, containers, warnings),
    containers: planMemory(containers, selection === null, warnings).toSorted((a, b) =>
      (a.swap.createdAt ?? '').localeCompare(b.swap.createdAt ?? ''),
    ),
    bystanders,
    forcedUsers: users.forced,
    leftRunning: users.leftRunning,
    warnings,
  };
}

/** Sorts the running containers that use the storage, but are not restored. */
async function planUsers(
  { context }: Workers,
  snapshot: Snapshot,
  present: readonly Domain[],
  dependents: readonly Interrupted[],
  warnings: Warning[],
  isMerge: boolean,
): Promise<{ stopped: Interrupted[]; forced: string[]; leftRunning: string[] }> {
  const [stopped, forced, leftRunning]: [Interrupted[], string[], string[]] = [[], [], []];
  const unkept = snapshot.domains.filter(({ kind }) => kind === 'none');
  for (const { resourceId, config, interrupted } of await findActiveUsers(
    context,
    [...present, ...unkept],
    false,
  )) {
    if (dependents.some(({ containerId }) => containerId === config.containerId)) continue;
    const isMember = snapshot.domains.some(
      ({ kind, boundaryId, title }) =>
        boundaryId === resourceId || (isMerge && kind === 'container' && title === config.name),
    );
    const wasKnown = snapshot.warnings.some(
      (each) => each.code === 'strategy_unavailable' && each.resourceId === resourceId,
    );
    // A merge cannot recreate a container, as a restore of it would.
    if ((wasKnown || (isMerge && isMember)) && config.whyNotStopped) {
      warnings.push({
        code: 'shared_storage',
        message: `${config.name} goes on running while its storage is restored.`,
        resourceId,
      });
      leftRunning.push(resourceId);
    } else if (config.whyNotStopped)
      throw new PortolanError(
        'CONFLICT',
        `${config.name} uses the storage that would be restored, and ${config.whyNotStopped}. ` +
          (isMember ? 'Restore it too, or wait until it has ended.' : 'Wait until it has ended.'),
      );
    else {
      stopped.push(interrupted);
      if (!isMember) forced.push(config.name);
    }
  }
  return { stopped, forced, leftRunning };
}

/** As when one saved container has been renamed to the name of another, which is gone. */
function checkDistinct(containers: readonly ContainerRestore[]): void {
  const seen = new Set<string>();
  for (const { present } of containers) {
    if (present && seen.has(present.domain.boundaryId))
      throw new PortolanError(
        'CONFLICT',
        `${present.config.name} stands for two of the snapshot's containers. Rename it.`,
      );
    if (present) seen.add(present.domain.boundaryId);
  }
}

function withAdvice(error: unknown, { domains }: Snapshot, { boundaryId }: Domain): unknown {
  const hasOthers = domains.some((each) => each.kind !== 'none' && each.boundaryId !== boundaryId);
  if (!(error instanceof PortolanError) || !hasOthers) return error;
  return new PortolanError(error.code, `${error.message} To restore the rest, select it with \`only\`.`, {
    boundaryId,
  });
}
