// The fields that a sandbox token may use. Every other is closed to it.
import {
  checkpointWithinQuota,
  diffWithinScope,
  forkWithinQuota,
  hideForRuntime,
  onlyOwnContainers,
  pathViewsWithinScope,
  placementsWithinScope,
  planWithinScope,
  restoreWithinQuota,
  rollbackWithinQuota,
  startIfChecked,
  withOwnContainerFilter,
  withOwnLogFilter,
  type Restriction,
} from './restrictions.js';

/** True for a field that reads only its parent, or the request's `graph` and `catalog`, which show only the token's scope. */
type Rule = true | Restriction;

const open = (names: string): Record<string, Rule> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, true]));

const RESOURCE = {
  ...open('id type typeName name displayName description origin presence createdAt updatedAt contentHash'),
  ...open(
    'classification isPhysical isVirtual isReadOnly canSandbox canCheckpoint capabilities sandboxStrategy',
  ),
  location: hideForRuntime,
  properties: hideForRuntime,
};
const resource = (names: string): Record<string, Rule> => ({ ...RESOURCE, ...open(names) });
const FS_ENTRY = 'host inContainer path';

const OPEN_FIELDS: Readonly<Record<string, Readonly<Record<string, Rule>>>> = {
  Query: {
    ...open(
      'role mayReadLogs ownSandbox node resource lookup resources container containers volume volumes images networks',
    ),
    ...open('sandboxes snapshots operations'),
    logs: withOwnLogFilter,
    usage: withOwnContainerFilter,
    whereCanRun: placementsWithinScope,
    pathViews: pathViewsWithinScope,
  },
  Mutation: {
    ...open('containerExec'),
    containerStart: startIfChecked,
    containerRestart: startIfChecked,
    sandboxCheckpoint: checkpointWithinQuota,
    sandboxRollback: rollbackWithinQuota,
    snapshotRestore: restoreWithinQuota,
    snapshotFork: forkWithinQuota,
  },
  Subscription: { ...open('operation'), logs: withOwnLogFilter, usage: withOwnContainerFilter },

  Node: open('id'),
  Resource: RESOURCE,
  Capabilities: open('readable writable sandboxable checkpointable'),
  KeyValue: open('key value'),
  ContainerRuntime: resource('engineType host connection'),
  ContainerInstance:
    resource(`containerId containerName namespace group service state health attention exitCode failure oomKilled
    restartCount restartPolicy memoryLimitBytes imageRef pid hostname workingDir engineCreatedAt startedAt finishedAt engineType
    label labels runtime image mounts ports execEnv networkAttachments healthProbes`),
  ContainerImage: resource(
    'imageId imageRef tags digest architecture os sizeBytes engineCreatedAt engineType runtime containers',
  ),
  ContainerVolume: resource('volumeName driver backingPath engineType labels runtime mountedBy'),
  ContainerNetwork: resource('networkName driver engineType runtime containers'),
  NetworkAttachment: open('network addresses aliases'),
  ContainerMount: resource('container mountType source target readOnly subpath volume'),
  ContainerPort: resource('container containerPort hostPort hostIp protocol'),
  ContainerExecEnv: resource(
    'container architecture os pathDirs shell user workingDir envVars which executables',
  ),
  Executable: resource(
    'command path realPath host inContainer interpreter shadowed sizeBytes version versionSource',
  ),
  FsDirectory: resource(FS_ENTRY),
  FsFile: resource(`${FS_ENTRY} sizeBytes`),
  PathView: open('host container mount path writable coherence'),
  Placement: open('host container satisfied findings view'),
  Finding: open('requirement verdict executable reason'),
  Requirement: open('command version'),

  LogBatch: open('lines cursor skipped problems'),
  LogLine: open('resourceId containerName at stream text partial'),
  LogProblem: open('resourceId containerName code message'),
  HealthProbe: open('at exitCode output'),
  ContainerUsage: open(
    'container at cpuPercent memoryBytes networkReceivedBytes networkSentBytes processes problem',
  ),
  ExecResult: open('exitCode stdout stdoutBase64 stderr timedOut stillRuns truncated'),
  ResourcePayload: open('resource revision'),

  Sandbox: open('id label sandboxState createdAt base checkpoints forkOf isFork parent containers diskBytes'),
  Snapshot: {
    ...open('id label createdAt sizeBytes isUndo expiresAt exclude hasMemory domains warnings locate'),
    diff: diffWithinScope,
    restorePlan: planWithinScope,
  },
  SandboxDomain: open('boundaryId boundary displayName strategy mechanism reason'),
  SnapshotLocation: open('boundaryId path'),
  FileChange: open('boundaryId kind path isDirectory patch'),
  RestorePlan: {
    ...open('restores needsForce undoExpiresAt warnings'),
    restarts: onlyOwnContainers,
    replaces: onlyOwnContainers,
  },
  Operation: open('id status step bytesDone bytesTotal error snapshot sandbox undo forks branches warnings'),
  OperationError: open('code message'),
  Warning: open('code message resourceId'),

  PageInfo: open('hasNextPage hasPreviousPage startCursor endCursor'),
  Connection: open('nodes edges pageInfo totalCount'),
  Edge: open('cursor node'),
};

/** Undefined for a closed field. All connections share their rules, and so do their edges. */
export function sandboxRuleOf(typeName: string, fieldName: string): Rule | undefined {
  const fields = OPEN_FIELDS[/(Connection|Edge)$/.exec(typeName)?.[1] ?? typeName];
  return fields && Object.hasOwn(fields, fieldName) ? fields[fieldName] : undefined;
}
