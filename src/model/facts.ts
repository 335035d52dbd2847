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

/** The server that an endpoint is meant from. A socket's path means another engine on each host. */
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
  /** Of the server that watches it, or last did. */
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
  readonly labels: Labels;
}

export interface AttachmentFacts {
  readonly networkName: string;
  /** The network's resource id, or null where the graph does not have the network. */
  readonly networkId: string | null;
  readonly addresses: readonly string[];
  readonly aliases: readonly string[];
}

export interface ContainerFacts {
  /** Unique in its runtime. Where the engine's own id is so only in a namespace, this is `namespace/id`. */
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
  readonly labels: Labels;
  readonly networkAttachments: readonly AttachmentFacts[];
  /** Set, as a clause, where its engine cannot take a snapshot of it that could be restored. */
  readonly whyNotKept?: string;
}

/** Differs from one start of a container to the next. Not every engine tells when that was. */
export function runOf({ startedAt, pid }: Pick<ContainerFacts, 'startedAt' | 'pid'>): string | null {
  return startedAt ?? pid?.toString() ?? null;
}

/** What lies at a source path, as far as the server can tell. */
export interface Site {
  /** With symbolic links followed, where the host is the server's own. */
  readonly path: string;
  readonly isFile: boolean;
  /** What a running container is known to hold on to. */
  readonly inode: string | null;
  /** The host has nothing there. */
  readonly absent: boolean;
  /** The container still has what was there when it started, and the host has something else. */
  readonly replaced: boolean;
  /** The engine has a file system of its own, as in a VM, and nothing shows that this path is the host's too. */
  readonly isEngineOnly?: true;
}

export interface MountFacts {
  readonly site?: Site;
  readonly mountType: MountType;
  readonly source: string;
  /** Set where an engine in a VM says that the source is the host's. */
  readonly isHostPath?: true;
  readonly target: string;
  readonly readOnly: boolean;
  readonly propagation: Propagation | null;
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
  /** What lies at `backingPath`. */
  readonly site?: Site;
  /** Where its files always are on its host: not so in a virtual machine, or on a share that is mounted on demand. */
  readonly dataPath: string | null;
  readonly whyNotKept?: string;
  readonly scope: Scope;
  readonly labels: Labels;
}

export interface ExecEnvFacts {
  readonly pathDirs: readonly string[];
  /** A withheld value is null. */
  readonly envVars: Readonly<Record<string, string | null>>;
  readonly shell: string | null;
  readonly os: string | null;
  readonly architecture: string | null;
  readonly user: string | null;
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
  readonly labels: Labels;
}

export interface PortFacts {
  readonly containerPort: number;
  readonly hostPort: number | null;
  readonly hostIp: string | null;
  readonly protocol: Protocol;
}

/** Where bytes really lie. All that have the same place are the same file. */
export interface Place {
  /** A host's file system, an engine's own, or a volume. */
  readonly space: string;
  readonly path: string;
}

export interface Storage extends Place {
  readonly coherence: Coherence;
  /** The host has nothing at this place. */
  readonly absent: boolean;
}

export interface PathFacts {
  readonly path: string;
  /** Null inside a mount or volume, which is on its runtime's host. */
  readonly host: string | null;
  readonly storage: Storage;
  /** It was on a page of entries. Otherwise it is there only for as long as a link or a registration needs it. */
  readonly listed: boolean;
}

export interface Content {
  readonly sizeBytes: number | null;
  readonly contentHash: string | null;
  /** Changes with the content, and can be had without reading that. */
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
