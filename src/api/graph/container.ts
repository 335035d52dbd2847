import { containerMatcher } from '../../graph/filters.js';
import { findContainer } from '../../graph/refs.js';
import { dependentsOfType, linkedResourceOfType } from '../../graph/traversal.js';
import { problemOf } from '../../model/container-problems.js';
import { serviceOf } from '../../model/compose.js';
import type { AttachmentFacts } from '../../model/facts.js';
import { isA, labelValue, type Network } from '../../model/resource.js';
import { engineIdOf } from '../../model/ids.js';
import { builder } from '../builder.js';
import { requirePresent } from '../context.js';
import { ContainerProblem, ContainerState, Health } from '../enums.js';
import { ContainerFilterInput } from './filters.js';
import { pageArgs, pageOf } from '../pagination.js';
import {
  ContainerConnection,
  ContainerRef,
  ExecEnvRef,
  ImageRef,
  MountRef,
  NetworkRef,
  PortRef,
} from '../refs.js';
import { CALLS_ENGINE_TO_REVEAL, labelsField, revealArg, revealLabels } from './labels.js';
import { fact, implementResource, runtimeFields } from './resource-fields.js';

const AttachmentRef = builder
  .objectRef<AttachmentFacts & { network: Network }>('NetworkAttachment')
  .implement({
    description: "A container's place on one network.",
    fields: (t) => ({
      network: t.expose('network', { type: NetworkRef, description: 'The network.' }),
      addresses: t.exposeStringList('addresses', {
        description: 'Its IP addresses there. None while it is stopped.',
      }),
      aliases: t.exposeStringList('aliases', { description: 'Its other DNS names there.' }),
    }),
  });

implementResource(
  ContainerRef,
  'container-instance',
  (t) => ({
    image: t.field({
      type: ImageRef,
      nullable: true,
      description: 'The image that it was made from. Null where its engine no longer lists that.',
      resolve: (container, _, { graph }) => linkedResourceOfType(graph, container, 'container-image'),
    }),
    containerId: t.string({
      nullable: true,
      description: "The engine's own id. Null only for a registered container that was never seen.",
      resolve: ({ facts }) => facts.containerId && engineIdOf(facts.containerId),
    }),
    containerName: t.string(fact('containerName', 'Its name on its engine.')),
    namespace: t.string({
      nullable: true,
      ...fact('namespace', 'The containerd namespace, LXD project or Kubernetes namespace.'),
    }),
    group: t.string({ nullable: true, ...fact('group', 'The Compose project or the pod.') }),
    service: t.string({
      nullable: true,
      description: 'The Compose service.',
      resolve: ({ facts }) => serviceOf(facts.labels),
    }),
    state: t.field({ type: ContainerState, ...fact('state', 'Where it is in its life.') }),
    health: t.field({
      type: Health,
      nullable: true,
      ...fact('health', 'Null unless it runs and has a health check.'),
    }),
    exitCode: t.float({
      nullable: true,
      ...fact('exitCode', 'How its process ended, or its start failed. Null until then, and while it runs.'),
    }),
    attention: t.field({
      type: ContainerProblem,
      nullable: true,
      description: 'Why it needs attention. Null where it does not.',
      resolve: problemOf,
    }),
    failure: t.string({ nullable: true, ...fact('failure', "The engine's reason why it could not start.") }),
    oomKilled: t.boolean({
      description: 'True where the kernel killed one of its processes for lack of memory, in its last run.',
      resolve: ({ facts }) => facts.oomKilled ?? false,
    }),
    restartCount: t.int({
      nullable: true,
      ...fact('restartCount', "Restarts by the engine's own policy. Null where the engine has none."),
    }),
    restartPolicy: t.string({
      nullable: true,
      ...fact('restartPolicy', 'As `--restart` takes it, such as `no`, `always` or `on-failure:3`.'),
    }),
    memoryLimitBytes: t.field({
      type: 'ByteCount',
      nullable: true,
      ...fact('memoryLimitBytes', 'Null where it has no limit, or that is not known.'),
    }),
    imageRef: t.string({ nullable: true, ...fact('imageRef', 'The name that its image was asked for by.') }),
    pid: t.int({ nullable: true, ...fact('pid', 'Its first process, as its engine sees it.') }),
    hostname: t.string({ nullable: true, ...fact('hostname', 'The host name inside it.') }),
    workingDir: t.string({ nullable: true, ...fact('workingDir', 'Where its process starts.') }),
    engineCreatedAt: t.field({
      type: 'DateTime',
      nullable: true,
      ...fact('engineCreatedAt', 'When its engine made it.'),
    }),
    startedAt: t.field({ type: 'DateTime', nullable: true, ...fact('startedAt', 'When it last started.') }),
    finishedAt: t.field({ type: 'DateTime', nullable: true, ...fact('finishedAt', 'When it last exited.') }),
    label: t.string({
      nullable: true,
      description: 'The value of one label. Null where it is not set, or is withheld as a credential.',
      args: { key: t.arg.string({ required: true, description: "The label's key." }), ...revealArg(t.arg) },
      extensions: CALLS_ENGINE_TO_REVEAL,
      resolve: (container, { key, reveal }, context) =>
        reveal
          ? revealLabels(container, context).then((labels) => labelValue(labels, key))
          : labelValue(container.facts.labels, key),
    }),
    mounts: t.field({
      type: [MountRef],
      description: 'Its mounts, sorted by target.',
      resolve: ({ id }, _, { graph }) =>
        dependentsOfType(graph, id, 'container-mount').toSorted((a, b) =>
          a.facts.target < b.facts.target ? -1 : 1,
        ),
    }),
    ports: t.field({
      type: [PortRef],
      description:
        'Its published ports, sorted by container port. A port that is only exposed is not among them.',
      resolve: ({ id }, _, { graph }) =>
        dependentsOfType(graph, id, 'container-port').toSorted(
          (a, b) => a.facts.containerPort - b.facts.containerPort,
        ),
    }),
    execEnv: t.field({
      type: ExecEnvRef,
      description: 'What a command in it starts with.',
      resolve: ({ id }, _, { graph }) => requirePresent(dependentsOfType(graph, id, 'container-exec-env')[0]),
    }),
    networkAttachments: t.field({
      type: [AttachmentRef],
      description: 'The networks that it is on, sorted by name.',
      resolve: ({ facts }, _, { graph }) =>
        facts.networkAttachments.flatMap((attachment) => {
          const network = graph.get(attachment.networkId ?? '');
          return isA(network, 'container-network') ? [{ ...attachment, network }] : [];
        }),
    }),
  }),
  [runtimeFields, labelsField],
);

builder.queryFields((t) => ({
  container: t.field({
    type: ContainerRef,
    nullable: true,
    description:
      'One container, or null where there is none. A ref that fits several is the error AMBIGUOUS.',
    args: {
      ref: t.arg.string({
        required: true,
        description: 'A ULID, registry name, container name, or an engine id or a prefix of one.',
      }),
      runtimeId: t.arg.id({ description: 'Looks in this runtime only.' }),
    },
    resolve: (_, { ref, runtimeId }, { graph }) => findContainer(graph, ref, runtimeId),
  }),
  containers: t.field({
    type: ContainerConnection,
    description: 'The containers of all runtimes, in every state.',
    args: { filter: t.arg({ type: ContainerFilterInput, description: 'Which ones.' }), ...pageArgs(t.arg) },
    resolve: (_, args, { graph, limits }) =>
      pageOf(graph.ofType('container-instance').filter(containerMatcher(graph, args.filter)), args, limits),
  }),
}));
