// What the forks of a snapshot consist of. Whatever can reject them is checked here, before anything is created.
import type { ContainerConfig } from '../../engines/snapshot-driver.js';
import { PortolanError } from '../../model/errors.js';
import type { Workers } from '../access/workers.js';
import { readMergedTree } from '../container-files.js';
import { rebuilderOf, snapshotDriverOf, type SnapshotContext } from '../context.js';
import { checkGitRepository } from '../git/branch.js';
import { isContainer, isStorage, type ContainerDomain, type Snapshot, type Warning } from '../records.js';
import type { Manifest } from '../repository/manifests.js';
import { readManifest } from '../repository/read-manifest.js';
import { writeDirectory, type BlobStore } from '../trees/blobs.js';
import type { DirectoryEntry } from '../trees/entry.js';
import { findOuterMount } from './nested-mounts.js';
import { hostForksDirOf } from './paths.js';
import { planMount, type PlannedMount, type SavedStorage } from './plan-mounts.js';

export interface ForkMember {
  readonly domain: ContainerDomain;
  readonly manifest: Manifest<ContainerConfig>;
  /** Its files, as it sees them. */
  readonly merged: DirectoryEntry;
  readonly mounts: readonly PlannedMount[];
}

export interface ForkPlan {
  readonly snapshot: Snapshot;
  readonly runtimeId: string;
  /** In the order in which they were created. */
  readonly members: readonly ForkMember[];
  readonly storages: readonly SavedStorage[];
  readonly warnings: readonly Warning[];
}

const refusal = (reason: string): PortolanError =>
  new PortolanError('UNSUPPORTED', `The snapshot cannot be forked: ${reason}.`);

/** The one engine that its forks run on. */
export function forkRuntimeOf(context: SnapshotContext, { domains }: Snapshot): string {
  const [first] = domains.filter(isContainer);
  if (!first) throw refusal('it has no container');
  if (domains.some((each) => 'runtimeId' in each && each.runtimeId !== first.runtimeId))
    throw refusal('it spans several engines');
  if (snapshotDriverOf(context, first.runtimeId).restorer.kind !== 'rebuild')
    throw refusal('only Docker and Podman can run copies');
  if (domains.some(({ kind }) => kind === 'directory') && hostForksDirOf(context) === null)
    throw refusal(
      "the engine cannot mount copies of its directories from the server's data directory. Put --data-dir below --host-root",
    );
  return first.runtimeId;
}

export async function planFork(workers: Workers, snapshot: Snapshot): Promise<ForkPlan> {
  const { context, blobs } = workers;
  const runtimeId = forkRuntimeOf(context, snapshot);
  const { forker } = rebuilderOf(context, runtimeId);
  const warnings: Warning[] = [];
  const warn = (message: string, resourceId: string | null = null): unknown =>
    warnings.push({ code: 'not_covered', message, resourceId });
  const treeOf = ({ tree }: Manifest, title: string): DirectoryEntry => {
    if (tree) return tree;
    throw new PortolanError('NOT_FOUND', `The snapshot has no files of ${title}.`);
  };

  const storages: SavedStorage[] = [];
  for (const domain of snapshot.domains.filter(isStorage)) {
    const manifest = await readManifest(context, snapshot.id, domain);
    const tree = treeOf(manifest, domain.title);
    if (domain.strategy === 'git_worktree') await checkGitRepository(blobs, tree, domain.title);
    storages.push({ domain, manifest, tree });
  }
  const kept = { storages, exclude: snapshot.exclude ?? [] };

  const saved = await Promise.all(
    snapshot.domains.filter(isContainer).map(async (domain) => ({
      domain,
      manifest: await readManifest<ContainerConfig>(context, snapshot.id, domain),
    })),
  );
  const configs = saved.map(({ manifest }) => manifest.config);
  const [members, empty] = [[] as ForkMember[], new Map<string, SavedStorage>()];
  for (const { domain, manifest } of saved) {
    const { title, boundaryId } = domain;
    const checked = forker.check(manifest.config, configs);
    if (checked.blockers.length > 0)
      throw new PortolanError('UNSUPPORTED', `${title} cannot be forked: ${checked.blockers.join('; ')}.`);
    for (const clause of checked.warnings) warn(`The copy of ${title} ${clause}.`, boundaryId);

    const merged = await readMergedTree(workers, manifest, treeOf(manifest, title));
    const [own, mounts] = [forker.listMounts(manifest.config, manifest.volumes), [] as PlannedMount[]];
    for (const mount of own) {
      const planned = await planMount(workers, { runtimeId, merged }, kept, mount);
      if (planned.excluded) {
        const storage = empty.get(planned.excluded) ?? (await planEmptyVolume(blobs, runtimeId, empty.size));
        empty.set(planned.excluded, storage);
        mounts.push({ ...mount, type: 'volume', source: storage.domain.title, subpath: undefined, storage });
      }
      // A kept directory below the source may have a mount of its own.
      mounts.push(
        ...planned.mounts.filter(
          ({ target }) => target === mount.target || !own.some((each) => each.target === target),
        ),
      );
      if (planned.warning)
        warn(`In the copy of ${title}, ${mount.source} at ${mount.target} ${planned.warning}.`, boundaryId);
    }
    members.push({ domain, manifest, mounts, merged });
  }

  if (!forker.hasSubpaths) checkNoNestedMount(members);

  for (const { kind, boundaryId, title } of snapshot.domains)
    if (kind === 'none' && context.changelog.graph.get(boundaryId)?.type === 'container-instance')
      warn(`${title} was not kept, so the fork has no copy of it.`, boundaryId);
  if (snapshot.hasMemory) warn("The fork's containers start afresh, without the snapshot's memory.");
  if (snapshot.exclude?.length)
    warn(`The fork lacks what the snapshot excludes: ${snapshot.exclude.join(', ')}.`);
  const createdAtOf = ({ manifest }: ForkMember): string => manifest.config.createdAt ?? '';
  return {
    snapshot,
    runtimeId,
    members: members.toSorted((a, b) => createdAtOf(a).localeCompare(createdAtOf(b))),
    storages: [...storages, ...empty.values()],
    warnings,
  };
}

/** It stands for an excluded directory. Nothing tells which user needs it, so any may write to it. */
async function planEmptyVolume(blobs: BlobStore, runtimeId: string, index: number): Promise<SavedStorage> {
  const attributes = { uid: 0, gid: 0, mode: 0o777, mtime: [Math.floor(Date.now() / 1000), 0] } as const;
  return {
    domain: {
      kind: 'volume',
      boundaryId: '',
      runtimeId,
      title: `excluded-${index}`,
      strategy: 'snapshot',
      mechanism: null,
      isCaptured: false,
    },
    manifest: { config: {} },
    tree: await writeDirectory(blobs, attributes, new Map()),
  };
}

function checkNoNestedMount(members: readonly ForkMember[]): void {
  const all = members.flatMap(({ mounts }) => mounts);
  for (const { domain, mounts } of members) {
    const nested = mounts.find((mount) => findOuterMount(mount, all));
    if (nested)
      throw refusal(
        `${nested.target} in ${domain.title} comes from inside a writable mount, where a fork could replace it with a link to any path of the host. Docker 26 and Podman 5.4 prevent that. Upgrade, or keep it outside that mount`,
      );
  }
}
