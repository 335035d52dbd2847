import { z } from 'zod';
import { labelValue } from '../../model/resource.js';

import type { ContainerState } from '../../model/vocabulary.js';
import type { AttachmentReading, ContainerReading } from '../engine.js';
import { failureOf, parseEnvironment, variablesOf } from '../readings.js';
import type { Dialect } from './handshake.js';
import { MountPoints, MountSettings, readMounts } from './mounts.js';
import { networkNameOf } from './inventory.js';
import { PortMap, readPorts } from './ports.js';
import {
  byText,
  entriesOf,
  health,
  imageId,
  instant,
  labels,
  listOf,
  optionalText,
} from '../reply-schemas.js';

const STATES = new Map<string, ContainerState>([
  ['created', 'created'],
  ['running', 'running'],
  ['paused', 'paused'],
  ['restarting', 'restarting'],
  ['exited', 'stopped'],
  ['removing', 'removing'],
  ['dead', 'dead'],
  // Podman's own. While it is stopping, its process is still there.
  ['configured', 'created'],
  ['initialized', 'created'],
  ['stopping', 'running'],
  ['stopped', 'stopped'],
]);

const Endpoint = z.object({
  NetworkID: optionalText,
  IPAddress: optionalText,
  GlobalIPv6Address: optionalText,
  Aliases: listOf(z.string()),
});

export const ContainerInspect = z.compile(
  z.object({
    Id: z.string(),
    Name: z.string(),
    Created: instant,
    Image: imageId.nullish(),
    Platform: optionalText,
    RestartCount: z.int32().nullish(),
    State: z.object({
      Status: z.string(),
      Pid: z.number().nullish(),
      ExitCode: z.number().nullish(),
      Error: optionalText,
      OOMKilled: z.boolean().nullish(),
      StartedAt: instant,
      FinishedAt: instant,
      Health: z.object({ Status: health }).nullish(),
    }),
    Config: z.object({
      Image: optionalText,
      Hostname: optionalText,
      User: optionalText,
      WorkingDir: optionalText,
      Env: listOf(z.string()),
      Shell: listOf(z.string()),
      Labels: labels,
    }),
    HostConfig: MountSettings.extend({
      ReadonlyRootfs: z.boolean().nullish(),
      Memory: z.number().nullish(),
      RestartPolicy: z.object({ Name: optionalText, MaximumRetryCount: z.number().nullish() }).nullish(),
      NetworkMode: optionalText,
      GroupAdd: listOf(z.string()),
      PortBindings: PortMap,
    }),
    Mounts: MountPoints,
    NetworkSettings: z.object({ Ports: PortMap, Networks: entriesOf(Endpoint.nullable()) }).nullish(),
  }),
);
export type ContainerInspect = z.infer<typeof ContainerInspect>;

export function readContainer(
  inspect: ContainerInspect,
  dialect: Dialect,
  pod: string | null,
): ContainerReading {
  const { State, Config, HostConfig, NetworkSettings } = inspect;
  const state = stateOf(State.Status);
  const alive = state === 'running' || state === 'paused';
  const environment = environmentOf(inspect);
  // A stopped container has its ports only in its settings, where they mean nothing on the host's network.
  const settingsPorts = HostConfig.NetworkMode === 'host' ? [] : HostConfig.PortBindings;

  return {
    facts: {
      containerId: inspect.Id,
      containerName: inspect.Name.replace(/^\//, ''),
      namespace: null,
      group: labelValue(Config.Labels, 'com.docker.compose.project') ?? pod,
      state,
      // Docker reports every container as unhealthy once its checks have stopped.
      health: (state === 'running' && State.Health?.Status) || null,
      exitCode: alive ? null : exitCodeOf(State),
      imageRef: Config.Image,
      imageId: inspect.Image || null,
      pid: (alive && State.Pid) || null,
      hostname: Config.Hostname,
      workingDir: Config.WorkingDir ?? '/',
      readOnlyRoot: HostConfig.ReadonlyRootfs ?? false,
      engineCreatedAt: inspect.Created,
      startedAt: State.StartedAt,
      finishedAt: State.FinishedAt,
      labels: Config.Labels,
      ...(!alive && State.Error && { failure: failureOf(State.Error) }),
      ...(State.OOMKilled && { oomKilled: true }),
      restartCount: inspect.RestartCount ?? 0,
      restartPolicy: restartPolicyOf(HostConfig),
      ...(HostConfig.Memory && { memoryLimitBytes: HostConfig.Memory }),
    },
    attachments: (NetworkSettings?.Networks ?? [])
      .map(([name, endpoint]) => readAttachment(networkNameOf(name, dialect), endpoint))
      .toSorted(byText((attachment) => attachment.networkName)),
    mounts: readMounts(inspect.Mounts, HostConfig, dialect),
    ports: readPorts(alive ? (NetworkSettings?.Ports ?? []) : settingsPorts),
    execEnv: {
      ...variablesOf(environment),
      shell: environment.get('SHELL') ?? Config.Shell[0] ?? null,
      os: inspect.Platform,
      architecture: null,
      user: Config.User,
      ...(HostConfig.GroupAdd.length > 0 && { extraGroups: HostConfig.GroupAdd }),
      workingDir: Config.WorkingDir ?? '/',
    },
  };
}

export function stateOf(status: string): ContainerState {
  return STATES.get(status.toLowerCase()) ?? 'unknown';
}

/** Podman keeps no code for a start that failed. */
function exitCodeOf({ ExitCode, FinishedAt, Error }: ContainerInspect['State']): number | null {
  return Error ? ExitCode || null : FinishedAt === null ? null : (ExitCode ?? null);
}

function restartPolicyOf({ RestartPolicy }: ContainerInspect['HostConfig']): string {
  const [name, retries] = [RestartPolicy?.Name ?? 'no', RestartPolicy?.MaximumRetryCount];
  return name === 'on-failure' && retries ? `${name}:${retries}` : name;
}

export function environmentOf({ Config }: ContainerInspect): Map<string, string> {
  return parseEnvironment(Config.Env);
}

function readAttachment(networkName: string, endpoint: z.infer<typeof Endpoint> | null): AttachmentReading {
  return {
    networkName,
    networkKey: endpoint?.NetworkID ?? null,
    addresses: [endpoint?.IPAddress, endpoint?.GlobalIPv6Address].filter((address) => address != null),
    aliases: [...new Set(endpoint?.Aliases)].toSorted(),
  };
}
