import { containerGone } from './failures.js';
import type { TarEntry } from './tar.js';

/**
 * What an engine offers for keeping a container and bringing it back.
 *
 * A *capture* is a container's own files, or a volume's, at one moment, held by the engine under a name that the
 * caller chooses. A *blueprint* is all else that it takes to have that container again; it holds secrets. A *helper* is
 * a container or volume that exists only to reach some files.
 *
 * Every call that changes something may be repeated after a crash: what is so already is no failure.
 */
export interface SnapshotDriver {
  /** For people, such as `docker commit`. */
  readonly mechanism: string;
  readonly restorer: Rebuilder | Rewinder;
  /** An engine with volumes has one of these two: it lets the caller copy them, or captures them itself. */
  readonly volumes?: VolumeAccess;
  readonly volumeSnapshots?: VolumeSnapshots;

  /** Null where there is no such container. */
  readContainerConfig(containerId: string): Promise<ContainerConfig | null>;
  /** Why this container could not be brought back as it is, each as a clause. */
  findRestoreBlockers(blueprint: ContainerConfig): Promise<string[]>;
  /** Refuses where one more capture, and `reserve` more after it, would be more than the engine can stack. */
  checkLayerLimit?(blueprint: ContainerConfig, reserve: number): Promise<void>;
  /** The container must not be running, or be paused. Gives the bytes that the capture adds, or 0 where that is unknown. */
  capture(blueprint: ContainerConfig, name: string): Promise<number>;
  hasSnapshot(blueprint: ContainerConfig, name: string): Promise<boolean>;
  /** Deletes those that nothing depends on, and gives the others. */
  deleteSnapshots(names: readonly string[]): Promise<string[]>;
  /** A container's own files, without its mounts. */
  exportContainer(blueprint: ContainerConfig): AsyncIterable<TarEntry>;
  exportSnapshot(blueprint: ContainerConfig, capture: string, helper: string): AsyncIterable<TarEntry>;
  removeHelper?(name: string): Promise<void>;

  /** Leaves it in this state. A stop gives the container its own time to end. */
  setRunState(containerId: string, state: RunState): Promise<void>;
}

/** Restores by making a new container, which then takes the old one's name. Its keeper finds a container by name too. */
export interface Rebuilder {
  readonly kind: 'rebuild';
  /** True where making a container fills its empty volumes from its image. */
  readonly buildFillsVolumes: boolean;
  /** Makes a stopped container. It rejects, and leaves that to be removed, where the engine dropped a setting. */
  build(blueprint: ContainerConfig, capture: string, name: string): Promise<string>;
  /** Has the engine do now what it does to a fresh volume when this container first starts: fill it, and set its owner. */
  initializeVolumes(containerId: string): Promise<void>;
  rename(containerId: string, name: string): Promise<void>;
  /** Never removes a volume. */
  remove(container: string): Promise<void>;
}

/** Restores a container in place, so only one that still exists. */
export interface Rewinder {
  readonly kind: 'rewind';
  /** Gives a stopped container the files of the capture and the settings of the blueprint. */
  rewind(blueprint: ContainerConfig, capture: string): Promise<void>;
}

export interface VolumeAccess {
  /** False where the owners that a container sees are not the host's, as in a rootless engine. */
  readonly sharesOwnersWithHost: boolean;
  /** What `createVolume` takes, or null where there is no such volume. It can hold secrets. */
  readVolumeConfig(name: string): Promise<object | null>;
  createVolume(blueprint: object): Promise<void>;
  withHelper<T>(helper: HelperSpec, use: (tree: HelperDirectory) => Promise<T>): Promise<T>;
}

/** They are dropped through the keeper. */
export interface VolumeSnapshots {
  capture(volume: string, name: string): Promise<void>;
  hasSnapshot(volume: string, name: string): Promise<boolean>;
  /** What runs with it but is no container of this runtime, such as a virtual machine. */
  listOtherUsers(volume: string): Promise<string[]>;
  /** Nothing that runs may use the volume. */
  rewind(volume: string, capture: string): Promise<void>;
  exportVolume(volume: string): AsyncIterable<TarEntry>;
  exportSnapshot(volume: string, capture: string, helper: string): AsyncIterable<TarEntry>;
}

export type RunState = 'running' | 'paused' | 'stopped';

export interface ContainerConfig<Details = unknown> {
  readonly containerId: string;
  /** Tells it from a later container, where an engine lets that have the same id. */
  readonly incarnation?: string;
  /** True where its own settings have it deleted when it stops. */
  readonly isEphemeral?: boolean;
  readonly name: string;
  readonly state: RunState;
  /** Why it must not be stopped, as a clause. */
  readonly whyNotStopped: string | null;
  readonly mountTargets: readonly string[];
  /** Those for which the engine would make an empty one, if they were gone. */
  readonly volumes: readonly string[];
  /** The engine's own. */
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

/** The label on all that Portolan makes. Its value is the name of the capture or helper. */
export const SNAPSHOT_LABEL = 'portolan.snapshot';
export const HELPER_LABEL = 'portolan.helper';

/** For calls that take as long as their data does. An engine that hangs is noticed by its pings, which ends them. */
export const LONG_TIMEOUT_MS = 6 * 60 * 60_000;

export type Transition = 'unpause' | 'start' | 'pause' | 'stop';

/** The steps from one state to another. `from` is undefined for a container that is gone. */
export function transitionsOf(containerId: string, from: RunState | undefined, to: RunState): Transition[] {
  if (from === undefined && to !== 'stopped') throw containerGone(containerId);
  if (from === undefined || from === to) return [];
  const leaving = { paused: ['unpause'], stopped: ['start'], running: [] } as const;
  const entering = { paused: ['pause'], stopped: ['stop'], running: [] } as const;
  return [...leaving[from], ...entering[to]];
}
