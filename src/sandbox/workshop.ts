import { join } from 'node:path';
import type { Keeper, Rebuilder, Rewinder, VolumeAccess, VolumeCaptures } from '../engines/keeper.js';
import { PortolanError } from '../model/errors.js';
import type { Workplace } from '../registry/workplace.js';
import type { Records } from './catalog.js';
import type { Helpers } from './helpers.js';
import type { Domain } from './records.js';

/** What snapshots and restores work with. */
export interface Workshop extends Workplace {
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

export function keeperOf({ fleet }: Workplace, runtimeId: string | null): Keeper {
  return offered(fleet.sessionOf(runtimeId).engine.keeper, 'can neither pause nor keep containers');
}

export function rebuilderOf(shop: Workplace, runtimeId: string): Rebuilder {
  const { restorer } = keeperOf(shop, runtimeId);
  return offered(restorer.kind === 'rebuild' && restorer, 'cannot make a container again');
}

export function rewinderOf(shop: Workplace, runtimeId: string): Rewinder {
  const { restorer } = keeperOf(shop, runtimeId);
  return offered(restorer.kind === 'rewind' && restorer, 'cannot restore a container in place');
}

export function volumeAccessOf(shop: Workplace, runtimeId: string): VolumeAccess {
  return offered(keeperOf(shop, runtimeId).volumes, 'gives no access to volumes');
}

export function volumeCapturesOf(shop: Workplace, runtimeId: string): VolumeCaptures {
  return offered(keeperOf(shop, runtimeId).volumeCaptures, 'takes no snapshots of volumes');
}

export function directoryOf({ copiesDir }: Workshop, snapshotId: string, domain?: Domain): string {
  return join(copiesDir, snapshotId, domain?.boundaryId ?? '');
}

export function captureOf(snapshotId: string, { boundaryId }: Domain): string {
  return `${snapshotId}-${boundaryId}`.toLowerCase();
}
