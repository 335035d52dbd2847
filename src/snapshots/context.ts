import { join } from 'node:path';
import type {
  SnapshotDriver,
  Rebuilder,
  Rewinder,
  VolumeAccess,
  VolumeSnapshots,
} from '../engines/snapshot-driver.js';
import { PortolanError } from '../model/errors.js';
import type { Services } from '../registry/services.js';
import type { Records } from './catalog.js';
import type { Helpers } from './helpers.js';
import type { Domain } from './records.js';

/** What snapshots and restores work with. */
export interface SnapshotContext extends Services {
  readonly records: Records;
  readonly helpers: Helpers;
  /** Where the copies lie. */
  readonly copiesDir: string;
  /** Portolan's own data, as this process sees it. */
  readonly ownPaths: readonly string[];
}

function offered<T>(ability: T | false | undefined, lack: string): T {
  if (ability) return ability;
  throw new PortolanError('UNSUPPORTED', `Its engine ${lack}.`);
}

export function snapshotDriverOf({ watchers }: Services, runtimeId: string | null): SnapshotDriver {
  return offered(
    watchers.connectionTo(runtimeId).engine.snapshotDriver,
    'can neither pause nor keep containers',
  );
}

export function rebuilderOf(context: Services, runtimeId: string): Rebuilder {
  const { restorer } = snapshotDriverOf(context, runtimeId);
  return offered(restorer.kind === 'rebuild' && restorer, 'cannot make a container again');
}

export function rewinderOf(context: Services, runtimeId: string): Rewinder {
  const { restorer } = snapshotDriverOf(context, runtimeId);
  return offered(restorer.kind === 'rewind' && restorer, 'cannot restore a container in place');
}

export function volumeAccessOf(context: Services, runtimeId: string): VolumeAccess {
  return offered(snapshotDriverOf(context, runtimeId).volumes, 'gives no access to volumes');
}

export function volumeSnapshotsOf(context: Services, runtimeId: string): VolumeSnapshots {
  return offered(snapshotDriverOf(context, runtimeId).volumeSnapshots, 'takes no snapshots of volumes');
}

export function directoryOf({ copiesDir }: SnapshotContext, snapshotId: string, domain?: Domain): string {
  return join(copiesDir, snapshotId, domain?.boundaryId ?? '');
}

export function engineSnapshotName(snapshotId: string, { boundaryId }: Domain): string {
  return `${snapshotId}-${boundaryId}`.toLowerCase();
}
