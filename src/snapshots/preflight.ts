// The checks that can reject a restore before anything is changed.
import { contains, writableDirectories } from '../derive/boundaries.js';
import { isSameContainer, type ContainerConfig } from '../engines/snapshot-driver.js';
import { PortolanError } from '../model/errors.js';
import {
  findActiveOutsideUsers,
  readCurrentConfig,
  interruptionOf,
  readSavedConfig,
} from './container-configs.js';
import { syncNewResources, checkNotOwnData } from './plan.js';
import {
  isContainer,
  isStorage,
  type ContainerDomain,
  type Interrupted,
  type Snapshot,
  type StorageDomain,
  type Swap,
} from './records.js';
import { openCopy, volumeOf } from './storage.js';
import { findRestoreBlockers } from './warnings.js';
import { engineSnapshotName, snapshotDriverOf, type SnapshotContext } from './context.js';

export interface PreflightResult {
  readonly swaps: readonly Swap[];
  readonly bystanders: readonly Interrupted[];
  /** The configs of the existing containers, by boundary id, read before they are stopped. */
  readonly configs: ReadonlyMap<string, ContainerConfig>;
}

export async function checkRestore(
  context: SnapshotContext,
  snapshot: Snapshot,
  force: boolean,
): Promise<PreflightResult> {
  const unsaved = snapshot.domains.find(({ kind }) => kind === 'none');
  if (unsaved)
    throw new PortolanError(
      'UNSUPPORTED',
      `${unsaved.title} was not kept, since its strategy is none, so this snapshot cannot be restored.`,
    );
  await syncNewResources(context);
  for (const domain of snapshot.domains.filter(isStorage)) await checkStorage(context, snapshot, domain);
  const containers = await Promise.all(
    snapshot.domains.filter(isContainer).map((domain) => checkContainer(context, snapshot, domain)),
  );

  const activeUsers = await findActiveOutsideUsers(context, snapshot.domains, false);
  const names = activeUsers.map(({ config }) => config.name).join(', ');
  const unstoppable = activeUsers.find(({ config }) => config.whyNotStopped)?.config;
  if (unstoppable)
    throw new PortolanError(
      'CONFLICT',
      `${unstoppable.name} uses the storage that would be restored, and ${unstoppable.whyNotStopped}. Wait until it has ended.`,
    );
  if (names && !force)
    throw new PortolanError(
      'CONFLICT',
      `The storage that would be restored is in use by ${names}. Stop that first, or use force to have it stopped and started again.`,
    );
  return {
    swaps: containers.map(({ swap }) => swap),
    bystanders: activeUsers.map(({ interrupted }) => interrupted),
    configs: new Map(
      containers.flatMap(({ swap, current }) => (current ? [[swap.domain.boundaryId, current]] : [])),
    ),
  };
}

async function checkStorage(
  context: SnapshotContext,
  snapshot: Snapshot,
  domain: StorageDomain,
): Promise<void> {
  await checkNotOwnData(context, domain);
  await openCopy(context, snapshot.id, domain);
  if (domain.kind === 'volume') {
    const [otherUser] =
      (await snapshotDriverOf(context, domain.runtimeId).volumeSnapshots?.listOtherUsers(domain.title)) ?? [];
    if (otherUser)
      throw new PortolanError(
        'CONFLICT',
        `The volume ${domain.title} is in use by ${otherUser}, which Portolan cannot stop. Stop that first.`,
      );
    const { whyNotKept, backingPath } = volumeOf(context, domain)?.facts ?? {};
    if (whyNotKept)
      throw new PortolanError('UNSUPPORTED', `The volume ${domain.title} cannot be restored: ${whyNotKept}.`);
    if (backingPath)
      throw new PortolanError(
        'CONFLICT',
        `The volume ${domain.title} has been replaced by one that is a host directory.`,
      );
  } else if (
    !writableDirectories(context.changelog.graph).some(({ facts }) => contains(facts.storage, domain.place))
  ) {
    throw new PortolanError(
      'UNSUPPORTED',
      `${domain.title} is missing, or is no longer registered with copy_on_write, so it is not written. Make it and register it first.`,
    );
  }
}

async function checkContainer(
  context: SnapshotContext,
  snapshot: Snapshot,
  domain: ContainerDomain,
): Promise<{ swap: Swap; current: ContainerConfig | null }> {
  const snapshotDriver = snapshotDriverOf(context, domain.runtimeId);
  const [saved, current] = [
    await readSavedConfig(context, snapshot.id, domain),
    await readCurrentConfig(context, domain),
  ];
  const { name } = current ?? saved;
  const isInPlace = snapshotDriver.restorer.kind === 'rewind';
  if (isInPlace && !isSameContainer(saved, current))
    throw new PortolanError(
      'NOT_FOUND',
      `${name} has been removed since, and its engine can restore only the very container that was saved.`,
    );
  if (saved.isEphemeral)
    throw new PortolanError(
      'UNSUPPORTED',
      `${name} cannot be restored: it was saved as ephemeral, so its next stop would delete it.`,
    );
  // For an in-place restore, only the current config decides whether the container can be stopped.
  const [blocker] = [
    ...(isInPlace
      ? await snapshotDriver.findRestoreBlockers(saved)
      : await findRestoreBlockers(snapshotDriver, saved)),
    ...(current ? await findRestoreBlockers(snapshotDriver, current) : []),
  ];
  if (blocker) throw new PortolanError('UNSUPPORTED', `${name} cannot be restored: ${blocker}.`);
  await checkEngineSnapshot(context, snapshot, domain);
  if (current) await snapshotDriver.checkLayerLimit?.(current, 0);
  else if ((await snapshotDriver.readContainerConfig(name))?.name === name) {
    throw new PortolanError(
      'CONFLICT',
      `The container of this snapshot is gone, and another is called ${name} now. Rename or remove that one.`,
    );
  }
  for (const volume of saved.volumes) {
    // The engine would silently create an empty volume in place of a missing one.
    const isInSnapshot = snapshot.domains.some((each) => each.kind === 'volume' && each.title === volume);
    if (!isInSnapshot && !(await snapshotDriver.volumes?.readVolumeConfig(volume)))
      throw new PortolanError(
        'NOT_FOUND',
        `${name} needs the volume ${volume}, which is gone and is not in this snapshot.`,
      );
  }
  return {
    current,
    swap: {
      domain,
      name,
      old: current && interruptionOf(domain.runtimeId, current),
      isInPlace,
      newId: isInPlace ? saved.containerId : null,
      newState: saved.state,
    },
  };
}

export async function checkEngineSnapshot(
  context: SnapshotContext,
  snapshot: Snapshot,
  domain: ContainerDomain,
): Promise<void> {
  const saved = await readSavedConfig(context, snapshot.id, domain);
  if (
    await snapshotDriverOf(context, domain.runtimeId).hasSnapshot(
      saved,
      engineSnapshotName(snapshot.id, domain),
    )
  )
    return;
  throw new PortolanError(
    'NOT_FOUND',
    `What held this snapshot of ${domain.title} has been removed from its engine, perhaps by a prune.`,
  );
}
