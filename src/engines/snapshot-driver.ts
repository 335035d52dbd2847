import { containerGone } from './failures.js';
import type { TarEntry } from './tar.js';

/**
 * An engine's operations for taking a snapshot of a container and restoring it.
 *
 * An *engine snapshot* is a container's own files, or a volume's, at one moment, stored by the engine under a name that
 * the caller chooses. A *container config* is everything else needed to recreate that container; it holds secrets.
 * A *helper* is a temporary container or volume that gives access to some files.
 *
 * Every call that changes something is idempotent, so it may be repeated after a crash.
 */
export interface SnapshotDriver {
  /** For display, such as `docker commit`. */
  readonly mechanism: string;
  readonly restorer: Rebuilder | Rewinder;
  /** An engine with volumes has one of these two: it lets the caller copy them, or snapshots them itself. */
  readonly volumes?: VolumeAccess;
  readonly volumeSnapshots?: VolumeSnapshots;

  /** Null where there is no such container. */
  readContainerConfig(containerId: string): Promise<ContainerConfig | null>;
  /** Why this container could not be restored faithfully. Each reason is a clause for an error message. */
  findRestoreBlockers(config: ContainerConfig): Promise<string[]>;
  /** Rejects if one more engine snapshot, plus `reserve` more, would exceed the engine's layer limit. */
  checkLayerLimit?(config: ContainerConfig, reserve: number): Promise<void>;
  /** The container must be stopped or paused. Returns the bytes that the engine snapshot adds, or 0 if unknown. */
  capture(config: ContainerConfig, name: string): Promise<number>;
  hasSnapshot(config: ContainerConfig, name: string): Promise<boolean>;
  /** Deletes the engine snapshots that nothing depends on, and returns the names of the others. */
  deleteSnapshots(names: readonly string[]): Promise<string[]>;
  /** A container's own files, without its mounts. */
  exportContainer(config: ContainerConfig): AsyncIterable<TarEntry>;
  exportSnapshot(config: ContainerConfig, snapshotName: string, helper: string): AsyncIterable<TarEntry>;
  removeHelper?(name: string): Promise<void>;

  /** Starts, stops, pauses or unpauses the container as needed. A stop uses the container's own stop timeout. */
  setRunState(containerId: string, state: RunState): Promise<void>;
}

/** Restores by making a new container, which then takes the old one's name. Its driver also accepts names as ids. */
export interface Rebuilder {
  readonly kind: 'rebuild';
  /** True where making a container fills its empty volumes from its image. */
  readonly buildFillsVolumes: boolean;
  /** Makes a stopped container. If the engine dropped a setting, it rejects and the caller must remove the container. */
  build(config: ContainerConfig, snapshotName: string, name: string): Promise<string>;
  /** Makes the engine fill the container's new volumes and set their owners now, rather than at its first start. */
  initializeVolumes(containerId: string): Promise<void>;
  rename(containerId: string, name: string): Promise<void>;
  /** Never removes a volume. */
  remove(container: string): Promise<void>;
}

/** Restores a container in place, so only one that still exists. */
export interface Rewinder {
  readonly kind: 'rewind';
  /** Gives a stopped container the files of the engine snapshot and the settings of the container config. */
  rewind(config: ContainerConfig, snapshotName: string): Promise<void>;
}

export interface VolumeAccess {
  /** False where the owners that a container sees are not the host's, as in a rootless engine. */
  readonly sharesOwnersWithHost: boolean;
  /** What `createVolume` takes, or null where there is no such volume. It can hold secrets. */
  readVolumeConfig(name: string): Promise<object | null>;
  createVolume(config: object): Promise<void>;
  withHelper<T>(helper: HelperSpec, use: (tree: HelperDirectory) => Promise<T>): Promise<T>;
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

export type RunState = 'running' | 'paused' | 'stopped';

export interface ContainerConfig<Details = unknown> {
  readonly containerId: string;
  /** Distinguishes it from a later container, on engines that reuse ids. */
  readonly incarnation?: string;
  /** True if it is configured to be deleted when it stops. */
  readonly isEphemeral?: boolean;
  readonly name: string;
  readonly state: RunState;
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

export interface HelperSpec {
  readonly name: string;
  readonly image: string;
  readonly source: { readonly volume: string } | { readonly directory: string };
}

/** Archives have their entries below `./`. */
export interface HelperDirectory {
  pack(): AsyncIterable<Buffer>;
  /** Empties the directory, and fills it from the archive. */
  replaceWith(archive: AsyncIterable<Buffer>): Promise<void>;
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
