// What is known about each type of resource. Facts are stored as JSON, so they use null and never undefined.
import type {
  Coherence,
  ConnectionState,
  ContainerState,
  EngineType,
  Health,
  MountType,
  Propagation,
  Protocol,
  Scope,
  ToolKind,
  VersionSource,
} from './vocabulary.js';

export type Labels = Readonly<Record<string, string>>;
/** Null where the value is withheld as a credential. */
export type StoredLabels = Readonly<Record<string, string | null>>;

/** The server from which an endpoint is reached. Socket paths are per host. */
export interface EndpointHost {
  readonly serverId: string;
  readonly host: string;
}

export interface RuntimeFacts {
  readonly engineType: EngineType;
  readonly endpoint: string | null;
  readonly socketPath: string | null;
  readonly tlsDirectory: string | null;
  readonly host: string;
  /** The endpoint host: the server that watches the runtime, or last did. */
  readonly vantage: EndpointHost;
  /** Equal for two endpoints of one engine. Null until the engine has answered. */
  readonly fingerprint: string | null;
  readonly version: string | null;
  readonly apiVersion: string | null;
  readonly connection: ConnectionState;
  readonly problem: string | null;
  readonly unreachableSince: string | null;
  readonly notices: readonly string[];
}

export interface ImageFacts {
  readonly imageId: string | null;
  readonly tags: readonly string[];
  readonly digest: string | null;
  readonly repoDigests: readonly string[];
  readonly architecture: string | null;
  readonly os: string | null;
  readonly sizeBytes: number | null;
  readonly engineCreatedAt: string | null;
  readonly labels: StoredLabels;
}

export interface AttachmentFacts {
  readonly networkName: string;
  /** The network's resource id, or null where the graph does not have the network. */
  readonly networkId: string | null;
  readonly addresses: readonly string[];
  readonly aliases: readonly string[];
}

export interface ContainerFacts {
  /** Unique in its runtime. Where the engine's id is unique only within a namespace, this is `namespace/id`. */
  readonly containerId: string | null;
  readonly containerName: string;
  readonly namespace: string | null;
  readonly group: string | null;
  readonly state: ContainerState;
  readonly health: Health | null;
  readonly exitCode: number | null;
  readonly imageRef: string | null;
  readonly imageId: string | null;
  readonly pid: number | null;
  readonly hostname: string | null;
  readonly workingDir: string | null;
  readonly readOnlyRoot: boolean;
  readonly engineCreatedAt: string | null;
  readonly startedAt: string | null;
  readonly finishedAt: string | null;
  readonly labels: StoredLabels;
  readonly networkAttachments: readonly AttachmentFacts[];
  /** Why its engine cannot take a restorable snapshot of it, as a clause for a message. Unset if it can. */
  readonly whyNotKept?: string;
  /** The engine's reason why its last start failed. */
  readonly failure?: string;
  readonly oomKilled?: true;
  /** Unset where the engine does not restart containers. */
  readonly restartCount?: number;
  readonly restartPolicy?: string;
  readonly isRestartLooping?: true;
  readonly memoryLimitBytes?: number;
}

/** Identifies one run of a container. Falls back to the pid, because not every engine reports the start time. */
export function runIdOf({ startedAt, pid }: Pick<ContainerFacts, 'startedAt' | 'pid'>): string | null {
  return startedAt ?? pid?.toString() ?? null;
}

/** The state of a bind mount's source path on the host, as far as the server can determine it. */
export interface MountSourceState {
  /** Symbolic links are resolved if the path is on the server's own host. */
  readonly path: string;
  readonly isFile: boolean;
  /** The inode that the running container has mounted, if known. */
  readonly inode: string | null;
  /** The path does not exist on the host. */
  readonly absent: boolean;
  /** The source was replaced on the host after the container started, and the container still has the old one. */
  readonly replaced: boolean;
  /** The source now leads elsewhere, through a symbolic link that a container could have made. `path` is without that. */
  readonly isRedirected?: true;
  /** The engine has its own file system, as in a VM, and the path is not known to be shared with the host. */
  readonly isEngineOnly?: true;
}

export interface MountFacts {
  /** The state of `source` on the host. */
  readonly site?: MountSourceState;
  readonly mountType: MountType;
  readonly source: string;
  /** Set where an engine in a VM says that the source is the host's. */
  readonly isHostPath?: true;
  readonly target: string;
  readonly readOnly: boolean;
  readonly propagation: Propagation | null;
  /** Set for a tmpfs on which no program may run. */
  readonly isNoExec?: true;
  /** The part of the volume or image that is mounted, where it is not the whole. */
  readonly subpath: string | null;
}

export interface VolumeFacts {
  readonly volumeName: string;
  readonly driver: string;
  readonly mountPoint: string | null;
  /** The host directory behind a volume that is only a name for a bind mount. */
  readonly backingPath: string | null;
  readonly isHostPath?: true;
  /** The state of `backingPath` on the host. */
  readonly site?: MountSourceState;
  /** The permanent host path of its files. Null in a virtual machine, or on a share that is mounted on demand. */
  readonly dataPath: string | null;
  /** Why it cannot be snapshotted, as a clause for a message. Unset if it can. */
  readonly whyNotKept?: string;
  readonly scope: Scope;
  readonly labels: StoredLabels;
}

export interface ExecEnvFacts {
  readonly pathDirs: readonly string[];
  /** A withheld value is null. */
  readonly envVars: Readonly<Record<string, string | null>>;
  readonly shell: string | null;
  readonly os: string | null;
  readonly architecture: string | null;
  readonly user: string | null;
  /** The names or ids of the groups that are added to the user's own, if there are any. */
  readonly extraGroups?: readonly string[];
  readonly workingDir: string | null;
}

export interface Subnet {
  readonly cidr: string;
  readonly gateway: string | null;
}

export interface NetworkFacts {
  readonly networkName: string;
  readonly driver: string;
  readonly subnets: readonly Subnet[];
  readonly scope: Scope;
  readonly labels: StoredLabels;
}

export interface PortFacts {
  readonly containerPort: number;
  readonly hostPort: number | null;
  readonly hostIp: string | null;
  readonly protocol: Protocol;
}

/** Where data is physically stored. Paths with the same place are the same file. */
export interface Place {
  /** A host's file system, an engine's own, or a volume. */
  readonly space: string;
  readonly path: string;
}

export interface Storage extends Place {
  readonly coherence: Coherence;
  /** The path does not exist on the host. */
  readonly absent: boolean;
}

export interface PathFacts {
  readonly path: string;
  /** Null inside a mount or volume, which is on its runtime's host. */
  readonly host: string | null;
  readonly storage: Storage;
  /** It was returned in a directory listing. Otherwise the row exists only while a link or a registration needs it. */
  readonly listed: boolean;
}

export interface Content {
  readonly sizeBytes: number | null;
  readonly contentHash: string | null;
  /** Changes with the content, and is available without reading the content. */
  readonly stamp: string | null;
}

export type FileFacts = PathFacts & Content;

export interface ExecutableFacts extends Omit<Content, 'stamp'> {
  readonly path: string;
  /** Null in a container. */
  readonly host: string | null;
  readonly command: string;
  readonly realPath: string | null;
  readonly version: string | null;
  readonly versionSource: VersionSource | null;
  readonly interpreter: string | null;
  readonly shadowed: boolean;
}

export interface VirtualFacts {
  readonly label: string;
}

export interface Requirement {
  readonly command: string;
  /** A range, as the user wrote it. */
  readonly version: string | null;
}

export interface ToolFacts {
  readonly kind: ToolKind;
  readonly requirements: readonly Requirement[];
}

export interface FactsByType {
  'container-runtime': RuntimeFacts;
  'container-image': ImageFacts;
  'container-instance': ContainerFacts;
  'container-mount': MountFacts;
  'container-volume': VolumeFacts;
  'container-exec-env': ExecEnvFacts;
  'container-network': NetworkFacts;
  'container-port': PortFacts;
  executable: ExecutableFacts;
  'fs-directory': PathFacts;
  'fs-file': FileFacts;
  directory: VirtualFacts;
  file: VirtualFacts;
  tool: ToolFacts;
}
