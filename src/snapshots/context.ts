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
import type { Helpers } from './access/helpers.js';
import type { SpareWorker } from './access/spare-worker.js';
import type { Domain } from './records.js';
import type { Repository } from './repository/repository.js';

/** The dependencies of snapshots and restores. */
export interface SnapshotContext extends Services {
  readonly records: Records;
  readonly helpers: Helpers;
  readonly spareWorker: SpareWorker;
  readonly repository: Repository;
  /** Where version 0.1.0 stored its snapshots. */
  readonly oldCopiesDir: string;
  /** Where forks have their copies of directories. It has no symbolic link in it. */
  readonly forksDir: string;
  /** How long undos and a closed sandbox's snapshots stay. */
  readonly retentionMs: number;
  /** The paths of Portolan's own data, in this process's file system. */
  readonly ownPaths: readonly string[];
}

function requireCapability<T>(capability: T | false | undefined, reason: string): T {
  if (capability) return capability;
  throw new PortolanError('UNSUPPORTED', `Its engine ${reason}.`);
}

export function snapshotDriverOf({ watchers }: Services, runtimeId: string | null): SnapshotDriver {
  return requireCapability(
    watchers.connectionTo(runtimeId).engine.snapshotDriver,
    'can neither pause nor keep containers',
  );
}

export function rebuilderOf(services: Services, runtimeId: string): Rebuilder {
  const { restorer } = snapshotDriverOf(services, runtimeId);
  return requireCapability(restorer.kind === 'rebuild' && restorer, 'cannot make a container again');
}

export function rewinderOf(services: Services, runtimeId: string): Rewinder {
  const { restorer } = snapshotDriverOf(services, runtimeId);
  return requireCapability(restorer.kind === 'rewind' && restorer, 'cannot restore a container in place');
}

export function volumeAccessOf(services: Services, runtimeId: string): VolumeAccess {
  return requireCapability(snapshotDriverOf(services, runtimeId).volumes, 'gives no access to volumes');
}

export function volumeSnapshotsOf(services: Services, runtimeId: string): VolumeSnapshots {
  return requireCapability(
    snapshotDriverOf(services, runtimeId).volumeSnapshots,
    'takes no snapshots of volumes',
  );
}

/** When a snapshot expires whose time starts now. */
export function newExpiry({ retentionMs }: SnapshotContext): string {
  return new Date(Date.now() + retentionMs).toISOString();
}

export function engineSnapshotName(snapshotId: string, { boundaryId }: Domain): string {
  return `${snapshotId}-${boundaryId}`.toLowerCase();
}
