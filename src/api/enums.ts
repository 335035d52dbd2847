import type { EnumRef } from '@pothos/core';
import { TYPE_TABLE } from '../model/resource-types.js';
import type * as Word from '../model/vocabulary.js';
import { RESOURCE_TYPES } from '../model/vocabulary.js';
import { builder, type SchemaTypes } from './builder.js';

/** An enum whose values are the model's string literals in upper case, each with its description. */
export function defineEnum<T extends string>(
  name: string,
  description: string,
  descriptions: Readonly<Record<T, string>>,
): EnumRef<SchemaTypes, T, T> {
  const values = Object.entries<string>(descriptions).map(
    ([value, meaning]) =>
      [value.toUpperCase().replaceAll('-', '_'), { value, description: meaning }] as const,
  );
  return builder.enumType(name, { description, values: Object.fromEntries(values) }) as EnumRef<
    SchemaTypes,
    T,
    T
  >;
}

export const ResourceType = defineEnum(
  'ResourceType',
  'The kinds of resource.',
  Object.fromEntries(RESOURCE_TYPES.map((type) => [type, TYPE_TABLE[type].description])) as Record<
    Word.ResourceType,
    string
  >,
);

export const Classification = defineEnum<Word.Classification>(
  'Classification',
  'Whether a resource has a place.',
  {
    physical: 'It exists on a machine.',
    virtual: 'It exists only in the graph, to tie others together.',
  },
);

export const SandboxStrategy = defineEnum<Word.SandboxStrategy>(
  'SandboxStrategy',
  'How a resource is kept for a rollback.',
  {
    git_worktree:
      'A copy of a directory, as with COPY_ON_WRITE. Its fork has its own repository, on a branch of its own.',
    copy_on_write: 'A copy of a directory.',
    transaction_rollback: 'A database transaction. No resource can do this, so it falls back to NONE.',
    snapshot: 'A snapshot by its engine.',
    none: 'It is not kept.',
  },
);

export const Origin = defineEnum<Word.Origin>('Origin', 'How a resource came into the graph.', {
  discovered: 'Found by Portolan. It goes when its source no longer has it.',
  registered: 'Added or updated by a user. It stays until a user removes it.',
});

export const Presence = defineEnum<Word.Presence>(
  'Presence',
  'How far what the graph says of a resource holds now.',
  {
    present: 'It is there, as described.',
    stale: 'Its runtime cannot be reached; this is the last that was seen.',
    missing: 'Registered by a user, but not there now.',
  },
);

export const LinkKind = defineEnum<Word.LinkKind>('LinkKind', 'What a link means.', {
  contains: 'From a parent to what it contains.',
  equivalence: 'From a virtual parent to one of its equivalent members.',
  references: 'From a resource to one that it depends on.',
});

export const Coherence = defineEnum<Word.Coherence>(
  'Coherence',
  'Whether equivalent resources share their storage.',
  {
    transparent: 'The same storage: a write on one side shows at once on the other.',
    independent: 'Separate copies.',
  },
);

export const EngineType = defineEnum<Word.EngineType>(
  'EngineType',
  'A kind of container engine. Incus counts as LXD.',
  {
    docker: 'Docker, or an engine that answers like it.',
    podman: 'Podman.',
    containerd: 'containerd.',
    lxc: 'LXC.',
    lxd: 'LXD or Incus.',
    'cri-o': "CRI-O, or any other runtime that is watched through CRI. A runtime's `engineName` says which.",
    other: 'Any other.',
  },
);

export const ConnectionState = defineEnum<Word.ConnectionState>(
  'ConnectionState',
  'How Portolan stands with an engine.',
  {
    syncing: 'It is being read for the first time since the server started.',
    live: 'The graph follows it.',
    unreachable: 'It does not answer. Its resources are STALE.',
    unmanaged: 'There is nothing to ask. It holds what users declare.',
  },
);

export const ContainerState = defineEnum<Word.ContainerState>(
  'ContainerState',
  'Where a container is in its life.',
  {
    created: 'It was never started.',
    running: 'Its process runs.',
    paused: 'Its processes are frozen.',
    restarting: 'It has exited, and its engine is about to start it again.',
    stopped: 'It has exited.',
    removing: 'Its engine is deleting it.',
    dead: 'Its engine failed to delete it.',
    unknown: 'Its engine does not say, or it is not there.',
  },
);

export const Health = defineEnum<Word.Health>('Health', "The result of a container's health check.", {
  starting: 'There is no result yet.',
  healthy: 'The check passes.',
  unhealthy: 'The check has failed too often.',
});

export const MountType = defineEnum<Word.MountType>('MountType', 'What is mounted.', {
  bind: 'A path of the host.',
  volume: 'A volume.',
  tmpfs: 'Memory.',
  npipe: 'A named pipe of Windows.',
  other: 'Something else, such as an image.',
});

export const Propagation = defineEnum<Word.Propagation>(
  'Propagation',
  'Which way mounts made below a bind mount are passed on.',
  {
    rprivate: 'Neither way, at any depth.',
    private: 'Neither way.',
    rshared: 'Both ways, at any depth.',
    shared: 'Both ways.',
    rslave: 'From the host into the container, at any depth.',
    slave: 'From the host into the container.',
  },
);

export const Scope = defineEnum<Word.Scope>('Scope', 'How far a volume or network reaches.', {
  local: 'One machine.',
  swarm: 'A swarm.',
  global: 'A cluster.',
});

export const Protocol = defineEnum<Word.Protocol>('Protocol', 'The transport protocol of a port.', {
  tcp: 'TCP.',
  udp: 'UDP.',
  sctp: 'SCTP.',
});

export const ChangeKind = defineEnum<Word.ChangeKind>('ChangeKind', 'What happened to something.', {
  added: 'It is new.',
  updated: 'It is different.',
  removed: 'It is no longer there.',
});

export const ContainerProblem = defineEnum<Word.ContainerProblem>(
  'ContainerProblem',
  'Why a container needs attention. Where several apply, it is the first.',
  {
    start_failed: 'Its last start failed. `failure` has the reason.',
    restart_loop:
      'Its restart policy has restarted it more than once, and it has not run for ten minutes since.',
    out_of_memory: 'It ended because the kernel killed a process for lack of memory.',
    crashed: 'It exited with a code other than 0, or those that a stop causes: 130, 137 and 143.',
    unhealthy: 'Its health check fails.',
  },
);

export const ContainerAction = defineEnum<Word.ContainerAction>(
  'ContainerAction',
  "A step in a container's life.",
  {
    created: 'It was made.',
    started: 'Its process started.',
    paused: 'It was frozen.',
    unpaused: 'It was thawed.',
    exited: 'Its process ended.',
    out_of_memory: 'The kernel killed one of its processes for lack of memory.',
    health_changed: 'Its health check has a new result.',
    renamed: 'It got a new name.',
    removed: 'It was deleted.',
  },
);
