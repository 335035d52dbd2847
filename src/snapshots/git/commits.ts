// Brings a fork's commits into the original's stored tree. The fork's repository is untrusted: only its object files are
// read, and what the original gets is a new pack that git has checked.
import { createReadStream } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { PortolanError } from '../../model/errors.js';
import type { Workers } from '../access/workers.js';
import { lookUp, type BlobStore } from '../trees/blobs.js';
import { streamChunks } from '../trees/chunks.js';
import { listChanges } from '../trees/compare.js';
import type { DirectoryEntry, Entry } from '../trees/entry.js';
import { withEntry } from '../trees/with-entry.js';
import { checkGitRepository, withGitFile } from './branch.js';
import { listBranches, readGitFile, resolveRef } from './refs.js';
import { ScratchRepository } from './scratch-repository.js';

const OBJECT_FILE = /^([\da-f]{2}\/([\da-f]{38}|[\da-f]{62})|pack\/[\w-]{1,100}\.(pack|idx))$/;
const FORK_BRANCH = /^portolan-fork-[\da-z]{8}(-\d{1,9}){0,9}$/;
const MAX_APPLIED_BRANCHES = 100;
/** A pack's header ends with the number of its objects. */
const PACK_COUNT_OFFSET = 8;

export interface CommitTransfer {
  /** The original when it was forked, and the fork now. */
  readonly base: DirectoryEntry;
  readonly fork: DirectoryEntry;
  /** The fork's own branch. */
  readonly branch: string;
  /** The original's path on the host. */
  readonly path: string;
}

/** `present` with a new branch for the fork's branch, for its HEAD if that is elsewhere, and for each that its own forks have applied to it. No ref is moved. */
export async function withForkCommits(
  workers: Workers,
  present: DirectoryEntry,
  { base, fork, branch, path }: CommitTransfer,
): Promise<{ tree: DirectoryEntry; branches: string[] }> {
  const { blobs } = workers;
  const [baseDir, forkDir] = [await lookUp(blobs, base, '.git'), await lookUp(blobs, fork, '.git')];
  const start = baseDir && (await resolveRef(blobs, baseDir, 'HEAD'));
  if (!forkDir) return { tree: present, branches: [] };
  // By commit, the name of its branch.
  const tips = new Map<string, string>();
  for (const ref of [`refs/heads/${branch}`, 'HEAD']) {
    const tip = await resolveRef(blobs, forkDir, ref);
    if (tip && tip !== start) tips.set(tip, branch);
  }
  for (const name of await listAppliedBranches(blobs, baseDir, forkDir)) {
    const tip = await resolveRef(blobs, forkDir, `refs/heads/${name}`);
    if (tip && tip !== start && !tips.has(tip)) tips.set(tip, name);
  }
  if (tips.size === 0) return { tree: present, branches: [] };

  let gitDir = await checkGitRepository(blobs, present, path);
  const branches: string[] = [];
  for (const [tip, wanted] of tips) {
    const name = await findBranchName(blobs, gitDir, wanted, tip);
    if (!name) continue;
    gitDir = await withGitFile(blobs, gitDir, `refs/heads/${name}`, `${tip}\n`);
    branches.push(name);
  }
  if (branches.length === 0) return { tree: present, branches };
  gitDir = await withPack(workers, gitDir, forkDir, [...tips.keys()], path);
  return { tree: await withEntry(blobs, present, '.git', gitDir), branches };
}

async function listAppliedBranches(
  blobs: BlobStore,
  baseDir: Entry | undefined,
  forkDir: Entry,
): Promise<string[]> {
  const inherited = new Set(baseDir ? await listBranches(blobs, baseDir) : []);
  const names = (await listBranches(blobs, forkDir)).filter(
    (name) => FORK_BRANCH.test(name) && !inherited.has(name),
  );
  if (names.length <= MAX_APPLIED_BRANCHES) return names;
  throw new PortolanError(
    'LIMIT_EXCEEDED',
    `The fork has more than ${MAX_APPLIED_BRANCHES} new branches named portolan-fork-*. Delete some there.`,
  );
}

/** The first of NAME, NAME-2 and so on that is free. Undefined if an earlier one is at the commit already. */
async function findBranchName(
  blobs: BlobStore,
  gitDir: Entry,
  branch: string,
  tip: string,
): Promise<string | undefined> {
  const head = (await readGitFile(blobs, gitDir, 'HEAD'))?.trim();
  for (let count = 1; ; count++) {
    const name = count === 1 ? branch : `${branch}-${count}`;
    const ref = `refs/heads/${name}`;
    const commit = await resolveRef(blobs, gitDir, ref);
    if (commit === tip) return undefined;
    if (!commit && head !== `ref: ${ref}` && !(await lookUp(blobs, gitDir, ref))) return name;
  }
}

async function withPack(
  { context, blobs }: Workers,
  gitDir: DirectoryEntry,
  forkDir: Entry,
  tips: readonly string[],
  path: string,
): Promise<DirectoryEntry> {
  const directory = await mkdtemp(join(await context.repository.files.createDirectory('tmp'), 'git-'));
  try {
    const options = {
      alternate: context.host.toLocalPath(`${path}/.git/objects`),
      isSha256: tips[0]?.length === 64,
      shallow: await readGitFile(blobs, gitDir, 'shallow'),
    };
    const [untrusted, checked] = [
      await ScratchRepository.create(join(directory, 'untrusted'), options),
      await ScratchRepository.create(join(directory, 'checked'), options),
    ];
    await writeNewObjects(blobs, gitDir, forkDir, join(untrusted.directory, 'objects'));
    const known = await resolveRef(blobs, gitDir, 'HEAD');
    const revisions = [...tips, ...(known ? [`^${known}`] : []), ''].join('\n');
    const prefix = join(directory, 'new');
    const pack = `${prefix}-${await untrusted.run(['pack-objects', '--quiet', '--revs', '--local', prefix], revisions)}.pack`;

    // This hashes each object again, and refuses a tree with a `.git` in it.
    const id = (await checked.run(['index-pack', '--strict', '--stdin'], createReadStream(pack))).split(
      '\t',
    )[1];
    await checked.run(['rev-list', '--objects', '--quiet', '--stdin'], revisions);
    for (const tip of tips) await checked.run(['merge-base', '--is-ancestor', tip, tip]);

    const header = await buffer(createReadStream(pack, { end: PACK_COUNT_OFFSET + 3 }));
    let result = gitDir;
    for (const extension of header.readUInt32BE(PACK_COUNT_OFFSET) > 0 ? ['pack', 'idx'] : []) {
      const file = `objects/pack/pack-${id}.${extension}`;
      if (!(await lookUp(blobs, result, file)))
        result = await withGitFile(blobs, result, file, createReadStream(join(checked.directory, file)));
    }
    return result;
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}

/** The fork's object files that the original lacks. Links, alternates and all else stay behind. */
async function writeNewObjects(
  blobs: BlobStore,
  gitDir: Entry,
  forkDir: Entry,
  target: string,
): Promise<void> {
  const [ours, theirs] = [await lookUp(blobs, gitDir, 'objects'), await lookUp(blobs, forkDir, 'objects')];
  for (const { kind, path, after } of await listChanges(blobs, ours, theirs)) {
    if (kind !== 'added' || after?.type !== 'file' || !OBJECT_FILE.test(path)) continue;
    await mkdir(dirname(join(target, path)), { recursive: true });
    await writeFile(join(target, path), streamChunks(blobs, after.chunks));
  }
}
