import type { Writable } from 'node:stream';
import { containerGone } from './failures.js';
import type { TarEntry } from './tar.js';

/**
 * An engine's operations for taking a snapshot of a container and restoring it.
 *
 * A *container config* is everything but its files that is needed to recreate a container; it holds secrets.
 * An *engine snapshot* is a container's own files, or a volume's, at one moment, stored by the engine under a name that
 * the caller chooses. A *helper* is a temporary container or volume that gives access to some files.
 *
 * Every call that changes something is idempotent, so it may be repeated after a crash.
 */
export interface SnapshotDriver {
  /** For display, such as `lxd snapshot`. */
  readonly mechanism: string;
  readonly restorer: Rebuilder | Rewinder;
  /** An engine with volumes has one of these two: it lets the caller copy them, or snapshots them itself. */
  readonly volumes?: VolumeAccess;
  readonly volumeSnapshots?: VolumeSnapshots;
  readonly memory?: MemoryCheckpoints;

  /** Null where there is no such container. */
  readContainerConfig(containerId: string): Promise<ContainerConfig | null>;
  /** Why this container cannot be restored in any way. Each reason is a clause for an error message. */
  findRestoreBlockers(config: ContainerConfig): Promise<string[]>;
  /** Deletes the engine snapshots that nothing depends on, and returns the names of the others. */
  deleteSnapshots(names: readonly string[]): Promise<string[]>;
  /** A container's own files, without its mounts. */
  exportContainer(config: ContainerConfig): AsyncIterable<TarEntry>;
  /** Rejects with NOT_FOUND if the engine snapshot has been removed. */
  exportSnapshot(config: ContainerConfig, snapshotName: string, helper: string): AsyncIterable<TarEntry>;
  removeHelper?(name: string): Promise<void>;

  /** Starts, stops, pauses or unpauses the container as needed. A stop uses the container's own stop timeout. */
  setRunState(containerId: string, state: RunState, knownState?: RunState): Promise<void>;
}

/** For an engine that stores the snapshots itself. It restores in place, so only a container that still exists. */
export interface Rewinder {
  readonly kind: 'rewind';
  /** The container must be stopped or paused. Returns the bytes that the engine snapshot adds, or 0 if unknown. */
  capture(config: ContainerConfig, name: string): Promise<number>;
  hasSnapshot(config: ContainerConfig, name: string): Promise<boolean>;
  /** Gives a stopped container the files of the engine snapshot and the settings of the container config. */
  rewind(config: ContainerConfig, snapshotName: string): Promise<void>;
}

/** For an engine whose containers' files the caller stores, and which can recreate a container. It accepts names as ids. */
export interface Rebuilder {
  readonly kind: 'rebuild';
  readonly images: ImageAccess;
  readonly forker: Forker;
  /** Null unless the container is known to be on the kernel's overlay file system. It never starts the container. */
  findLayer(
    config: ContainerConfig,
    listMounts: () => Promise<OverlayMount[]>,
  ): Promise<WritableLayer | null>;

  /** Adds what may be gone by the time of `build`: its networks' and pod's definitions, and other containers' names. */
  readFullConfig(config: ContainerConfig): Promise<ContainerConfig>;
  /** What `build` would not bring back, as far as that is known without trying. Each is a clause. */
  findRebuildLosses(config: ContainerConfig): string[];
  /** The other container that has its name, or else its Compose project, service and number. */
  findSuccessor(saved: ContainerConfig): Promise<ContainerConfig | null>;
  /** The ids of the containers in the pod of that name, but for its infra container. Null if there is no such pod. */
  listPodMembers(name: string): Promise<string[] | null>;
  /** The containers, in any state, that depend directly on one of these. */
  listDependents(containerIds: readonly string[]): Promise<Dependent[]>;
  /** False if a network that it needs has been removed, so that it would not start. */
  canStart(current: ContainerConfig): Promise<boolean>;
  /** Creates the networks and the pod that are missing. */
  createDependencies(saved: ContainerConfig): Promise<void>;
  /** Creates a container that has never run. `lostSettings` names those that the engine did not keep. */
  build(
    saved: ContainerConfig,
    options: BuildOptions,
  ): Promise<{ containerId: string; lostSettings: string[] }>;
  /** Makes the engine fill the container's new volumes and set their owners now, rather than at its first start. */
  initializeVolumes(containerId: string): Promise<void>;
  rename(containerId: string, name: string): Promise<void>;
  /** Kills it if need be, and lets a paused one run no further. It never removes a volume. */
  remove(container: string): Promise<void>;
}

export interface BuildOptions {
  readonly name: string;
  /** An id or a tag. */
  readonly image: string;
  /** The new id of each container that has been recreated in this restore, by the ids that it replaces. */
  readonly newIds: ReadonlyMap<string, string>;
}

export interface Dependent {
  readonly config: ContainerConfig;
  readonly providerId: string;
  /** True if it has to be restarted with its provider. Any dependent has to be recreated with it. */
  readonly sharesNamespaces: boolean;
}

export interface StorageMount {
  /** A volume that is only a name for a host directory counts as a bind mount. */
  readonly type: 'volume' | 'bind';
  /** A volume's name, or a host path. */
  readonly source: string;
  readonly target: string;
  readonly isReadOnly: boolean;
  /** The part of a volume that is mounted, where it is not the whole. */
  readonly subpath?: string;
}

export interface ForkMount extends StorageMount {
  /** False for the original's own storage, which the engine must not fill, relabel or give another owner. */
  readonly isCopy: boolean;
}

export interface ForkOptions {
  readonly forkId: string;
  /** The full configs of all containers that are forked together. */
  readonly members: readonly ContainerConfig[];
  /** They replace all its volumes and bind mounts. */
  readonly mounts: readonly ForkMount[];
  /** Where git is to accept a repository of another user. */
  readonly gitDirectories: readonly string[];
}

/** What it takes to run copies of containers beside the originals. */
export interface Forker {
  /** True if the engine can mount a part of a volume, and follows no link out of the volume to it. */
  readonly hasSubpaths: boolean;
  /** `volumes` has the volumes' definitions, by name. */
  listMounts(config: ContainerConfig, volumes?: Readonly<Record<string, object>>): StorageMount[];
  /** Why a copy could not be kept apart from the original, and what a copy has to do without. Each is a clause. */
  check(
    saved: ContainerConfig,
    members: readonly ContainerConfig[],
  ): { blockers: string[]; warnings: string[] };
  /** What `Rebuilder.build` takes to create the copy. It names no container, network or pod outside the fork. */
  configOf(saved: ContainerConfig, options: ForkOptions): ContainerConfig;
  /** With `directory`, it is only a name for that host directory. */
  createVolume(name: string, forkId: string, directory?: string): Promise<void>;
  /** Whether Compose would start `other` before `saved`, and wait until it runs or is healthy. */
  dependencyOn(saved: ContainerConfig, other: ContainerConfig): 'started' | 'healthy' | undefined;
  /** False if it has stopped, or is not healthy within a minute. */
  waitUntilHealthy(containerId: string): Promise<boolean>;
  /** Removes the fork's containers, pods, networks and volumes. `containerIds` adds those that have been renamed. */
  remove(forkId: string, containerIds: readonly string[]): Promise<void>;
}

export interface OverlayMount {
  readonly mountPoint: string;
  /** As the kernel shows them, such as `upperdir=/a/b` and `userxattr`, with its escapes decoded. */
  readonly options: readonly string[];
}

/** `length` ids, from `inside` in a user namespace and from `outside` in its parent. */
export type IdRange = readonly [inside: number, outside: number, length: number];

export interface IdMap {
  readonly uids: readonly IdRange[];
  readonly gids: readonly IdRange[];
}

/** A container's overlay upper directory. Paths are those of the engine's host. */
export interface WritableLayer {
  readonly path: string;
  /** The image's layers, the uppermost first. Empty if they are not known. */
  readonly lowerPaths: readonly string[];
  /** The prefix of the overlay's own extended attributes. */
  readonly xattrPrefix: 'trusted.overlay.' | 'user.overlay.';
  /** From the container's users to the engine's. Null where they are the same. */
  readonly idMap: IdMap | null;
}

export interface ImageInfo {
  readonly id: string;
  /** The digests of its uncompressed layers, the lowest first. */
  readonly layers: readonly string[];
  readonly createdAt: string | null;
}

export interface ImageAccess {
  /** By id or tag. Null if there is none. */
  inspect(ref: string): Promise<ImageInfo | null>;
  /** The archive of `docker save`. */
  save(imageId: string): AsyncIterable<Buffer>;
  /** Takes such an archive, and returns the image's id. */
  load(archive: AsyncIterable<Buffer>): Promise<string>;
  /** Makes an image of one layer from an archive of a root file system. */
  import(archive: AsyncIterable<Buffer>, tag: string): Promise<void>;
  tag(imageId: string, tag: string): Promise<void>;
  /** Does nothing if it is missing or in use. */
  remove(tag: string): Promise<void>;
}

export interface VolumeAccess {
  /** Whose user ids the engine itself has, and whether it gives its containers others by default. */
  readonly isRootless: boolean;
  readonly remapsUsers: boolean;
  /** What `createVolume` takes, or null where there is no such volume. It can hold secrets. */
  readVolumeConfig(name: string): Promise<object | null>;
  createVolume(config: object): Promise<void>;
  /** The caller removes it with `removeHelper`, also if this rejects. */
  startHelper(helper: HelperSpec): Promise<HelperProcess>;
}

/** Engine snapshots of volumes. `SnapshotDriver.deleteSnapshots` deletes them. */
export interface VolumeSnapshots {
  capture(volume: string, name: string): Promise<void>;
  hasSnapshot(volume: string, name: string): Promise<boolean>;
  /** Running users of the volume that are not containers of this runtime, such as virtual machines. */
  listOtherUsers(volume: string): Promise<string[]>;
  /** Nothing that runs may use the volume. */
  rewind(volume: string, snapshotName: string): Promise<void>;
  exportVolume(volume: string): AsyncIterable<TarEntry>;
  exportSnapshot(volume: string, snapshotName: string, helper: string): AsyncIterable<TarEntry>;
}

/** Some entries of a directory on the engine's host. */
export interface MemoryFiles {
  readonly path: string;
  readonly names: readonly string[];
}

/** Saves a container's processes as image files, and resumes them. Neither call can be repeated. */
export interface MemoryCheckpoints {
  /** Why its processes could not be saved and resumed, as a clause. */
  findBlocker(config: ContainerConfig): string | undefined;
  /** Where the images are written and read. */
  locate(containerId: string): Promise<MemoryFiles | null>;
  /** The container is stopped afterwards. If the engine refuses, it still runs. */
  checkpoint(containerId: string): Promise<void>;
  /** For a stopped container. */
  resume(containerId: string): Promise<void>;
}

export type RunState = 'running' | 'paused' | 'stopped';

export interface ContainerConfig<Details = unknown> {
  readonly containerId: string;
  /** Distinguishes it from a later container, on engines that reuse ids. */
  readonly incarnation?: string;
  /** True if it is configured to be deleted when it stops. */
  readonly isEphemeral?: boolean;
  readonly name: string;
  readonly state: RunState;
  /** These are given by an engine with a `Rebuilder`. */
  readonly createdAt?: string;
  readonly startedAt?: string;
  readonly image?: { readonly id: string; readonly tag: string | null };
  /** Why it must not be stopped, as a clause. */
  readonly whyNotStopped: string | null;
  readonly mountTargets: readonly string[];
  /** The volumes that the engine would recreate empty if they were missing. */
  readonly volumes: readonly string[];
  /** Engine-specific. */
  readonly details: Details;
}

export function isSameContainer(saved: ContainerConfig, current: ContainerConfig | null): boolean {
  return saved.containerId === current?.containerId && saved.incarnation === current.incarnation;
}

/** A container without a network that runs `node PROGRAM PATH...`, with a path for each source, as the engine's root. */
export interface HelperSpec {
  readonly name: string;
  readonly image: string;
  readonly fallbackImage?: FallbackImage;
  readonly sources: readonly HelperSource[];
  /** True to run it with the user ids that the engine gives to any container, and without access to the engine's host. */
  readonly hasDefaultUsers: boolean;
  /** The program's files for an OCI architecture, by relative path. The first is PROGRAM. */
  readonly readProgram: (architecture: string) => Promise<ReadonlyMap<string, Buffer>>;
}

/** What to import if the helper's image is missing and cannot be pulled. */
export interface FallbackImage {
  readonly tag: string;
  readonly architecture: string;
  /** Of a root file system. */
  readonly readArchive: () => AsyncIterable<Buffer>;
}

/** Where a helper's program looks for shared libraries first. */
export const HELPER_LIBRARY_PATH = '/usr/local/lib';

export type HelperSource = { readonly volume: string } | { readonly directory: string };

export interface HelperProcess {
  readonly input: Writable;
  /** Its standard output. When that ends, this throws an error with the end of its standard error. */
  readonly output: AsyncIterable<Buffer>;
}

/** Labels on everything that Portolan creates. The value is the name of the engine snapshot or helper. */
export const SNAPSHOT_LABEL = 'portolan.snapshot';
export const HELPER_LABEL = 'portolan.helper';

/** For calls whose duration depends on data size. If the engine hangs, a failed ping ends them. */
export const LONG_TIMEOUT_MS = 6 * 60 * 60_000;

export type Transition = 'unpause' | 'start' | 'pause' | 'stop';

/** The transitions from one state to another. `from` is undefined for a container that is gone. */
export function transitionsOf(containerId: string, from: RunState | undefined, to: RunState): Transition[] {
  if (from === undefined && to !== 'stopped') throw containerGone(containerId);
  if (from === undefined || from === to) return [];
  const leaving = { paused: ['unpause'], stopped: ['start'], running: [] } as const;
  const entering = { paused: ['pause'], stopped: ['stop'], running: [] } as const;
  return [...leaving[from], ...entering[to]];
}
