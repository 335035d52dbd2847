// All that can be known against a restore before anything is touched.
import { contains, writableDirectories } from '../derive/boundaries.js';
import { isSameContainer, type Blueprint } from '../engines/keeper.js';
import { PortolanError } from '../model/errors.js';
import { activeOutsiders, currentBlueprint, interruptionOf, savedBlueprint } from './blueprints.js';
import { catchUp, checkNotOwnData } from './plan.js';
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
import { obstaclesTo } from './warnings.js';
import { captureOf, keeperOf, type Workshop } from './workshop.js';

export interface Clearance {
  readonly swaps: readonly Swap[];
  readonly bystanders: readonly Interrupted[];
  /** Of the containers that are there now, taken while they still run. */
  readonly blueprints: ReadonlyMap<string, Blueprint>;
}

export async function preflight(shop: Workshop, snapshot: Snapshot, force: boolean): Promise<Clearance> {
  const unkept = snapshot.domains.find(({ kind }) => kind === 'none');
  if (unkept)
    throw new PortolanError(
      'UNSUPPORTED',
      `${unkept.title} was not kept, since its strategy is none, so this snapshot cannot be restored.`,
    );
  await catchUp(shop);
  for (const domain of snapshot.domains.filter(isStorage)) await checkStorage(shop, snapshot, domain);
  const containers = await Promise.all(
    snapshot.domains.filter(isContainer).map((domain) => checkContainer(shop, snapshot, domain)),
  );

  const outsiders = await activeOutsiders(shop, snapshot.domains, false);
  const names = outsiders.map(({ blueprint }) => blueprint.name).join(', ');
  const fragile = outsiders.find(({ blueprint }) => blueprint.whyNotStopped)?.blueprint;
  if (fragile)
    throw new PortolanError(
      'CONFLICT',
      `${fragile.name} uses the storage that would be restored, and ${fragile.whyNotStopped}. Wait until it has ended.`,
    );
  if (names && !force)
    throw new PortolanError(
      'CONFLICT',
      `The storage that would be restored is in use by ${names}. Stop that first, or use force to have it stopped and started again.`,
    );
  return {
    swaps: containers.map(({ swap }) => swap),
    bystanders: outsiders.map(({ interrupted }) => interrupted),
    blueprints: new Map(
      containers.flatMap(({ swap, current }) => (current ? [[swap.domain.boundaryId, current]] : [])),
    ),
  };
}

async function checkStorage(shop: Workshop, snapshot: Snapshot, domain: StorageDomain): Promise<void> {
  await checkNotOwnData(shop, domain);
  await openCopy(shop, snapshot.id, domain);
  if (domain.kind === 'volume') {
    const [stranger] =
      (await keeperOf(shop, domain.runtimeId).volumeCaptures?.strangersOn(domain.title)) ?? [];
    if (stranger)
      throw new PortolanError(
        'CONFLICT',
        `The volume ${domain.title} is in use by ${stranger}, which Portolan cannot stop. Stop that first.`,
      );
    const { whyNotKept, backingPath } = volumeOf(shop, domain)?.facts ?? {};
    if (whyNotKept)
      throw new PortolanError('UNSUPPORTED', `The volume ${domain.title} cannot be restored: ${whyNotKept}.`);
    if (backingPath)
      throw new PortolanError(
        'CONFLICT',
        `The volume ${domain.title} has been replaced by one that is a host directory.`,
      );
  } else if (
    !writableDirectories(shop.ledger.graph).some(({ facts }) => contains(facts.storage, domain.place))
  ) {
    throw new PortolanError(
      'UNSUPPORTED',
      `${domain.title} is missing, or is no longer registered with copy_on_write, so it is not written. Make it and register it first.`,
    );
  }
}

async function checkContainer(
  shop: Workshop,
  snapshot: Snapshot,
  domain: ContainerDomain,
): Promise<{ swap: Swap; current: Blueprint | null }> {
  const keeper = keeperOf(shop, domain.runtimeId);
  const [saved, current] = [
    await savedBlueprint(shop, snapshot.id, domain),
    await currentBlueprint(shop, domain),
  ];
  const { name } = current ?? saved;
  const isInPlace = keeper.restorer.kind === 'rewind';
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
  // What stands against stopping one in place is a matter of how it runs now.
  const [obstacle] = [
    ...(isInPlace ? await keeper.obstaclesTo(saved) : await obstaclesTo(keeper, saved)),
    ...(current ? await obstaclesTo(keeper, current) : []),
  ];
  if (obstacle) throw new PortolanError('UNSUPPORTED', `${name} cannot be restored: ${obstacle}.`);
  await checkCapture(shop, snapshot, domain);
  if (current) await keeper.checkRoom?.(current, 0);
  else if ((await keeper.blueprintOf(name))?.name === name) {
    throw new PortolanError(
      'CONFLICT',
      `The container of this snapshot is gone, and another is called ${name} now. Rename or remove that one.`,
    );
  }
  for (const volume of saved.volumes) {
    // The engine would make an empty one in its place without a word.
    const isKept = snapshot.domains.some((each) => each.kind === 'volume' && each.title === volume);
    if (!isKept && !(await keeper.volumes?.volumeBlueprintOf(volume)))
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

export async function checkCapture(
  shop: Workshop,
  snapshot: Snapshot,
  domain: ContainerDomain,
): Promise<void> {
  const saved = await savedBlueprint(shop, snapshot.id, domain);
  if (await keeperOf(shop, domain.runtimeId).hasCapture(saved, captureOf(snapshot.id, domain))) return;
  throw new PortolanError(
    'NOT_FOUND',
    `What held this snapshot of ${domain.title} has been removed from its engine, perhaps by a prune.`,
  );
}
