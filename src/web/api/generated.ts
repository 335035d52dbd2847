/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
export type ChangeKind =
  | 'ADDED'
  | 'REMOVED'
  | 'UPDATED';

export type Coherence =
  | 'INDEPENDENT'
  | 'TRANSPARENT';

export type ConnectionState =
  | 'LIVE'
  | 'SYNCING'
  | 'UNMANAGED'
  | 'UNREACHABLE';

export type ContainerAction =
  | 'CREATED'
  | 'EXITED'
  | 'HEALTH_CHANGED'
  | 'OUT_OF_MEMORY'
  | 'PAUSED'
  | 'REMOVED'
  | 'RENAMED'
  | 'STARTED'
  | 'UNPAUSED';

export type ContainerFilter = {
  engineTypes?: Array<EngineType> | null | undefined;
  group?: string | null | undefined;
  health?: Array<Health> | null | undefined;
  hostPort?: number | null | undefined;
  hosts?: Array<string> | null | undefined;
  ids?: Array<string | number> | null | undefined;
  labels?: Array<string> | null | undefined;
  names?: Array<string> | null | undefined;
  needsAttention?: boolean | null | undefined;
  project?: string | null | undefined;
  runtimeId?: string | number | null | undefined;
  search?: string | null | undefined;
  states?: Array<ContainerState> | null | undefined;
};

export type ContainerProblem =
  | 'CRASHED'
  | 'OUT_OF_MEMORY'
  | 'RESTART_LOOP'
  | 'START_FAILED'
  | 'UNHEALTHY';

export type ContainerState =
  | 'CREATED'
  | 'DEAD'
  | 'PAUSED'
  | 'REMOVING'
  | 'RESTARTING'
  | 'RUNNING'
  | 'STOPPED'
  | 'UNKNOWN';

export type ControlAction =
  | 'EXEC'
  | 'PAUSE'
  | 'RESTART'
  | 'START'
  | 'STOP'
  | 'UNPAUSE';

export type EngineType =
  | 'CONTAINERD'
  | 'CRI_O'
  | 'DOCKER'
  | 'LXC'
  | 'LXD'
  | 'OTHER'
  | 'PODMAN';

export type Health =
  | 'HEALTHY'
  | 'STARTING'
  | 'UNHEALTHY';

export type LinkKind =
  | 'CONTAINS'
  | 'EQUIVALENCE'
  | 'REFERENCES';

export type MountType =
  | 'BIND'
  | 'NPIPE'
  | 'OTHER'
  | 'TMPFS'
  | 'VOLUME';

export type OperationStatus =
  | 'FAILED'
  | 'RUNNING'
  | 'SUCCEEDED';

export type Origin =
  | 'DISCOVERED'
  | 'REGISTERED';

export type PathSpec = {
  host?: string | null | undefined;
  path: string;
};

export type PlacementFilter = {
  containers?: ContainerFilter | null | undefined;
  includeHosts?: boolean | null | undefined;
  includeUnsatisfied?: boolean | null | undefined;
  sees?: SeesInput | null | undefined;
};

export type Presence =
  | 'MISSING'
  | 'PRESENT'
  | 'STALE';

export type Protocol =
  | 'SCTP'
  | 'TCP'
  | 'UDP';

export type RequirementInput = {
  command: string;
  version?: string | null | undefined;
};

export type ResourceType =
  | 'CONTAINER_EXEC_ENV'
  | 'CONTAINER_IMAGE'
  | 'CONTAINER_INSTANCE'
  | 'CONTAINER_MOUNT'
  | 'CONTAINER_NETWORK'
  | 'CONTAINER_PORT'
  | 'CONTAINER_RUNTIME'
  | 'CONTAINER_VOLUME'
  | 'DIRECTORY'
  | 'EXECUTABLE'
  | 'FILE'
  | 'FS_DIRECTORY'
  | 'FS_FILE'
  | 'TOOL';

export type RestoreSelection = {
  boundaryId: string | number;
  paths?: Array<string> | null | undefined;
};

export type Role =
  | 'ADMIN'
  | 'READ';

export type SandboxState =
  | 'COMMITTED'
  | 'OPEN'
  | 'ROLLED_BACK';

export type SandboxStrategy =
  | 'COPY_ON_WRITE'
  | 'GIT_WORKTREE'
  | 'NONE'
  | 'SNAPSHOT'
  | 'TRANSACTION_ROLLBACK';

export type SeesInput = {
  host?: string | null | undefined;
  path: string;
  writable?: boolean | null | undefined;
};

export type SnapshotInput = {
  exclude?: Array<string> | null | undefined;
  includeMounts?: boolean | null | undefined;
  label?: string | null | undefined;
  resources: Array<string>;
};

export type Verdict =
  | 'NOT_FOUND'
  | 'SATISFIED'
  | 'UNREADABLE'
  | 'VERSION_UNKNOWN'
  | 'WRONG_VERSION';

export type WarningCode =
  | 'IMAGE_MOVED'
  | 'NOT_COVERED'
  | 'NOT_RESTORED'
  | 'SHARED_STORAGE'
  | 'STRATEGY_UNAVAILABLE';

export type LogStream =
  | 'STDOUT'
  | 'STDERR';

export type LogFilter = {
  containers: ContainerFilter;
  since?: string | null | undefined;
  until?: string | null | undefined;
  contains?: string | null | undefined;
};

export type ExecInput = {
  container: string;
  command: Array<string>;
  workingDir?: string | null | undefined;
  user?: string | null | undefined;
  env?: Array<string> | null | undefined;
  stdin?: string | null | undefined;
  timeoutSeconds?: number | null | undefined;
};

export type RoleQueryVariables = Exact<{ [key: string]: never; }>;


export type RoleQuery = { role: Role };

export type ServersQueryVariables = Exact<{ [key: string]: never; }>;


export type ServersQuery = { servers: Array<{ host: string }> };

type Row_5pEu5Lq8zYaAlzoDyu0qCl7nHv1dXKg06HkYqWiqu_Fragment = (
  { id: string, type: ResourceType, displayName: string, presence: Presence, origin: Origin }
  & { __typename: 'ContainerExecEnv' | 'ContainerImage' | 'ContainerPort' | 'Executable' | 'FsDirectory' | 'FsFile' | 'Tool' | 'VirtualDirectory' | 'VirtualFile' }
);

type Row_ContainerInstance_Fragment = (
  { containerId: string | null, containerName: string, state: ContainerState, health: Health | null, exitCode: number | null, group: string | null, imageRef: string | null, startedAt: string | null, finishedAt: string | null, failure: string | null, restartCount: number | null, oomKilled: boolean, memoryLimitBytes: number | null, id: string, type: ResourceType, displayName: string, presence: Presence, origin: Origin, containerProblem: ContainerProblem | null, runtime: { id: string }, ports: Array<{ hostIp: string | null, hostPort: number | null, containerPort: number, protocol: Protocol }> }
  & { __typename: 'ContainerInstance' }
);

type Row_ContainerMount_Fragment = (
  { mountType: MountType, readOnly: boolean, id: string, type: ResourceType, displayName: string, presence: Presence, origin: Origin }
  & { __typename: 'ContainerMount' }
);

type Row_ContainerNetwork_Fragment = (
  { networkName: string, id: string, type: ResourceType, displayName: string, presence: Presence, origin: Origin }
  & { __typename: 'ContainerNetwork' }
);

type Row_ContainerRuntime_Fragment = (
  { engineType: EngineType, host: string, version: string | null, connection: ConnectionState, problem: string | null, notices: Array<string>, id: string, type: ResourceType, displayName: string, presence: Presence, origin: Origin }
  & { __typename: 'ContainerRuntime' }
);

type Row_ContainerVolume_Fragment = (
  { volumeName: string, id: string, type: ResourceType, displayName: string, presence: Presence, origin: Origin }
  & { __typename: 'ContainerVolume' }
);

export type RowFragment =
  | Row_5pEu5Lq8zYaAlzoDyu0qCl7nHv1dXKg06HkYqWiqu_Fragment
  | Row_ContainerInstance_Fragment
  | Row_ContainerMount_Fragment
  | Row_ContainerNetwork_Fragment
  | Row_ContainerRuntime_Fragment
  | Row_ContainerVolume_Fragment
;

export type MentionFragment = { id: string, type: ResourceType, displayName: string };

export type DetailQueryVariables = Exact<{
  id: string | number;
}>;


export type DetailQuery = { node:
    | (
      { name: string | null, description: string | null, presence: Presence, origin: Origin, linkedProjects: Array<string>, canCheckpoint: boolean, properties: unknown, id: string, type: ResourceType, displayName: string, parents: Array<{ id: string, type: ResourceType, displayName: string }> }
      & { __typename: 'ContainerExecEnv' | 'ContainerImage' | 'ContainerMount' | 'ContainerNetwork' | 'ContainerPort' | 'ContainerRuntime' | 'ContainerVolume' | 'Executable' | 'FsDirectory' | 'FsFile' | 'Tool' | 'VirtualDirectory' | 'VirtualFile' }
    )
    | (
      { name: string | null, description: string | null, presence: Presence, origin: Origin, linkedProjects: Array<string>, canCheckpoint: boolean, properties: unknown, engineCreatedAt: string | null, restartPolicy: string | null, service: string | null, id: string, type: ResourceType, displayName: string, parents: Array<{ id: string, type: ResourceType, displayName: string }>, networkAttachments: Array<{ addresses: Array<string>, network: { id: string, type: ResourceType, displayName: string } }>, mounts: Array<{ id: string, target: string, source: string, mountType: MountType, readOnly: boolean, volume: { id: string, type: ResourceType, displayName: string } | null }> }
      & { __typename: 'ContainerInstance' }
    )
   | null };

export type PagingFragment = { hasNextPage: boolean, endCursor: string | null };

export type ChildrenQueryVariables = Exact<{
  ref: string;
  after?: string | null | undefined;
}>;


export type ChildrenQuery = { resource: { children: { totalCount: number, pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<{ id: string, type: ResourceType, displayName: string }> } } | null };

export type NeighboursQueryVariables = Exact<{
  ref: string;
  after?: string | null | undefined;
}>;


export type NeighboursQuery = { resource: { links: { totalCount: number, pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<{ id: string, kind: LinkKind, coherence: Coherence | null, from: { id: string, type: ResourceType, displayName: string, parents: Array<{ id: string, type: ResourceType, displayName: string }> }, to: { id: string, type: ResourceType, displayName: string, parents: Array<{ id: string, type: ResourceType, displayName: string }> } }> } } | null };

export type PathViewsQueryVariables = Exact<{
  container: string;
  path: string;
}>;


export type PathViewsQuery = { pathViews: Array<{ host: string, path: string, writable: boolean, coherence: Coherence, container: { id: string, type: ResourceType, displayName: string } | null }> };

export type CommandFragment = { id: string, path: string, version: string | null, shadowed: boolean };

export type WhichQueryVariables = Exact<{
  ref: string;
  command: string;
}>;


export type WhichQuery = { container: { execEnv: { which: { id: string, path: string, version: string | null, shadowed: boolean } | null } } | null };

export type ExecutablesQueryVariables = Exact<{
  ref: string;
  after?: string | null | undefined;
}>;


export type ExecutablesQuery = { container: { execEnv: { executables: { totalCount: number, pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<{ id: string, path: string, version: string | null, shadowed: boolean }> } | null } } | null };

export type HistoryQueryVariables = Exact<{
  id: string | number;
  after?: string | null | undefined;
}>;


export type HistoryQuery = { history: { totalCount: number, pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<{ revision: string, at: string, kind: ChangeKind, fields: Array<{ field: string, before: unknown, after: unknown }> }> } };

export type EventFragment = { revision: string, at: string, action: ContainerAction, inferred: boolean, runtimeId: string, resourceId: string | null, containerName: string, previousName: string | null, isHelper: boolean, exitCode: number | null, health: Health | null };

export type PastEventsQueryVariables = Exact<{
  actions?: Array<ContainerAction> | ContainerAction | null | undefined;
  search?: string | null | undefined;
  after?: string | null | undefined;
}>;


export type PastEventsQuery = { revision: string, containerEvents: { pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<{ revision: string, at: string, action: ContainerAction, inferred: boolean, runtimeId: string, resourceId: string | null, containerName: string, previousName: string | null, isHelper: boolean, exitCode: number | null, health: Health | null }> } };

export type EventsSubscriptionVariables = Exact<{
  actions?: Array<ContainerAction> | ContainerAction | null | undefined;
  after?: string | null | undefined;
}>;


export type EventsSubscription = { containerEvents: { revision: string, at: string, action: ContainerAction, inferred: boolean, runtimeId: string, resourceId: string | null, containerName: string, previousName: string | null, isHelper: boolean, exitCode: number | null, health: Health | null } };

export type SuccessorQueryVariables = Exact<{
  id: string | number;
}>;


export type SuccessorQuery = { successor: { id: string, type: ResourceType, displayName: string } | null };

export type ProbeFragment = { at: string | null, exitCode: number | null, output: string };

export type HealthProbesQueryVariables = Exact<{
  ref: string;
}>;


export type HealthProbesQuery = { container: { healthProbes: Array<{ at: string | null, exitCode: number | null, output: string }> } | null };

export type LogAccessQueryVariables = Exact<{ [key: string]: never; }>;


export type LogAccessQuery = { mayReadLogs: boolean };

export type LogsSubscriptionVariables = Exact<{
  filter: LogFilter;
  last: number;
  after?: string | null | undefined;
}>;


export type LogsSubscription = { logs: { cursor: string, skipped: number, lines: Array<{ containerName: string, at: string | null, stream: LogStream, text: string, partial: boolean }>, problems: Array<{ containerName: string, message: string }> } };

export type UsageSubscriptionVariables = Exact<{
  ids: Array<string | number> | string | number;
}>;


export type UsageSubscription = { usage: Array<{ at: string, problem: string | null, cpuPercent: number | null, memoryBytes: number | null, networkReceivedBytes: number | null, networkSentBytes: number | null, processes: number | null, container: { id: string } }> };

export type ControlEventsQueryVariables = Exact<{
  id: string | number;
  after?: string | null | undefined;
}>;


export type ControlEventsQuery = { controlEvents: { totalCount: number, pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<{ revision: string, at: string, action: ControlAction, role: Role }> } };

export type StartMutationVariables = Exact<{
  ref: string;
}>;


export type StartMutation = { containerStart: { revision: string } };

export type StopMutationVariables = Exact<{
  ref: string;
}>;


export type StopMutation = { containerStop: { revision: string } };

export type RestartMutationVariables = Exact<{
  ref: string;
}>;


export type RestartMutation = { containerRestart: { revision: string } };

export type PauseMutationVariables = Exact<{
  ref: string;
}>;


export type PauseMutation = { containerPause: { revision: string } };

export type UnpauseMutationVariables = Exact<{
  ref: string;
}>;


export type UnpauseMutation = { containerUnpause: { revision: string } };

export type ExecMutationVariables = Exact<{
  input: ExecInput;
}>;


export type ExecMutation = { containerExec: { exitCode: number | null, stdout: string, stderr: string, timedOut: boolean, stillRuns: boolean, truncated: boolean } };

export type PlaceFragment = { host: string, satisfied: boolean, view: { path: string } | null, container: { id: string, type: ResourceType, displayName: string } | null, findings: Array<{ verdict: Verdict, reason: string | null, requirement: { command: string }, executable: { path: string, version: string | null } | null }> };

export type PlacesSubscriptionVariables = Exact<{
  requirements: Array<RequirementInput> | RequirementInput;
  filter?: PlacementFilter | null | undefined;
}>;


export type PlacesSubscription = { placements: Array<{ host: string, satisfied: boolean, view: { path: string } | null, container: { id: string, type: ResourceType, displayName: string } | null, findings: Array<{ verdict: Verdict, reason: string | null, requirement: { command: string }, executable: { path: string, version: string | null } | null }> }> };

export type LookAgainQueryVariables = Exact<{
  requirements: Array<RequirementInput> | RequirementInput;
  filter?: PlacementFilter | null | undefined;
}>;


export type LookAgainQuery = { whereCanRun: Array<{ satisfied: boolean }> };

export type DomainFragment = { boundaryId: string, displayName: string, strategy: SandboxStrategy, mechanism: string | null, reason: string | null };

export type PlanQueryVariables = Exact<{
  input: SnapshotInput;
}>;


export type PlanQuery = { sandboxPlan: { domains: Array<{ boundaryId: string, displayName: string, strategy: SandboxStrategy, mechanism: string | null, reason: string | null }>, warnings: Array<{ code: WarningCode, message: string, resourceId: string | null }> } };

export type UncoveredResourceQueryVariables = Exact<{
  id: string | number;
}>;


export type UncoveredResourceQuery = { node:
    | { __typename: 'ContainerExecEnv' | 'ContainerImage' | 'ContainerInstance' | 'ContainerNetwork' | 'ContainerPort' | 'ContainerRuntime' | 'ContainerVolume' | 'Executable' | 'FsFile' | 'Operation' | 'Sandbox' | 'Snapshot' | 'Tool' | 'VirtualDirectory' | 'VirtualFile' }
    | (
      { mountType: MountType, readOnly: boolean, target: string, container: { id: string }, root: { type: ResourceType } | null }
      & { __typename: 'ContainerMount' }
    )
    | (
      { host: string, path: string, inContainer: { id: string } | null }
      & { __typename: 'FsDirectory' }
    )
   | null };

export type RegisterDirectoryMutationVariables = Exact<{
  directory: PathSpec;
}>;


export type RegisterDirectoryMutation = { resourceAdd: { __typename: 'ResourcePayload' } };

export type SetCopyOnWriteMutationVariables = Exact<{
  ref: string;
}>;


export type SetCopyOnWriteMutation = { resourceUpdate: { __typename: 'ResourcePayload' } };

export type SnapshotFragment = { id: string, label: string | null, createdAt: string, expiresAt: string | null, isUndo: boolean, sizeBytes: number | null, exclude: Array<string>, domains: Array<{ boundaryId: string, displayName: string, strategy: SandboxStrategy, mechanism: string | null, reason: string | null }>, warnings: Array<{ message: string }> };

export type SnapshotsQueryVariables = Exact<{
  after?: string | null | undefined;
}>;


export type SnapshotsQuery = { snapshots: { pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<{ id: string, label: string | null, createdAt: string, expiresAt: string | null, isUndo: boolean, sizeBytes: number | null, exclude: Array<string>, domains: Array<{ boundaryId: string, displayName: string, strategy: SandboxStrategy, mechanism: string | null, reason: string | null }>, warnings: Array<{ message: string }> }> } };

export type SandboxFragment = { id: string, label: string | null, base: { id: string, label: string | null, createdAt: string, expiresAt: string | null, isUndo: boolean, sizeBytes: number | null, exclude: Array<string>, domains: Array<{ boundaryId: string, displayName: string, strategy: SandboxStrategy, mechanism: string | null, reason: string | null }>, warnings: Array<{ message: string }> } | null, checkpoints: Array<{ id: string, label: string | null, createdAt: string, expiresAt: string | null, isUndo: boolean, sizeBytes: number | null, exclude: Array<string>, domains: Array<{ boundaryId: string, displayName: string, strategy: SandboxStrategy, mechanism: string | null, reason: string | null }>, warnings: Array<{ message: string }> }> };

export type OpenSandboxesQueryVariables = Exact<{
  after?: string | null | undefined;
}>;


export type OpenSandboxesQuery = { sandboxes: { pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<{ id: string, label: string | null, base: { id: string, label: string | null, createdAt: string, expiresAt: string | null, isUndo: boolean, sizeBytes: number | null, exclude: Array<string>, domains: Array<{ boundaryId: string, displayName: string, strategy: SandboxStrategy, mechanism: string | null, reason: string | null }>, warnings: Array<{ message: string }> } | null, checkpoints: Array<{ id: string, label: string | null, createdAt: string, expiresAt: string | null, isUndo: boolean, sizeBytes: number | null, exclude: Array<string>, domains: Array<{ boundaryId: string, displayName: string, strategy: SandboxStrategy, mechanism: string | null, reason: string | null }>, warnings: Array<{ message: string }> }> }> } };

export type ClosedSandboxesQueryVariables = Exact<{
  after?: string | null | undefined;
}>;


export type ClosedSandboxesQuery = { sandboxes: { pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<{ label: string | null, sandboxState: SandboxState, base: { id: string } | null, checkpoints: Array<{ id: string }> }> } };

export type SnapshotChangesSubscriptionVariables = Exact<{ [key: string]: never; }>;


export type SnapshotChangesSubscription = { snapshotChanges: { ids: Array<string> } };

export type OwnBytesQueryVariables = Exact<{
  id: string | number;
}>;


export type OwnBytesQuery = { node:
    | { __typename: 'ContainerExecEnv' | 'ContainerImage' | 'ContainerInstance' | 'ContainerMount' | 'ContainerNetwork' | 'ContainerPort' | 'ContainerRuntime' | 'ContainerVolume' | 'Executable' | 'FsDirectory' | 'FsFile' | 'Operation' | 'Sandbox' | 'Tool' | 'VirtualDirectory' | 'VirtualFile' }
    | (
      { ownBytes: number | null }
      & { __typename: 'Snapshot' }
    )
   | null };

export type ChangeFragment = { kind: ChangeKind, path: string, isDirectory: boolean };

export type DiffQueryVariables = Exact<{
  id: string | number;
  to?: string | number | null | undefined;
  boundaryId: string | number;
  exclude?: Array<string> | string | null | undefined;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type DiffQuery = { node:
    | { __typename: 'ContainerExecEnv' | 'ContainerImage' | 'ContainerInstance' | 'ContainerMount' | 'ContainerNetwork' | 'ContainerPort' | 'ContainerRuntime' | 'ContainerVolume' | 'Executable' | 'FsDirectory' | 'FsFile' | 'Operation' | 'Sandbox' | 'Tool' | 'VirtualDirectory' | 'VirtualFile' }
    | (
      { diff: { totalCount: number, pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<{ kind: ChangeKind, path: string, isDirectory: boolean }> } | null }
      & { __typename: 'Snapshot' }
    )
   | null };

export type PatchQueryVariables = Exact<{
  id: string | number;
  to?: string | number | null | undefined;
  boundaryId: string | number;
  pattern: string;
}>;


export type PatchQuery = { node:
    | { __typename: 'ContainerExecEnv' | 'ContainerImage' | 'ContainerInstance' | 'ContainerMount' | 'ContainerNetwork' | 'ContainerPort' | 'ContainerRuntime' | 'ContainerVolume' | 'Executable' | 'FsDirectory' | 'FsFile' | 'Operation' | 'Sandbox' | 'Tool' | 'VirtualDirectory' | 'VirtualFile' }
    | (
      { diff: { nodes: Array<{ path: string, patch: string | null }> } | null }
      & { __typename: 'Snapshot' }
    )
   | null };

export type PlannedRestoreFragment = { needsForce: boolean, undoExpiresAt: string, restores: Array<{ boundaryId: string }>, restarts: Array<{ id: string, displayName: string }>, replaces: Array<{ id: string, displayName: string, imageRef: string | null }>, warnings: Array<{ message: string }> };

export type RestorePlanQueryVariables = Exact<{
  id: string | number;
  only?: Array<RestoreSelection> | RestoreSelection | null | undefined;
}>;


export type RestorePlanQuery = { node:
    | { __typename: 'ContainerExecEnv' | 'ContainerImage' | 'ContainerInstance' | 'ContainerMount' | 'ContainerNetwork' | 'ContainerPort' | 'ContainerRuntime' | 'ContainerVolume' | 'Executable' | 'FsDirectory' | 'FsFile' | 'Operation' | 'Sandbox' | 'Tool' | 'VirtualDirectory' | 'VirtualFile' }
    | (
      { restorePlan: { needsForce: boolean, undoExpiresAt: string, restores: Array<{ boundaryId: string }>, restarts: Array<{ id: string, displayName: string }>, replaces: Array<{ id: string, displayName: string, imageRef: string | null }>, warnings: Array<{ message: string }> } }
      & { __typename: 'Snapshot' }
    )
   | null };

export type RunningOperationsQueryVariables = Exact<{ [key: string]: never; }>;


export type RunningOperationsQuery = { operations: { nodes: Array<{ id: string }> } };

export type ProgressSubscriptionVariables = Exact<{
  id: string | number;
}>;


export type ProgressSubscription = { operation: { status: OperationStatus, step: string, bytesDone: number | null, bytesTotal: number | null, error: { message: string } | null, warnings: Array<{ message: string }>, undo: { id: string, label: string | null, createdAt: string, expiresAt: string | null, isUndo: boolean, sizeBytes: number | null, exclude: Array<string>, domains: Array<{ boundaryId: string, displayName: string, strategy: SandboxStrategy, mechanism: string | null, reason: string | null }>, warnings: Array<{ message: string }> } | null } };

export type TakeSnapshotMutationVariables = Exact<{
  input: SnapshotInput;
}>;


export type TakeSnapshotMutation = { operation: { id: string } };

export type RestoreMutationVariables = Exact<{
  id: string | number;
  only?: Array<RestoreSelection> | RestoreSelection | null | undefined;
  force?: boolean | null | undefined;
}>;


export type RestoreMutation = { operation: { id: string } };

export type DeleteSnapshotMutationVariables = Exact<{
  id: string | number;
}>;


export type DeleteSnapshotMutation = { snapshotDelete: { removedId: string } };

export type OpenSandboxMutationVariables = Exact<{
  input: SnapshotInput;
  allowUncovered?: boolean | null | undefined;
}>;


export type OpenSandboxMutation = { operation: { id: string } };

export type CheckpointMutationVariables = Exact<{
  id: string | number;
}>;


export type CheckpointMutation = { operation: { id: string } };

export type CommitMutationVariables = Exact<{
  id: string | number;
}>;


export type CommitMutation = { operation: { id: string } };

export type RollBackMutationVariables = Exact<{
  id: string | number;
  checkpoint?: string | number | null | undefined;
  only?: Array<RestoreSelection> | RestoreSelection | null | undefined;
  force?: boolean | null | undefined;
}>;


export type RollBackMutation = { operation: { id: string } };

export class TypedDocumentString<TResult, TVariables>
  extends String
  implements DocumentTypeDecoration<TResult, TVariables>
{
  __apiType?: NonNullable<DocumentTypeDecoration<TResult, TVariables>['__apiType']>;
  private value: string;
  public __meta__?: Record<string, any> | undefined;

  constructor(value: string, __meta__?: Record<string, any> | undefined) {
    super(value);
    this.value = value;
    this.__meta__ = __meta__;
  }

  override toString(): string & DocumentTypeDecoration<TResult, TVariables> {
    return this.value;
  }
}
export const RowFragmentDoc = new TypedDocumentString(`
    fragment Row on Resource {
  __typename
  id
  type
  displayName
  presence
  origin
  ... on ContainerRuntime {
    engineType
    host
    version
    connection
    problem
    notices
  }
  ... on ContainerInstance {
    containerId
    containerName
    state
    health
    exitCode
    group
    imageRef
    startedAt
    finishedAt
    containerProblem: problem
    failure
    restartCount
    oomKilled
    memoryLimitBytes
    runtime {
      id
    }
    ports {
      hostIp
      hostPort
      containerPort
      protocol
    }
  }
  ... on ContainerVolume {
    volumeName
  }
  ... on ContainerNetwork {
    networkName
  }
  ... on ContainerMount {
    mountType
    readOnly
  }
}
    `, {"fragmentName":"Row"}) as unknown as TypedDocumentString<RowFragment, unknown>;
export const PagingFragmentDoc = new TypedDocumentString(`
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
    `, {"fragmentName":"Paging"}) as unknown as TypedDocumentString<PagingFragment, unknown>;
export const CommandFragmentDoc = new TypedDocumentString(`
    fragment Command on Executable {
  id
  path
  version
  shadowed
}
    `, {"fragmentName":"Command"}) as unknown as TypedDocumentString<CommandFragment, unknown>;
export const EventFragmentDoc = new TypedDocumentString(`
    fragment Event on ContainerEvent {
  revision
  at
  action
  inferred
  runtimeId
  resourceId
  containerName
  previousName
  isHelper
  exitCode
  health
}
    `, {"fragmentName":"Event"}) as unknown as TypedDocumentString<EventFragment, unknown>;
export const ProbeFragmentDoc = new TypedDocumentString(`
    fragment Probe on HealthProbe {
  at
  exitCode
  output
}
    `, {"fragmentName":"Probe"}) as unknown as TypedDocumentString<ProbeFragment, unknown>;
export const MentionFragmentDoc = new TypedDocumentString(`
    fragment Mention on Resource {
  id
  type
  displayName
}
    `, {"fragmentName":"Mention"}) as unknown as TypedDocumentString<MentionFragment, unknown>;
export const PlaceFragmentDoc = new TypedDocumentString(`
    fragment Place on Placement {
  host
  satisfied
  view {
    path
  }
  container {
    ...Mention
  }
  findings {
    verdict
    reason
    requirement {
      command
    }
    executable {
      path
      version
    }
  }
}
    fragment Mention on Resource {
  id
  type
  displayName
}`, {"fragmentName":"Place"}) as unknown as TypedDocumentString<PlaceFragment, unknown>;
export const DomainFragmentDoc = new TypedDocumentString(`
    fragment Domain on SandboxDomain {
  boundaryId
  displayName
  strategy
  mechanism
  reason
}
    `, {"fragmentName":"Domain"}) as unknown as TypedDocumentString<DomainFragment, unknown>;
export const SnapshotFragmentDoc = new TypedDocumentString(`
    fragment Snapshot on Snapshot {
  id
  label
  createdAt
  expiresAt
  isUndo
  sizeBytes
  exclude
  domains {
    ...Domain
  }
  warnings {
    message
  }
}
    fragment Domain on SandboxDomain {
  boundaryId
  displayName
  strategy
  mechanism
  reason
}`, {"fragmentName":"Snapshot"}) as unknown as TypedDocumentString<SnapshotFragment, unknown>;
export const SandboxFragmentDoc = new TypedDocumentString(`
    fragment Sandbox on Sandbox {
  id
  label
  base {
    ...Snapshot
  }
  checkpoints {
    ...Snapshot
  }
}
    fragment Domain on SandboxDomain {
  boundaryId
  displayName
  strategy
  mechanism
  reason
}
fragment Snapshot on Snapshot {
  id
  label
  createdAt
  expiresAt
  isUndo
  sizeBytes
  exclude
  domains {
    ...Domain
  }
  warnings {
    message
  }
}`, {"fragmentName":"Sandbox"}) as unknown as TypedDocumentString<SandboxFragment, unknown>;
export const ChangeFragmentDoc = new TypedDocumentString(`
    fragment Change on FileChange {
  kind
  path
  isDirectory
}
    `, {"fragmentName":"Change"}) as unknown as TypedDocumentString<ChangeFragment, unknown>;
export const PlannedRestoreFragmentDoc = new TypedDocumentString(`
    fragment PlannedRestore on RestorePlan {
  restores {
    boundaryId
  }
  restarts {
    id
    displayName
  }
  replaces {
    id
    displayName
    imageRef
  }
  needsForce
  undoExpiresAt
  warnings {
    message
  }
}
    `, {"fragmentName":"PlannedRestore"}) as unknown as TypedDocumentString<PlannedRestoreFragment, unknown>;
export const RoleDocument = new TypedDocumentString(`
    query Role {
  role
}
    `) as unknown as TypedDocumentString<RoleQuery, RoleQueryVariables>;
export const ServersDocument = new TypedDocumentString(`
    query Servers {
  servers {
    host
  }
}
    `) as unknown as TypedDocumentString<ServersQuery, ServersQueryVariables>;
export const DetailDocument = new TypedDocumentString(`
    query Detail($id: ID!) {
  node(id: $id) {
    ... on Resource {
      __typename
      ...Mention
      name
      description
      presence
      origin
      linkedProjects
      canCheckpoint
      properties
      parents {
        ...Mention
      }
    }
    ... on ContainerInstance {
      engineCreatedAt
      restartPolicy
      service
      networkAttachments {
        addresses
        network {
          ...Mention
        }
      }
      mounts {
        id
        target
        source
        mountType
        readOnly
        volume {
          ...Mention
        }
      }
    }
  }
}
    fragment Mention on Resource {
  id
  type
  displayName
}`) as unknown as TypedDocumentString<DetailQuery, DetailQueryVariables>;
export const ChildrenDocument = new TypedDocumentString(`
    query Children($ref: String!, $after: String) {
  resource(ref: $ref) {
    children(first: 20, after: $after) {
      totalCount
      pageInfo {
        ...Paging
      }
      nodes {
        ...Mention
      }
    }
  }
}
    fragment Mention on Resource {
  id
  type
  displayName
}
fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<ChildrenQuery, ChildrenQueryVariables>;
export const NeighboursDocument = new TypedDocumentString(`
    query Neighbours($ref: String!, $after: String) {
  resource(ref: $ref) {
    links(kinds: [REFERENCES, EQUIVALENCE], first: 20, after: $after) {
      totalCount
      pageInfo {
        ...Paging
      }
      nodes {
        id
        kind
        coherence
        from {
          ...Mention
          parents {
            ...Mention
          }
        }
        to {
          ...Mention
          parents {
            ...Mention
          }
        }
      }
    }
  }
}
    fragment Mention on Resource {
  id
  type
  displayName
}
fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<NeighboursQuery, NeighboursQueryVariables>;
export const PathViewsDocument = new TypedDocumentString(`
    query PathViews($container: String!, $path: String!) {
  pathViews(container: $container, path: $path) {
    host
    path
    writable
    coherence
    container {
      ...Mention
    }
  }
}
    fragment Mention on Resource {
  id
  type
  displayName
}`) as unknown as TypedDocumentString<PathViewsQuery, PathViewsQueryVariables>;
export const WhichDocument = new TypedDocumentString(`
    query Which($ref: String!, $command: String!) {
  container(ref: $ref) {
    execEnv {
      which(command: $command, maxAgeSeconds: 0) {
        ...Command
      }
    }
  }
}
    fragment Command on Executable {
  id
  path
  version
  shadowed
}`) as unknown as TypedDocumentString<WhichQuery, WhichQueryVariables>;
export const ExecutablesDocument = new TypedDocumentString(`
    query Executables($ref: String!, $after: String) {
  container(ref: $ref) {
    execEnv {
      executables(first: 20, after: $after) {
        totalCount
        pageInfo {
          ...Paging
        }
        nodes {
          ...Command
        }
      }
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Command on Executable {
  id
  path
  version
  shadowed
}`) as unknown as TypedDocumentString<ExecutablesQuery, ExecutablesQueryVariables>;
export const HistoryDocument = new TypedDocumentString(`
    query History($id: ID!, $after: String) {
  history(resourceId: $id, first: 10, after: $after) {
    totalCount
    pageInfo {
      ...Paging
    }
    nodes {
      revision
      at
      kind
      fields {
        field
        before
        after
      }
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<HistoryQuery, HistoryQueryVariables>;
export const PastEventsDocument = new TypedDocumentString(`
    query PastEvents($actions: [ContainerAction!], $search: String, $after: String) {
  revision
  containerEvents(order: TIME, actions: $actions, search: $search, after: $after) {
    pageInfo {
      ...Paging
    }
    nodes {
      ...Event
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Event on ContainerEvent {
  revision
  at
  action
  inferred
  runtimeId
  resourceId
  containerName
  previousName
  isHelper
  exitCode
  health
}`) as unknown as TypedDocumentString<PastEventsQuery, PastEventsQueryVariables>;
export const EventsDocument = new TypedDocumentString(`
    subscription Events($actions: [ContainerAction!], $after: Revision) {
  containerEvents(actions: $actions, after: $after) {
    ...Event
  }
}
    fragment Event on ContainerEvent {
  revision
  at
  action
  inferred
  runtimeId
  resourceId
  containerName
  previousName
  isHelper
  exitCode
  health
}`) as unknown as TypedDocumentString<EventsSubscription, EventsSubscriptionVariables>;
export const SuccessorDocument = new TypedDocumentString(`
    query Successor($id: ID!) {
  successor(id: $id) {
    ...Mention
  }
}
    fragment Mention on Resource {
  id
  type
  displayName
}`) as unknown as TypedDocumentString<SuccessorQuery, SuccessorQueryVariables>;
export const HealthProbesDocument = new TypedDocumentString(`
    query HealthProbes($ref: String!) {
  container(ref: $ref) {
    healthProbes {
      ...Probe
    }
  }
}
    fragment Probe on HealthProbe {
  at
  exitCode
  output
}`) as unknown as TypedDocumentString<HealthProbesQuery, HealthProbesQueryVariables>;
export const LogAccessDocument = new TypedDocumentString(`
    query LogAccess {
  mayReadLogs
}
    `) as unknown as TypedDocumentString<LogAccessQuery, LogAccessQueryVariables>;
export const LogsDocument = new TypedDocumentString(`
    subscription Logs($filter: LogFilter!, $last: Int!, $after: String) {
  logs(filter: $filter, last: $last, after: $after) {
    cursor
    skipped
    lines {
      containerName
      at
      stream
      text
      partial
    }
    problems {
      containerName
      message
    }
  }
}
    `) as unknown as TypedDocumentString<LogsSubscription, LogsSubscriptionVariables>;
export const UsageDocument = new TypedDocumentString(`
    subscription Usage($ids: [ID!]!) {
  usage(filter: {ids: $ids}) {
    container {
      id
    }
    at
    problem
    cpuPercent
    memoryBytes
    networkReceivedBytes
    networkSentBytes
    processes
  }
}
    `) as unknown as TypedDocumentString<UsageSubscription, UsageSubscriptionVariables>;
export const ControlEventsDocument = new TypedDocumentString(`
    query ControlEvents($id: ID!, $after: String) {
  controlEvents(resourceId: $id, first: 5, after: $after) {
    totalCount
    pageInfo {
      ...Paging
    }
    nodes {
      revision
      at
      action
      role
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<ControlEventsQuery, ControlEventsQueryVariables>;
export const StartDocument = new TypedDocumentString(`
    mutation Start($ref: String!) {
  containerStart(ref: $ref) {
    revision
  }
}
    `) as unknown as TypedDocumentString<StartMutation, StartMutationVariables>;
export const StopDocument = new TypedDocumentString(`
    mutation Stop($ref: String!) {
  containerStop(ref: $ref) {
    revision
  }
}
    `) as unknown as TypedDocumentString<StopMutation, StopMutationVariables>;
export const RestartDocument = new TypedDocumentString(`
    mutation Restart($ref: String!) {
  containerRestart(ref: $ref) {
    revision
  }
}
    `) as unknown as TypedDocumentString<RestartMutation, RestartMutationVariables>;
export const PauseDocument = new TypedDocumentString(`
    mutation Pause($ref: String!) {
  containerPause(ref: $ref) {
    revision
  }
}
    `) as unknown as TypedDocumentString<PauseMutation, PauseMutationVariables>;
export const UnpauseDocument = new TypedDocumentString(`
    mutation Unpause($ref: String!) {
  containerUnpause(ref: $ref) {
    revision
  }
}
    `) as unknown as TypedDocumentString<UnpauseMutation, UnpauseMutationVariables>;
export const ExecDocument = new TypedDocumentString(`
    mutation Exec($input: ExecInput!) {
  containerExec(input: $input) {
    exitCode
    stdout
    stderr
    timedOut
    stillRuns
    truncated
  }
}
    `) as unknown as TypedDocumentString<ExecMutation, ExecMutationVariables>;
export const PlacesDocument = new TypedDocumentString(`
    subscription Places($requirements: [RequirementInput!]!, $filter: PlacementFilter) {
  placements(requirements: $requirements, filter: $filter) {
    ...Place
  }
}
    fragment Mention on Resource {
  id
  type
  displayName
}
fragment Place on Placement {
  host
  satisfied
  view {
    path
  }
  container {
    ...Mention
  }
  findings {
    verdict
    reason
    requirement {
      command
    }
    executable {
      path
      version
    }
  }
}`) as unknown as TypedDocumentString<PlacesSubscription, PlacesSubscriptionVariables>;
export const LookAgainDocument = new TypedDocumentString(`
    query LookAgain($requirements: [RequirementInput!]!, $filter: PlacementFilter) {
  whereCanRun(requirements: $requirements, filter: $filter, maxAgeSeconds: 0) {
    satisfied
  }
}
    `) as unknown as TypedDocumentString<LookAgainQuery, LookAgainQueryVariables>;
export const PlanDocument = new TypedDocumentString(`
    query Plan($input: SnapshotInput!) {
  sandboxPlan(input: $input) {
    domains {
      ...Domain
    }
    warnings {
      code
      message
      resourceId
    }
  }
}
    fragment Domain on SandboxDomain {
  boundaryId
  displayName
  strategy
  mechanism
  reason
}`) as unknown as TypedDocumentString<PlanQuery, PlanQueryVariables>;
export const UncoveredResourceDocument = new TypedDocumentString(`
    query UncoveredResource($id: ID!) {
  node(id: $id) {
    __typename
    ... on FsDirectory {
      host
      path
      inContainer {
        id
      }
    }
    ... on ContainerMount {
      mountType
      readOnly
      target
      container {
        id
      }
      root {
        type
      }
    }
  }
}
    `) as unknown as TypedDocumentString<UncoveredResourceQuery, UncoveredResourceQueryVariables>;
export const RegisterDirectoryDocument = new TypedDocumentString(`
    mutation RegisterDirectory($directory: PathSpec!) {
  resourceAdd(
    input: {spec: {fsDirectory: $directory}, sandboxStrategy: COPY_ON_WRITE}
  ) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<RegisterDirectoryMutation, RegisterDirectoryMutationVariables>;
export const SetCopyOnWriteDocument = new TypedDocumentString(`
    mutation SetCopyOnWrite($ref: String!) {
  resourceUpdate(input: {ref: $ref, sandboxStrategy: COPY_ON_WRITE}) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<SetCopyOnWriteMutation, SetCopyOnWriteMutationVariables>;
export const SnapshotsDocument = new TypedDocumentString(`
    query Snapshots($after: String) {
  snapshots(after: $after) {
    pageInfo {
      ...Paging
    }
    nodes {
      ...Snapshot
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Domain on SandboxDomain {
  boundaryId
  displayName
  strategy
  mechanism
  reason
}
fragment Snapshot on Snapshot {
  id
  label
  createdAt
  expiresAt
  isUndo
  sizeBytes
  exclude
  domains {
    ...Domain
  }
  warnings {
    message
  }
}`) as unknown as TypedDocumentString<SnapshotsQuery, SnapshotsQueryVariables>;
export const OpenSandboxesDocument = new TypedDocumentString(`
    query OpenSandboxes($after: String) {
  sandboxes(states: [OPEN], after: $after) {
    pageInfo {
      ...Paging
    }
    nodes {
      ...Sandbox
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Domain on SandboxDomain {
  boundaryId
  displayName
  strategy
  mechanism
  reason
}
fragment Snapshot on Snapshot {
  id
  label
  createdAt
  expiresAt
  isUndo
  sizeBytes
  exclude
  domains {
    ...Domain
  }
  warnings {
    message
  }
}
fragment Sandbox on Sandbox {
  id
  label
  base {
    ...Snapshot
  }
  checkpoints {
    ...Snapshot
  }
}`) as unknown as TypedDocumentString<OpenSandboxesQuery, OpenSandboxesQueryVariables>;
export const ClosedSandboxesDocument = new TypedDocumentString(`
    query ClosedSandboxes($after: String) {
  sandboxes(states: [COMMITTED, ROLLED_BACK], after: $after) {
    pageInfo {
      ...Paging
    }
    nodes {
      label
      sandboxState
      base {
        id
      }
      checkpoints {
        id
      }
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<ClosedSandboxesQuery, ClosedSandboxesQueryVariables>;
export const SnapshotChangesDocument = new TypedDocumentString(`
    subscription SnapshotChanges {
  snapshotChanges {
    ids
  }
}
    `) as unknown as TypedDocumentString<SnapshotChangesSubscription, SnapshotChangesSubscriptionVariables>;
export const OwnBytesDocument = new TypedDocumentString(`
    query OwnBytes($id: ID!) {
  node(id: $id) {
    __typename
    ... on Snapshot {
      ownBytes
    }
  }
}
    `) as unknown as TypedDocumentString<OwnBytesQuery, OwnBytesQueryVariables>;
export const DiffDocument = new TypedDocumentString(`
    query Diff($id: ID!, $to: ID, $boundaryId: ID!, $exclude: [String!], $first: Int, $after: String) {
  node(id: $id) {
    __typename
    ... on Snapshot {
      diff(
        to: $to
        boundaryId: $boundaryId
        exclude: $exclude
        first: $first
        after: $after
      ) {
        totalCount
        pageInfo {
          ...Paging
        }
        nodes {
          ...Change
        }
      }
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Change on FileChange {
  kind
  path
  isDirectory
}`) as unknown as TypedDocumentString<DiffQuery, DiffQueryVariables>;
export const PatchDocument = new TypedDocumentString(`
    query Patch($id: ID!, $to: ID, $boundaryId: ID!, $pattern: String!) {
  node(id: $id) {
    __typename
    ... on Snapshot {
      diff(to: $to, boundaryId: $boundaryId, include: [$pattern]) {
        nodes {
          path
          patch
        }
      }
    }
  }
}
    `) as unknown as TypedDocumentString<PatchQuery, PatchQueryVariables>;
export const RestorePlanDocument = new TypedDocumentString(`
    query RestorePlan($id: ID!, $only: [RestoreSelection!]) {
  node(id: $id) {
    __typename
    ... on Snapshot {
      restorePlan(only: $only) {
        ...PlannedRestore
      }
    }
  }
}
    fragment PlannedRestore on RestorePlan {
  restores {
    boundaryId
  }
  restarts {
    id
    displayName
  }
  replaces {
    id
    displayName
    imageRef
  }
  needsForce
  undoExpiresAt
  warnings {
    message
  }
}`) as unknown as TypedDocumentString<RestorePlanQuery, RestorePlanQueryVariables>;
export const RunningOperationsDocument = new TypedDocumentString(`
    query RunningOperations {
  operations(statuses: [RUNNING]) {
    nodes {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<RunningOperationsQuery, RunningOperationsQueryVariables>;
export const ProgressDocument = new TypedDocumentString(`
    subscription Progress($id: ID!) {
  operation(id: $id) {
    status
    step
    bytesDone
    bytesTotal
    error {
      message
    }
    warnings {
      message
    }
    undo {
      ...Snapshot
    }
  }
}
    fragment Domain on SandboxDomain {
  boundaryId
  displayName
  strategy
  mechanism
  reason
}
fragment Snapshot on Snapshot {
  id
  label
  createdAt
  expiresAt
  isUndo
  sizeBytes
  exclude
  domains {
    ...Domain
  }
  warnings {
    message
  }
}`) as unknown as TypedDocumentString<ProgressSubscription, ProgressSubscriptionVariables>;
export const TakeSnapshotDocument = new TypedDocumentString(`
    mutation TakeSnapshot($input: SnapshotInput!) {
  operation: snapshotCreate(input: $input, wait: false) {
    id
  }
}
    `) as unknown as TypedDocumentString<TakeSnapshotMutation, TakeSnapshotMutationVariables>;
export const RestoreDocument = new TypedDocumentString(`
    mutation Restore($id: ID!, $only: [RestoreSelection!], $force: Boolean) {
  operation: snapshotRestore(id: $id, only: $only, force: $force, wait: false) {
    id
  }
}
    `) as unknown as TypedDocumentString<RestoreMutation, RestoreMutationVariables>;
export const DeleteSnapshotDocument = new TypedDocumentString(`
    mutation DeleteSnapshot($id: ID!) {
  snapshotDelete(id: $id) {
    removedId
  }
}
    `) as unknown as TypedDocumentString<DeleteSnapshotMutation, DeleteSnapshotMutationVariables>;
export const OpenSandboxDocument = new TypedDocumentString(`
    mutation OpenSandbox($input: SnapshotInput!, $allowUncovered: Boolean) {
  operation: sandboxOpen(
    input: $input
    allowUncovered: $allowUncovered
    wait: false
  ) {
    id
  }
}
    `) as unknown as TypedDocumentString<OpenSandboxMutation, OpenSandboxMutationVariables>;
export const CheckpointDocument = new TypedDocumentString(`
    mutation Checkpoint($id: ID!) {
  operation: sandboxCheckpoint(id: $id, wait: false) {
    id
  }
}
    `) as unknown as TypedDocumentString<CheckpointMutation, CheckpointMutationVariables>;
export const CommitDocument = new TypedDocumentString(`
    mutation Commit($id: ID!) {
  operation: sandboxCommit(id: $id, wait: false) {
    id
  }
}
    `) as unknown as TypedDocumentString<CommitMutation, CommitMutationVariables>;
export const RollBackDocument = new TypedDocumentString(`
    mutation RollBack($id: ID!, $checkpoint: ID, $only: [RestoreSelection!], $force: Boolean) {
  operation: sandboxRollback(
    id: $id
    checkpoint: $checkpoint
    only: $only
    force: $force
    wait: false
  ) {
    id
  }
}
    `) as unknown as TypedDocumentString<RollBackMutation, RollBackMutationVariables>;