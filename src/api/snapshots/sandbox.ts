import type { Sandbox } from '../../snapshots/records.js';
import { containersOfSandbox } from '../../snapshots/sandbox-containers.js';
import { builder } from '../builder.js';
import { defineEnum } from '../enums.js';
import { connectionOf, pageArgs, pageOf } from '../pagination.js';
import { ContainerRef, NodeRef, SandboxRef, SnapshotRef } from '../refs.js';

const SandboxState = defineEnum<Sandbox['state']>(
  'SandboxState',
  'Whether a sandbox can still be rolled back.',
  {
    open: 'It can.',
    committed: 'Its changes were kept.',
    rolled_back: 'Its changes were undone.',
    discarded: 'It was a fork, and has been removed.',
  },
);

SandboxRef.implement({
  description: 'A snapshot plus a claim: no two open sandboxes cover the same storage.',
  interfaces: [NodeRef],
  fields: (t) => ({
    label: t.exposeString('label', { nullable: true, description: 'What a user called it.' }),
    sandboxState: t.expose('state', { type: SandboxState, description: 'Open, or how it was closed.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was opened.' }),
    base: t.field({
      type: SnapshotRef,
      nullable: true,
      description: 'Null once the sandbox is closed and its snapshots are gone.',
      resolve: ({ baseId }, _, { catalog }) => catalog.readySnapshot(baseId),
    }),
    containers: t.field({
      type: [ContainerRef],
      description: 'Its containers as they are now, with those that have taken the names of removed ones.',
      resolve: (sandbox, _, { graph, catalog }) => containersOfSandbox(graph, catalog, sandbox),
    }),
    checkpoints: t.field({
      type: [SnapshotRef],
      description: 'Oldest first.',
      resolve: (sandbox, _, { sandboxes }) => sandboxes.checkpointsOf(sandbox),
    }),
  }),
});

const SandboxConnection = connectionOf<Sandbox>(SandboxRef);

builder.queryField('sandboxes', (t) =>
  t.field({
    type: SandboxConnection,
    description: 'Oldest first.',
    args: {
      states: t.arg({ type: [SandboxState], description: 'Only those in these states.' }),
      ...pageArgs(t.arg),
    },
    resolve: (_, args, { catalog, limits }) =>
      pageOf(
        catalog.all('sandbox').filter(({ state }) => args.states?.includes(state) ?? true),
        args,
        limits,
      ),
  }),
);
