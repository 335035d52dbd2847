/**
 * What an engine offers for keeping a container and bringing it back.
 *
 * A *capture* is a container's own files at one moment, held by the engine under a name that the caller chooses.
 * A *blueprint* is all else that it takes to make that container again; it holds secrets. A *helper* is a container
 * that exists only to reach a volume or directory.
 *
 * Every call that changes something may be repeated after a crash: what is so already is no failure.
 */
export interface Keeper {
  /** For people, such as `docker commit`. */
  readonly mechanism: string;
  /** False where the owners that a container sees are not the host's, as in a rootless engine. */
  readonly sharesOwnersWithHost: boolean;

  /** True where making a container fills its empty volumes from its image. */
  readonly buildFillsVolumes: boolean;

  /** Null where there is no such container. It takes a name as well as an id. */
  blueprintOf(container: string): Promise<Blueprint | null>;
  /** Why this container could not be made again as it is, each as a clause. */
  obstaclesTo(blueprint: Blueprint): Promise<string[]>;
  /** Refuses where one more capture, and `reserve` more after it, would be more than the engine can stack. */
  checkRoom(blueprint: Blueprint, reserve: number): Promise<void>;
  /** The container must not be running, or be paused. Gives the bytes that the capture adds. */
  capture(blueprint: Blueprint, name: string): Promise<number>;
  hasCapture(name: string): Promise<boolean>;
  /** Deletes those that nothing depends on, and gives the others. */
  dropCaptures(names: readonly string[]): Promise<string[]>;
  /** Makes a stopped container. It rejects, and leaves that to be removed, where the engine dropped a setting. */
  build(blueprint: Blueprint, capture: string, name: string): Promise<string>;
  /** Has the engine do now what it does to a fresh volume when this container first starts: fill it, and set its owner. */
  primeVolumes(containerId: string): Promise<void>;
  /** A container's own files as a tar archive, without its mounts. */
  exportContainer(containerId: string): AsyncIterable<Buffer>;
  exportCapture(capture: string, helper: string): AsyncIterable<Buffer>;

  /** Leaves it in this state. A stop gives the container its own time to end. */
  bringTo(containerId: string, state: RunState): Promise<void>;
  rename(containerId: string, name: string): Promise<void>;
  /** Never removes a volume. */
  remove(container: string): Promise<void>;

  /** What `createVolume` takes, or null where there is no such volume. It can hold secrets. */
  volumeBlueprintOf(name: string): Promise<object | null>;
  createVolume(blueprint: object): Promise<void>;
  withHelper<T>(helper: HelperSpec, use: (tree: HelpedTree) => Promise<T>): Promise<T>;
  removeHelper(name: string): Promise<void>;
}

export type RunState = 'running' | 'paused' | 'stopped';

export interface Blueprint {
  readonly containerId: string;
  readonly name: string;
  readonly state: RunState;
  /** True where stopping it deletes it. */
  readonly isEphemeral: boolean;
  readonly mountTargets: readonly string[];
  readonly volumes: readonly string[];
  /** The engine's own. */
  readonly details: unknown;
}

export interface HelperSpec {
  readonly name: string;
  readonly image: string;
  readonly source: { readonly volume: string } | { readonly directory: string };
}

/** Archives have their entries below `./`. */
export interface HelpedTree {
  pack(): AsyncIterable<Buffer>;
  /** Empties the directory, and fills it from the archive. */
  replaceWith(archive: AsyncIterable<Buffer>): Promise<void>;
}

/** The label on all that Portolan makes. Its value is the name of the capture or helper. */
export const SNAPSHOT_LABEL = 'portolan.snapshot';
export const HELPER_LABEL = 'portolan.helper';
