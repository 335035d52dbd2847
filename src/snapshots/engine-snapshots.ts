// The domains whose files containerd, LXD or LXC store themselves.
import type { ContainerConfig } from '../engines/snapshot-driver.js';
import type { TarEntry } from '../engines/tar.js';
import { PortolanError } from '../model/errors.js';
import {
  engineSnapshotName,
  rewinderOf,
  snapshotDriverOf,
  volumeSnapshotsOf,
  type SnapshotContext,
} from './context.js';
import type { ContainerDomain, Domain, VolumeDomain } from './records.js';
import { readManifest } from './repository/read-manifest.js';

async function readConfig(
  context: SnapshotContext,
  snapshotId: string,
  domain: Domain,
): Promise<ContainerConfig> {
  return (await readManifest<ContainerConfig>(context, snapshotId, domain)).config;
}

export async function hasEngineSnapshot(
  context: SnapshotContext,
  snapshotId: string,
  domain: Domain,
): Promise<boolean> {
  const name = engineSnapshotName(snapshotId, domain);
  if (domain.kind === 'volume')
    return volumeSnapshotsOf(context, domain.runtimeId).hasSnapshot(domain.title, name);
  return (
    domain.kind === 'container' &&
    rewinderOf(context, domain.runtimeId).hasSnapshot(await readConfig(context, snapshotId, domain), name)
  );
}

export async function checkEngineSnapshot(
  context: SnapshotContext,
  snapshotId: string,
  domain: Domain,
): Promise<void> {
  if (await hasEngineSnapshot(context, snapshotId, domain)) return;
  throw new PortolanError(
    'NOT_FOUND',
    `${domain.title}, or this snapshot of it, has been removed from its engine.`,
  );
}

export async function rewindTo(
  context: SnapshotContext,
  snapshotId: string,
  domain: ContainerDomain | VolumeDomain,
): Promise<void> {
  const name = engineSnapshotName(snapshotId, domain);
  if (domain.kind === 'volume') await volumeSnapshotsOf(context, domain.runtimeId).rewind(domain.title, name);
  else
    await rewinderOf(context, domain.runtimeId).rewind(await readConfig(context, snapshotId, domain), name);
}

export async function readEngineSnapshot<T>(
  context: SnapshotContext,
  snapshotId: string,
  domain: ContainerDomain | VolumeDomain,
  consume: (entries: AsyncIterable<TarEntry>) => Promise<T>,
): Promise<T> {
  await checkEngineSnapshot(context, snapshotId, domain);
  const [name, { runtimeId, title }] = [engineSnapshotName(snapshotId, domain), domain];
  return context.helpers.withName(async (helper) =>
    consume(
      domain.kind === 'volume'
        ? volumeSnapshotsOf(context, runtimeId).exportSnapshot(title, name, helper)
        : snapshotDriverOf(context, runtimeId).exportSnapshot(
            await readConfig(context, snapshotId, domain),
            name,
            helper,
          ),
    ),
  );
}
