// Gives a stored working tree a branch of its own.
import { PortolanError } from '../../model/errors.js';
import { forkNameOf } from '../../model/forks.js';
import { lookUp, readListing, writeDirectory, type BlobReader, type BlobStore } from '../trees/blobs.js';
import { writeChunks } from '../trees/chunks.js';
import { isDirectory, type Bytes, type DirectoryEntry } from '../trees/entry.js';
import { toBuffer } from '../trees/paths.js';
import { withEntry } from '../trees/with-entry.js';
import { readGitFile, resolveRef } from './refs.js';

export const branchNameOf = (forkId: string): string => forkNameOf('portolan', forkId);

/** Returns its `.git`. Rejects unless that holds the whole repository, in a form that `refs.ts` reads. */
export async function checkGitRepository(
  blobs: BlobReader,
  tree: DirectoryEntry,
  title: string,
): Promise<DirectoryEntry> {
  const gitDir = await lookUp(blobs, tree, '.git');
  const refusal = (reason: string): PortolanError =>
    new PortolanError(
      'UNSUPPORTED',
      `${title} has the strategy git_worktree, but ${reason}. Register it with copy_on_write, and take another snapshot.`,
    );
  if (!gitDir) throw refusal('is not the top of a git repository');
  if (!isDirectory(gitDir) || (await lookUp(blobs, gitDir, 'commondir')))
    throw refusal('its repository lies elsewhere, as that of a linked worktree or a submodule does');
  if (await lookUp(blobs, gitDir, 'reftable')) throw refusal('its refs are in the reftable format');
  if ((await readGitFile(blobs, gitDir, 'objects/info/alternates'))?.trim())
    throw refusal('it borrows objects from another repository');
  for (const name of ['objects', 'refs'])
    if (!isDirectory(await lookUp(blobs, gitDir, name))) throw refusal(`its .git has no directory ${name}`);
  return gitDir;
}

/** `gitDir` with one more file, which belongs to the directory's owner. */
export async function withGitFile(
  blobs: BlobStore,
  gitDir: DirectoryEntry,
  path: Bytes,
  content: AsyncIterable<Buffer> | Bytes,
): Promise<DirectoryEntry> {
  const { uid, gid, mode } = gitDir;
  const chunks = await writeChunks(
    (bytes) => blobs.put(bytes),
    typeof content === 'string' ? [toBuffer(content)] : content,
  );
  const mtime = [Math.floor(Date.now() / 1000), 0] as const;
  return withEntry(blobs, gitDir, path, { type: 'file', uid, gid, mode: mode & 0o666, mtime, chunks });
}

/** Checks the branch out at the present commit, and leaves the index and the files as they are. */
export async function withOwnBranch(
  blobs: BlobStore,
  tree: DirectoryEntry,
  branch: string,
): Promise<DirectoryEntry> {
  const saved = await checkGitRepository(blobs, tree, 'The directory');
  // `worktrees` leads to the original's other working trees, and a lock is that of a git which ran in the original.
  const entries = [...(await readListing(blobs, saved))].filter(
    ([name]) => name !== 'worktrees' && !name.endsWith('.lock'),
  );
  let gitDir = await writeDirectory(blobs, saved, new Map(entries));

  const commit = await resolveRef(blobs, gitDir, 'HEAD');
  if (commit) gitDir = await withGitFile(blobs, gitDir, `refs/heads/${branch}`, `${commit}\n`);
  gitDir = await withGitFile(blobs, gitDir, 'HEAD', `ref: refs/heads/${branch}\n`);
  // With `core.worktree`, git would work on the original's files.
  const config = await readGitFile(blobs, gitDir, 'config');
  const ownConfig = config?.replaceAll(/^[ \t]*worktree[ \t]*=.*\n?/gim, '');
  if (ownConfig !== undefined && ownConfig !== config)
    gitDir = await withGitFile(blobs, gitDir, 'config', ownConfig);
  return withEntry(blobs, tree, '.git', gitDir);
}
