import type {
  AttachmentFacts,
  ContainerFacts,
  ExecEnvFacts,
  ImageFacts,
  Labels,
  MountFacts,
  NetworkFacts,
  PortFacts,
  VolumeFacts,
} from '../model/facts.js';
import type { ContainerAction, ContainerState, EngineType, Health } from '../model/vocabulary.js';
import type { Command, CommandResult } from './commands.js';
import type { ContainerControl } from './control.js';
import type { DiskMeasurer } from './disk.js';
import type { FileReader } from './files.js';
import type { SnapshotDriver } from './snapshot-driver.js';
import type { LocalHost } from './local-host.js';

/**
 * One connection to a container engine, from its handshake until its signal is aborted.
 *
 * A *reading* is how one thing looked at some moment during the call. It is normalised, so equal states give
 * equal readings. It holds no secret but in its labels, which `sync` withholds. An *event* only triggers a re-read: engines drop events, repeat
 * them, and send them before their effect is visible.
 *
 * Every call ends within the connection's time limit. It rejects with UNSUPPORTED where this endpoint will never
 * answer it, and with ENGINE_UNREACHABLE for any other failure. "Not found" is a result, never a failure.
 */
export interface Engine {
  readonly identity: EngineIdentity;
  /** True if the engine is known to use the same file system as the server's host. */
  readonly sharesHostFiles: boolean;
  /** What its readings lack, since the endpoint refuses a call that they can do without. */
  readonly notice?: string;
  readonly control: ContainerControl;
  /** Left out by an engine that takes no snapshots. */
  readonly snapshotDriver?: SnapshotDriver;
  /** Left out by an engine that measures nothing. */
  readonly disk?: DiskMeasurer;
  /** Resolves once events flow. `onEnd` is called, once, when they stop. */
  watch(onEvent: (event: EngineEvent) => void, onEnd: (reason: Error) => void): Promise<void>;
  ping(): Promise<void>;
  listContainerIds(): Promise<string[]>;
  /** By id. Left out by an engine whose list does not show changes: a resync inspects all its containers. */
  listContainerSummaries?(): Promise<Map<string, ContainerSummary>>;
  /** Null where there is no such container. */
  inspectContainer(containerId: string): Promise<ContainerReading | null>;
  listImages(): Promise<ImageReading[]>;
  listVolumes(): Promise<VolumeFacts[]>;
  listNetworks(): Promise<NetworkReading[]>;
  /** With the values that a reading withholds. */
  revealEnvironment(containerId: string): Promise<ReadonlyMap<string, string> | null>;
  /** The files that a container sees, in any state. Do not cache the reader. Left out by an engine that cannot read them. */
  openFiles?(containerId: string): FileReader;
  /** Which layer a file comes from, given a real path outside all mounts. Only for engines whose files are slow to read. */
  readFileOrigin?(containerId: string, path: string, sizeBytes: number): Promise<FileOrigin>;
  /** Runs a command in a running container, with no shell. Left out by an engine that cannot. */
  run?(containerId: string, command: Command): Promise<CommandResult>;
}

/** Another engine that is watched, or is about to be. */
export interface OtherEngine {
  readonly engineType: EngineType;
  /** A socket's real path, or else the endpoint. */
  readonly resolvedEndpoint: string;
}

export type FileOrigin = 'image' | 'container' | 'unknown';

export interface ConnectOptions {
  readonly host: LocalHost;
  /** For an engine that also holds other engines' containers. If it calls this, it is relisted when the result changes. */
  readonly otherEngines?: () => readonly OtherEngine[];
  /** The facts that the graph has for an id, for an engine that can give one id to two containers. */
  readonly lastSeen?: (containerId: string) => ContainerFacts | undefined;
  /** How long any one call may take. */
  readonly timeoutMs: number;
  /** Closes the connection and fails the calls in flight, also during the handshake. */
  readonly signal: AbortSignal;
}

export interface EngineIdentity {
  readonly engineType: EngineType;
  /** Equal for two endpoints of one engine, and across its restarts. It differs between machines. */
  readonly fingerprint: string;
  readonly version: string;
  readonly apiVersion: string;
}

export interface AttachmentReading extends Omit<AttachmentFacts, 'networkId'> {
  /** The `key` of its network if the engine reports it. Otherwise the network is matched by name. */
  readonly networkKey: string | null;
}

export interface ContainerReading {
  readonly facts: Omit<ContainerFacts, 'networkAttachments'> & { readonly containerId: string };
  readonly attachments: readonly AttachmentReading[];
  readonly mounts: readonly MountFacts[];
  readonly ports: readonly PortFacts[];
  readonly execEnv: ExecEnvFacts;
}

/** What a list shows of a container. It only decides whether to inspect, and is never stored. */
export interface ContainerSummary {
  readonly state: ContainerState;
  readonly health: Health | null;
  /** A time, in milliseconds, after which it last started or finished. This shows a restart between two lists. */
  readonly startedOrFinishedAfter: number | null;
  /** Differs between two lists if anything else that they show of it does. */
  readonly digest: string;
}

export type ImageReading = ImageFacts & { readonly imageId: string };

export interface NetworkReading {
  /** Stays the same for as long as the network exists. */
  readonly key: string;
  readonly facts: NetworkFacts;
}

/** What is read as a whole list, not item by item. */
export type Collection = 'images' | 'volumes' | 'networks';

export interface LifecycleEvent {
  readonly at: string;
  readonly action: ContainerAction;
  readonly containerName: string;
  readonly exitCode: number | null;
  readonly health: Health | null;
  readonly labels: Labels;
}

export type EngineEvent =
  | { readonly about: Collection }
  | { readonly about: 'container'; readonly containerId: string; readonly lifecycle: LifecycleEvent | null };
