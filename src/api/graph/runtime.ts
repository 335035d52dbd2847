import { containerMatcher } from '../../graph/filters.js';
import { dependentsOfType } from '../../graph/traversal.js';
import { engineNameOf } from '../../model/engine-names.js';
import { builder } from '../builder.js';
import { ConnectionState, EngineType } from '../enums.js';
import { ContainerFilterInput } from './filters.js';
import { pageArgs, pageOf } from '../pagination.js';
import {
  ContainerConnection,
  ImageConnection,
  NetworkConnection,
  RuntimeRef,
  VolumeConnection,
} from '../refs.js';
import { fact, implementResource, pageOfDependents } from './resource-fields.js';

implementResource(RuntimeRef, 'container-runtime', (t) => ({
  engineType: t.field({
    type: EngineType,
    ...fact('engineType', 'Which engine it is, by its own word once it has answered.'),
  }),
  engineName: t.string({
    description:
      'Its engine as people call it, such as `docker`, or `containerd (CRI)` for a CRI runtime. For display only.',
    resolve: ({ facts }) => engineNameOf(facts),
  }),
  socketPath: t.string({ nullable: true, ...fact('socketPath', 'Its socket, where that is local.') }),
  endpoint: t.string({ nullable: true, ...fact('endpoint', 'The URL that it is reached at.') }),
  version: t.string({ nullable: true, ...fact('version', "The engine's version.") }),
  apiVersion: t.string({
    nullable: true,
    ...fact('apiVersion', 'The version of its API that Portolan speaks to it.'),
  }),
  host: t.string(
    fact(
      'host',
      "The machine that the engine runs on: the server's host name for a local socket, else the endpoint's.",
    ),
  ),
  connection: t.field({ type: ConnectionState, ...fact('connection', 'Whether the graph follows it.') }),
  problem: t.string({
    nullable: true,
    ...fact('problem', 'Why it is unreachable, and what to do about it.'),
  }),
  notices: t.stringList(
    fact('notices', 'What cannot be read although the engine answers, and so may be out of date.'),
  ),
  containers: t.field({
    type: ContainerConnection,
    description: 'Its containers, in every state.',
    args: { filter: t.arg({ type: ContainerFilterInput, description: 'Which ones.' }), ...pageArgs(t.arg) },
    resolve: ({ id }, args, { graph, limits }) =>
      pageOf(
        dependentsOfType(graph, id, 'container-instance').filter(containerMatcher(graph, args.filter)),
        args,
        limits,
      ),
  }),
  images: t.field({
    type: ImageConnection,
    description: 'Its images.',
    args: pageArgs(t.arg),
    resolve: pageOfDependents('container-image'),
  }),
  volumes: t.field({
    type: VolumeConnection,
    description: 'Its volumes.',
    args: pageArgs(t.arg),
    resolve: pageOfDependents('container-volume'),
  }),
  networks: t.field({
    type: NetworkConnection,
    description: 'Its networks.',
    args: pageArgs(t.arg),
    resolve: pageOfDependents('container-network'),
  }),
}));

builder.queryField('runtimes', (t) =>
  t.field({
    type: [RuntimeRef],
    description: 'Every engine, whether it can be reached or not.',
    resolve: (_root, _args, { graph }) => graph.ofType('container-runtime'),
  }),
);
