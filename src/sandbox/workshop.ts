import { join } from 'node:path';
import type { Keeper } from '../engines/keeper.js';
import { PortolanError } from '../model/errors.js';
import type { Workplace } from '../registry/workplace.js';
import type { Helpers } from './helpers.js';
import type { Domain, Records } from './records.js';

/** What snapshots and restores work with. */
export interface Workshop extends Workplace {
  readonly records: Records;
  readonly helpers: Helpers;
  /** Where the copies lie. */
  readonly copiesDir: string;
  /** Portolan's own data, as this process sees it. */
  readonly ownPaths: readonly string[];
}

export function keeperOf({ fleet }: Workplace, runtimeId: string | null): Keeper {
  const { keeper } = fleet.sessionOf(runtimeId).engine;
  if (!keeper) throw new PortolanError('UNSUPPORTED', 'Its engine takes no snapshots.');
  return keeper;
}

export function directoryOf({ copiesDir }: Workshop, snapshotId: string, domain?: Domain): string {
  return join(copiesDir, snapshotId, domain?.boundaryId ?? '');
}

export function captureOf(snapshotId: string, { boundaryId }: Domain): string {
  return `${snapshotId}-${boundaryId}`.toLowerCase();
}
