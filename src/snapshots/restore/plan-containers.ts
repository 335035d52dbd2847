// Decides how each container is restored: in place, or by recreating it.
import { isSameContainer, type ContainerConfig, type Rebuilder } from '../../engines/snapshot-driver.js';
import { PortolanError } from '../../model/errors.js';
import type { Workers } from '../access/workers.js';
import { isOwnContainer } from '../affected-resources.js';
import { findRestoreBlockers } from '../capture/warnings.js';
import { findCurrentContainer, interruptionOf, resourceOf } from '../container-configs.js';
import { snapshotDriverOf, type SnapshotContext } from '../context.js';
import { checkEngineSnapshot } from '../engine-snapshots.js';
import {
  CONTAINER_MECHANISMS,
  type ContainerDomain,
  type Snapshot,
  type Swap,
  type Warning,
} from '../records.js';
import type { Manifest } from '../repository/manifests.js';
import { readManifest } from '../repository/read-manifest.js';
import { savedMountsOf } from '../saved-mounts.js';
import type { Bytes } from '../trees/entry.js';
import { isSavedImage } from './recreate.js';
import { checkPathsNotMounted } from './selection.js';

/** A container as it is now, and its domain in the undo. */
export interface PresentContainer {
  readonly domain: ContainerDomain;
  readonly config: ContainerConfig;
}

export interface ContainerRestore {
  readonly swap: Swap;
  readonly present: PresentContainer | null;
  /** Null for one that is only recreated as it is now, because it depends on a container that is replaced. */
  readonly saved: Manifest<ContainerConfig> | null;
  /** With paths, it keeps its present config and its other files. */
  readonly paths: readonly Bytes[] | null;
}

export function presentContainerOf(
  context: SnapshotContext,
  runtimeId: string,
  config: ContainerConfig,
): PresentContainer {
  const resource = resourceOf(context, runtimeId, config);
  if (!resource) throw new PortolanError('CONFLICT', `${config.name} has only just been created. Try again.`);
  if (isOwnContainer(resource))
    throw new PortolanError('UNSUPPORTED', `Portolan itself runs in ${config.name}.`);
  const { restorer, mechanism } = snapshotDriverOf(context, runtimeId);
  return {
    config,
    domain: {
      kind: 'container',
      boundaryId: resource.id,
      runtimeId,
      title: config.name,
      strategy: 'snapshot',
      mechanism: restorer.kind === 'rewind' ? mechanism : CONTAINER_MECHANISMS.layer,
    },
  };
}

/** `config` is what the container is to have afterwards. */
export function swapOf(
  domain: ContainerDomain,
  config: ContainerConfig,
  present: PresentContainer | null,
  isInPlace: boolean,
): Swap {
  const isSameResource =
    present?.config.containerId === config.containerId || present?.domain.boundaryId === domain.boundaryId;
  return {
    domain,
    name: present && isSameResource ? present.config.name : config.name,
    old: present && interruptionOf(domain.runtimeId, present.config),
    isInPlace,
    newId: isInPlace ? config.containerId : null,
    newState: config.state,
    createdAt: config.createdAt,
    undoBoundaryId: present?.domain.boundaryId,
  };
}

/** Null, with a warning, for a container of which the snapshot's plan said that it cannot be restored. */
export async function planContainer(
  workers: Workers,
  snapshot: Snapshot,
  domain: ContainerDomain,
  paths: readonly Bytes[] | null,
  warnings: Warning[],
): Promise<ContainerRestore | null> {
  const { context } = workers;
  const driver = snapshotDriverOf(context, domain.runtimeId);
  const saved = await readManifest<ContainerConfig>(context, snapshot.id, domain);
  const current = await findCurrentContainer(context, domain, saved.config);
  const { name } = current ?? saved.config;

  const [blocker] = [
    ...(driver.restorer.kind === 'rewind' && saved.config.isEphemeral
      ? ['it was saved as ephemeral, so its next stop would delete it']
      : []),
    ...(await driver.findRestoreBlockers(saved.config)),
    ...(current ? await findRestoreBlockers(driver, current) : []),
  ];
  if (blocker) {
    const message = `${name} cannot be restored: ${blocker}.`;
    const wasKnown = snapshot.warnings.some(
      ({ code, resourceId }) => code === 'strategy_unavailable' && resourceId === domain.boundaryId,
    );
    if (!wasKnown) throw new PortolanError('UNSUPPORTED', message);
    warnings.push({ code: 'not_restored', message, resourceId: domain.boundaryId });
    return null;
  }

  const present = current && presentContainerOf(context, domain.runtimeId, current);
  if (driver.restorer.kind === 'rewind') {
    if (paths) throw new PortolanError('UNSUPPORTED', `Its engine can restore ${name} only as a whole.`);
    if (!isSameContainer(saved.config, current))
      throw new PortolanError(
        'NOT_FOUND',
        `${name} has been removed since, and its engine can restore only the very container that was saved.`,
      );
    await checkEngineSnapshot(context, snapshot.id, domain);
    return { swap: swapOf(domain, saved.config, present, true), present, saved, paths };
  }

  const findLayerPath = async (rebuilder: Rebuilder): Promise<string | undefined> =>
    current && !current.isEphemeral && (await rebuilder.canStart(current))
      ? (await rebuilder.findLayer(current, () => workers.listMounts(domain.runtimeId)))?.path
      : undefined;
  if (paths) {
    checkPathsNotMounted(domain, savedMountsOf(context, domain.runtimeId, saved), paths);
    if (!present)
      throw new PortolanError('NOT_FOUND', `${name} is gone, so it can be restored only as a whole.`);
    const isInPlace = (await findLayerPath(driver.restorer)) !== undefined;
    return { swap: swapOf(present.domain, present.config, present, isInPlace), present, saved, paths };
  }
  // The overlay's own attributes are valid only in the layer that they were read from.
  const isInPlace =
    !!saved.layer &&
    isSameContainer(saved.config, current) &&
    saved.layer.path === (await findLayerPath(driver.restorer));
  warnings.push(...(await findImageWarnings(context, driver.restorer, domain, saved)));
  return { swap: swapOf(domain, saved.config, present, isInPlace), present, saved, paths };
}

async function findImageWarnings(
  context: SnapshotContext,
  { images }: Rebuilder,
  { boundaryId, title }: ContainerDomain,
  { config: { image }, imageId }: Manifest<ContainerConfig>,
): Promise<Warning[]> {
  const tagged = image?.tag && (await images.inspect(image.tag));
  if (!tagged || tagged.id === image.id) return [];
  if (imageId && isSavedImage(tagged, await context.repository.manifests.requireImage(imageId))) return [];
  const message =
    `${image.tag} now names another image than the one that ${title} comes back with. ` +
    "Compose's next `up` would run that image on the restored data.";
  return [{ code: 'image_moved', message, resourceId: boundaryId }];
}
