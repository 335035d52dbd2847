// The enums, spelled as in `properties` and on the command line.

export const RESOURCE_TYPES = [
  'container-runtime',
  'container-image',
  'container-instance',
  'container-mount',
  'container-volume',
  'container-exec-env',
  'container-network',
  'container-port',
  'executable',
  'fs-directory',
  'fs-file',
  'directory',
  'file',
  'tool',
] as const;
export type ResourceType = (typeof RESOURCE_TYPES)[number];

export const ENGINE_TYPES = ['docker', 'podman', 'containerd', 'lxc', 'lxd', 'cri-o', 'other'] as const;
export type EngineType = (typeof ENGINE_TYPES)[number];

export const SANDBOX_STRATEGIES = [
  'git_worktree',
  'copy_on_write',
  'transaction_rollback',
  'snapshot',
  'none',
] as const;
export type SandboxStrategy = (typeof SANDBOX_STRATEGIES)[number];

export type Classification = 'physical' | 'virtual';
export type Origin = 'discovered' | 'registered';
export type Presence = 'present' | 'stale' | 'missing';
export const CONNECTION_STATES = ['syncing', 'live', 'unreachable', 'unmanaged'] as const;
export type ConnectionState = (typeof CONNECTION_STATES)[number];
export type Health = 'starting' | 'healthy' | 'unhealthy';
export type MountType = 'bind' | 'volume' | 'tmpfs' | 'npipe' | 'other';
export type Propagation = 'rprivate' | 'private' | 'rshared' | 'shared' | 'rslave' | 'slave';
export type Scope = 'local' | 'swarm' | 'global';
export type Protocol = 'tcp' | 'udp' | 'sctp';
export type LinkKind = 'contains' | 'equivalence' | 'references';
export type Coherence = 'transparent' | 'independent';
export type VersionSource = 'probe' | 'package' | 'metadata' | 'declared';
export type ToolKind = 'tool' | 'lsp_server';
export type ChangeKind = 'added' | 'updated' | 'removed';

export type ContainerState =
  'created' | 'running' | 'paused' | 'restarting' | 'stopped' | 'removing' | 'dead' | 'unknown';

export type ContainerAction =
  | 'created'
  | 'started'
  | 'paused'
  | 'unpaused'
  | 'exited'
  | 'out_of_memory'
  | 'health_changed'
  | 'renamed'
  | 'removed';

export type ContainerProblem = 'start_failed' | 'restart_loop' | 'out_of_memory' | 'crashed' | 'unhealthy';

export type StateChange = 'start' | 'stop' | 'restart' | 'pause' | 'unpause';
export type ControlAction = StateChange | 'exec';

export type Role = 'admin' | 'read' | 'sandbox';

export interface Capabilities {
  readonly readable: boolean;
  readonly writable: boolean;
  readonly sandboxable: boolean;
  readonly checkpointable: boolean;
}
