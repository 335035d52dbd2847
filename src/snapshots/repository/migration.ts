// Moves what version 0.1.0 stored into the repository. It kept each domain in `snapshots/SNAPSHOT/BOUNDARY/`:
//   blueprint.json   the config
//   entries.jsonl    a line for each entry, with the content in `pack` or in a numbered file; or
//   archive.tar      from a helper container
// A Docker or Podman container's files were a committed image. The old copy is deleted last, so a kill only repeats work.
import { createReadStream, existsSync } from 'node:fs';
import { open, readFile, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { ContainerConfig } from '../../engines/snapshot-driver.js';
import { readTarEntries } from '../../engines/tar.js';
import { codeOf, messageOf, PortolanError } from '../../model/errors.js';
import { engineSnapshotName, snapshotDriverOf, type SnapshotContext } from '../context.js';
import { isCommitted, type ContainerDomain, type Domain } from '../records.js';
import type { BlobStore } from '../trees/blobs.js';
import { writeChunks } from '../trees/chunks.js';
import type { Bytes, DirectoryEntry } from '../trees/entry.js';
import { importTar, TreeBuilder } from '../trees/tar-import.js';
import { mapEntries } from '../trees/traverse.js';
import type { Manifest } from './manifests.js';

interface OldEntry {
  readonly path: Bytes;
  readonly type: 'directory' | 'file' | 'symlink' | 'hardlink' | 'fifo' | 'block-device' | 'character-device';
  readonly size: number;
  readonly uid: number;
  readonly gid: number;
  readonly mode: number;
  readonly mtimeMs: number;
  readonly target?: Bytes;
  readonly blob?: number;
  readonly offset?: number;
}

/** Needs no engine. */
export async function migrateCopy(
  { repository, oldCopiesDir }: SnapshotContext,
  snapshotId: string,
  domain: Domain,
): Promise<void> {
  const directory = join(oldCopiesDir, snapshotId, domain.boundaryId);
  if (existsSync(directory) && !(await repository.manifests.read(snapshotId, domain.boundaryId)))
    await repository.use(async (blobs) => {
      const manifest = await readOldCopy(blobs, directory, domain).catch((error: unknown) => {
        repository.hasGarbage ||= blobs.hasWritten;
        if (codeOf(error) === 'ENOSPC') throw error;
        throw new PortolanError(
          'NOT_FOUND',
          `The copy of ${domain.title} in ${directory} is missing or damaged (${codeOf(error) ?? messageOf(error)}).`,
        );
      });
      await blobs.flush();
      await repository.manifests.write(snapshotId, domain.boundaryId, manifest);
    });
  await removeOldCopy(oldCopiesDir, join(snapshotId, domain.boundaryId));
}

/** Also removes the directories above it that are empty then. */
export async function removeOldCopy(oldCopiesDir: string, path: string): Promise<void> {
  await rm(join(oldCopiesDir, path), { recursive: true, force: true });
  for (const parent of [dirname(path), '.']) await rmdir(join(oldCopiesDir, parent)).catch(() => {});
}

/** Needs the engine. Does nothing unless the container's files are still in a committed image alone. */
export async function migrateCommit(
  context: SnapshotContext,
  snapshotId: string,
  domain: Domain,
): Promise<void> {
  const { repository, helpers } = context;
  const manifest = isCommitted(domain) && (await repository.manifests.read(snapshotId, domain.boundaryId));
  if (!manifest || manifest.tree) return;
  const driver = snapshotDriverOf(context, (domain as ContainerDomain).runtimeId);
  const name = engineSnapshotName(snapshotId, domain);
  await repository.use(async (blobs) => {
    const tree = await helpers.withName((helper) =>
      importTar(blobs, driver.exportSnapshot(manifest.config as ContainerConfig, name, helper)),
    );
    await blobs.flush();
    await repository.manifests.write(snapshotId, domain.boundaryId, { ...manifest, tree });
  });
  await driver.deleteSnapshots([name]);
}

async function readOldCopy(blobs: BlobStore, directory: string, domain: Domain): Promise<Manifest> {
  const config = JSON.parse(await readFile(join(directory, 'blueprint.json'), 'utf8')) as object;
  if (domain.kind === 'container') return { config };
  if (existsSync(join(directory, 'entries.jsonl')))
    return { config, tree: await readEntries(blobs, directory), owners: 'host' };
  const tree = await importTar(blobs, readTarEntries(createReadStream(join(directory, 'archive.tar'))));
  const unknown = await mapEntries(blobs, { ...tree, xattrs: null }, (entry) => ({ ...entry, xattrs: null }));
  return { config, tree: unknown, owners: 'container' };
}

async function readEntries(blobs: BlobStore, directory: string): Promise<DirectoryEntry> {
  const builder = new TreeBuilder(blobs);
  const index = await open(join(directory, 'entries.jsonl'));
  let hasRoot = false;
  try {
    for await (const line of index.readLines()) {
      const old = JSON.parse(line) as OldEntry;
      hasRoot ||= old.path === '';
      if (old.type === 'hardlink') builder.addHardLink(old.path, old.target ?? '');
      else builder.add(old.path, await convertEntry(blobs, directory, { ...old, type: old.type }));
    }
  } finally {
    await index.close();
  }
  if (!hasRoot) throw new Error('it has no root');
  return builder.finish();
}

async function convertEntry(
  blobs: BlobStore,
  directory: string,
  old: OldEntry & { readonly type: Exclude<OldEntry['type'], 'hardlink'> },
): Promise<Parameters<TreeBuilder['add']>[1]> {
  const { type, uid, gid, mode, size, target = '', offset: start = 0 } = old;
  const microseconds = Math.round(old.mtimeMs * 1000);
  const seconds = Math.floor(microseconds / 1e6);
  const attributes = {
    uid,
    gid,
    mode,
    mtime: [seconds, (microseconds - seconds * 1e6) * 1000] as const,
    xattrs: null,
  };
  if (type === 'symlink') return { ...attributes, type, target };
  if (type === 'directory') return { ...attributes, type };
  if (type === 'fifo') return { ...attributes, type };
  if (type !== 'file') {
    const [major = 0, minor = 0] = target.split(' ').map(Number);
    return { ...attributes, type, device: [major, minor] };
  }
  const file = join(directory, String(old.blob ?? 'pack'));
  const content = size > 0 ? createReadStream(file, { start, end: start + size - 1 }) : [];
  const chunks = await writeChunks((chunk) => blobs.put(chunk), content);
  if (chunks.reduce((sum, [length]) => sum + length, 0) !== size) throw new Error('a file is cut short');
  return { ...attributes, type, chunks };
}
