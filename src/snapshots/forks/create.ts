// Creates forks. The operation's record names them before anything of them exists, so that a crash leaves nothing for good.
import { mkdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { hostSpace } from '../../derive/mount-mappings.js';
import type { ContainerConfig, ForkMount, RunState } from '../../engines/snapshot-driver.js';
import { addHostPath } from '../../files/host-paths.js';
import { PortolanError } from '../../model/errors.js';
import { forkNameOf } from '../../model/forks.js';
import { LiveTree } from '../access/live-tree.js';
import { storageSourceOf } from '../access/sources.js';
import { withWorkers, type Workers } from '../access/workers.js';
import { volumeOf } from '../affected-resources.js';
import { Capture, newSnapshot } from '../capture/capture.js';
import { findCopyMechanism } from '../capture/plan.js';
import { resourceOf } from '../container-configs.js';
import { rebuilderOf, snapshotDriverOf, type SnapshotContext } from '../context.js';
import { branchNameOf, withOwnBranch } from '../git/branch.js';
import type { Task } from '../operations/task.js';
import type { AnyRecord, ContainerDomain, Sandbox, Snapshot, StorageDomain } from '../records.js';
import { Recreator } from '../restore/recreate.js';
import { settleAll } from '../settle.js';
import { findOuterMount } from './nested-mounts.js';
import { hostForksDirOf } from './paths.js';
import type { PlannedMount, SavedStorage } from './plan-mounts.js';
import { planFork, type ForkMember, type ForkPlan } from './plan.js';
import { removeFork } from './remove.js';

/** Makes all of them or none. Returns the records that the caller stores with its success. */
export async function createForks(
  context: SnapshotContext,
  task: Task,
  snapshot: Snapshot,
  label: string | null,
): Promise<AnyRecord[]> {
  const { ids = [], runtimeId = '' } = task.operation.forks ?? {};
  try {
    return await withWorkers(context, async (workers) => {
      task.step('Checking');
      const plan = await planFork(workers, snapshot);
      for (const { code, message, resourceId } of plan.warnings) task.warn(code, message, resourceId);
      const [recreator, records] = [new Recreator(workers, task), [] as AnyRecord[]];
      for (const id of ids)
        records.push(...(await new NewFork(workers, task, plan, id).create(recreator, label)));
      return records;
    });
  } catch (error) {
    task.step('Removing what was created');
    // Garbage collection tries again.
    for (const id of ids) await removeFork(context, id, runtimeId, []).catch(() => {});
    throw error;
  }
}

/** A copy of a volume or directory. Its domain has the original's boundary id until the graph has the copy. */
interface Copy extends SavedStorage {
  readonly original: SavedStorage;
}

interface CreatedContainer {
  readonly member: ForkMember;
  readonly containerId: string;
}

class NewFork {
  readonly #context: SnapshotContext;
  readonly #copies: Copy[] = [];
  readonly #containers: CreatedContainer[] = [];
  readonly #directoryVolumes = new Map<string, string>();

  constructor(
    readonly workers: Workers,
    readonly task: Task,
    readonly plan: ForkPlan,
    readonly id: string,
  ) {
    this.#context = workers.context;
  }

  async create(recreator: Recreator, label: string | null): Promise<[Snapshot, Sandbox]> {
    const { id, plan } = this;
    await mkdir(join(this.#context.forksDir, id), { recursive: true, mode: 0o700 });
    for (const [index, storage] of plan.storages.entries())
      this.#copies.push(await this.#createStorage(storage, index));
    await this.#writeCopies('directory');
    // Whatever an engine does to a volume when a container first uses it is then overwritten.
    await this.#createContainers(recreator);
    await this.#writeCopies('volume');
    const base = await this.#saveBase(label);
    await this.#start();

    const directories = base.domains.flatMap(({ kind, title, boundaryId }) => {
      const copy = kind === 'directory' && this.#copies.find(({ domain }) => domain.title === title);
      return copy ? [{ originalId: copy.original.domain.boundaryId, copyId: boundaryId }] : [];
    });
    const sandbox: Sandbox = {
      kind: 'sandbox',
      id,
      label,
      createdAt: base.createdAt,
      state: 'open',
      baseId: base.id,
      forkOf: plan.snapshot.id,
      parentId: plan.snapshot.sandboxId ?? undefined,
      fork: { runtimeId: plan.runtimeId, directories },
    };
    return [base, sandbox];
  }

  async #createStorage(original: SavedStorage, index: number): Promise<Copy> {
    const [context, { id }, { domain }] = [this.#context, this, original];
    if (domain.kind === 'volume') {
      const title = forkNameOf(domain.title, id);
      await rebuilderOf(context, domain.runtimeId).forker.createVolume(title, id);
      return { ...original, original, domain: { ...domain, title } };
    }
    const name = posix
      .basename(domain.title)
      .replace(/^\d+-/, '')
      .replaceAll(/[^\w.-]/g, '_')
      .slice(0, 100);
    const path = posix.join(hostForksDirOf(context) ?? '', id, `${index}-${name}`);
    await mkdir(context.host.toLocalPath(path));
    const tree =
      domain.strategy === 'git_worktree'
        ? await withOwnBranch(this.workers.blobs, original.tree, branchNameOf(id))
        : original.tree;
    const place = { space: hostSpace(context.host.name), path };
    return { ...original, original, tree, domain: { ...domain, title: path, place } };
  }

  async #writeCopies(kind: StorageDomain['kind']): Promise<void> {
    const copies = this.#copies.filter(({ domain }) => domain.kind === kind);
    if (copies.length === 0) return;
    const { context } = this.workers;
    if (kind === 'volume')
      await context.watchers.connectionTo(this.plan.runtimeId).sync.readCollection('volumes');
    const meter = this.task.startMeteredStep(
      `Copying ${copies.map(({ original }) => original.domain.title).join(', ')}`,
      copies.reduce((sum, { tree }) => sum + tree.size, 0),
    );
    const opened = await Promise.all(
      copies.map(async ({ domain, manifest, tree }) => ({
        live: await LiveTree.open(this.workers, storageSourceOf(domain, [], manifest.owners)),
        to: tree,
      })),
    );
    await settleAll(
      opened.map(async ({ live, to }) =>
        live.write({ from: await live.scan(), to, onUnknown: 'save', isNew: true }, { meter }),
      ),
    );
  }

  async #createContainers(recreator: Recreator): Promise<void> {
    const { runtimeId, members } = this.plan;
    for (const member of members) {
      const { manifest, merged } = member;
      const config = await this.#createConfig(member);
      this.task.step(`Creating ${config.name}`);
      const containerId = await recreator.create(
        { runtimeId, manifest: { ...manifest, config }, merged, isCopy: true },
        config.name,
        [],
      );
      this.#containers.push({ member, containerId });
    }
  }

  async #createConfig({ manifest, mounts }: ForkMember): Promise<ContainerConfig> {
    const { runtimeId, members } = this.plan;
    const forkMounts: ForkMount[] = [];
    for (const mount of mounts) forkMounts.push(await this.#createMount(mount));
    const binds = mounts.filter(({ type, storage }) => type === 'bind' && storage);
    return rebuilderOf(this.#context, runtimeId).forker.configOf(manifest.config, {
      forkId: this.id,
      members: members.map((each) => each.manifest.config),
      mounts: forkMounts,
      gitDirectories: binds
        .filter(({ source, storage }) => source === '' && storage?.domain.strategy === 'git_worktree')
        .map(({ target }) => target),
    });
  }

  async #createMount(planned: PlannedMount): Promise<ForkMount> {
    const { storage, ...mount } = planned;
    const title = this.#copies.find(({ original }) => original === storage)?.domain.title;
    if (!title) return { ...mount, isCopy: false };
    if (mount.type === 'volume') return { ...mount, isCopy: true, source: title };
    const nested = findOuterMount(
      planned,
      this.plan.members.flatMap(({ mounts }) => mounts),
    );
    if (!nested) return { ...mount, isCopy: true, source: posix.join(title, mount.source) };
    const source = await this.#createVolumeAt(posix.join(title, nested.outer.source));
    return { ...mount, isCopy: true, type: 'volume', source, subpath: nested.subpath };
  }

  /** One for each directory. Its name does not end as those of the copies do, so it is none of theirs. */
  async #createVolumeAt(directory: string): Promise<string> {
    const [context, { id }, { runtimeId }] = [this.#context, this, this.plan];
    const existing = this.#directoryVolumes.get(directory);
    if (existing) return existing;
    const name = `${forkNameOf('directory', id)}-${this.#directoryVolumes.size}`;
    await rebuilderOf(context, runtimeId).forker.createVolume(name, id, directory);
    await context.watchers.connectionTo(runtimeId).sync.readCollection('volumes');
    this.#directoryVolumes.set(directory, name);
    return name;
  }

  /** The trees that were just written need no scan. */
  async #saveBase(label: string | null): Promise<Snapshot> {
    const [context, { runtimeId, snapshot }] = [this.#context, this.plan];
    const driver = snapshotDriverOf(context, runtimeId);
    const { sync } = context.watchers.connectionTo(runtimeId);
    await sync.readCollection('networks');
    const [configs, containers] = [new Map<string, ContainerConfig>(), [] as ContainerDomain[]];
    for (const { member, containerId } of this.#containers) {
      const [config] = await Promise.all([
        driver.readContainerConfig(containerId),
        sync.readContainer(containerId),
      ]);
      const resource = resourceOf(context, runtimeId, { containerId });
      if (!config || !resource) throw removedMeanwhile(member.domain.title);
      configs.set(resource.id, { ...config, state: this.#stateOf(member) });
      containers.push({
        ...member.domain,
        boundaryId: resource.id,
        title: config.name,
        mechanism: driver.mechanism,
      });
    }
    const warnings = this.plan.warnings.map((warning) => ({ ...warning, resourceId: null }));
    const base = newSnapshot(
      { domains: containers, warnings },
      { label, sandboxId: this.id, exclude: snapshot.exclude },
    );
    await context.records.put(base);
    const capture = new Capture(this.workers, this.task, base);
    await capture.copyAll(configs);

    const storage: StorageDomain[] = [];
    for (const { domain, manifest, tree } of this.#copies) {
      const boundaryId =
        domain.kind === 'volume'
          ? volumeOf(context, domain)?.id
          : await addHostPath(
              context,
              'fs-directory',
              { path: domain.title },
              {
                sandboxStrategy: domain.strategy,
                description: `A copy in the fork ${this.id}.`,
              },
            );
      const config = domain.kind === 'volume' ? await driver.volumes?.readVolumeConfig(domain.title) : {};
      if (!boundaryId || !config) throw removedMeanwhile(domain.title);
      capture.manifests.set(boundaryId, { config, tree, owners: manifest.owners });
      storage.push({
        ...domain,
        boundaryId,
        mechanism: domain.mechanism ?? (await findCopyMechanism(context, domain)),
      });
    }
    const saved = await capture.save();
    return { ...saved, domains: [...saved.domains, ...storage] };
  }

  /** A container that had ended, such as a migration, does not run again, unless nothing else would run. */
  #stateOf(member: ForkMember): RunState {
    const hadEnded = ({ manifest }: ForkMember): boolean => manifest.config.state === 'stopped';
    return hadEnded(member) && !this.plan.members.every(hadEnded) ? 'stopped' : 'running';
  }

  async #start(): Promise<void> {
    const [context, { runtimeId }] = [this.#context, this.plan];
    const [{ forker }, visited] = [rebuilderOf(context, runtimeId), new Set<string>()];
    const toStart = this.#containers.filter(({ member }) => this.#stateOf(member) === 'running');
    const nameOf = ({ manifest }: ForkMember): string => forkNameOf(manifest.config.name, this.id);
    const start = async ({ member, containerId }: CreatedContainer): Promise<void> => {
      if (visited.has(containerId)) return;
      visited.add(containerId);
      for (const other of toStart) {
        const dependency = forker.dependencyOn(member.manifest.config, other.member.manifest.config);
        if (dependency) await start(other);
        if (dependency === 'healthy' && !(await forker.waitUntilHealthy(other.containerId)))
          this.task.warn(
            'not_restored',
            `${nameOf(member)} was started although ${nameOf(other.member)} is not healthy.`,
          );
      }
      this.task.step(`Starting ${nameOf(member)}`);
      await snapshotDriverOf(context, runtimeId).setRunState(containerId, 'running', 'stopped');
    };
    for (const container of toStart) await start(container);
    const { sync } = context.watchers.connectionTo(runtimeId);
    await Promise.all(this.#containers.map(({ containerId }) => sync.readContainer(containerId)));
  }
}

function removedMeanwhile(title: string): PortolanError {
  return new PortolanError(
    'CONFLICT',
    `The copy of ${title} was removed while the fork was created. Try again.`,
  );
}
