import pLimit from 'p-limit';
import { existsSync } from 'node:fs';
import { PortolanError } from '../../model/errors.js';
import type { SnapshotContext } from '../context.js';
import { isCommitted, type Domain } from '../records.js';
import type { Manifest } from './manifests.js';
import { migrateCommit, migrateCopy } from './migration.js';

/** One migration at a time, so that none deletes what another reads. */
const migrating = pLimit(1);

/** Migrates the domain first, if version 0.1.0 stored it. */
export async function readManifest<Config = object>(
  context: SnapshotContext,
  snapshotId: string,
  domain: Domain,
): Promise<Manifest<Config>> {
  if (existsSync(context.oldCopiesDir) || isCommitted(domain))
    await migrating(async () => {
      await migrateCopy(context, snapshotId, domain);
      await migrateCommit(context, snapshotId, domain);
    });
  const manifest = await context.repository.manifests.read(snapshotId, domain.boundaryId);
  if (manifest) return manifest as Manifest<Config>;
  throw new PortolanError(
    'NOT_FOUND',
    `The copy of ${domain.title} is missing from ${context.repository.files.directory}.`,
  );
}
