import { builder } from '../builder.js';
import { pageArgs, pageOf } from '../pagination.js';
import { ContainerConnection, ImageConnection, ImageRef } from '../refs.js';
import { labelsField } from './labels.js';
import { fact, implementResource, runtimeFields, pageOfDependents } from './resource-fields.js';

implementResource(
  ImageRef,
  'container-image',
  (t) => ({
    imageRef: t.string({
      nullable: true,
      description: 'Its first tag in sorted order. Null where it has none.',
      resolve: ({ facts }) => facts.tags[0],
    }),
    tags: t.stringList(fact('tags', 'Its tags, sorted, as its engine spells them.')),
    imageId: t.string({
      nullable: true,
      ...fact('imageId', 'The id by which its engine knows it, as `sha256:...`.'),
    }),
    digest: t.string({ nullable: true, ...fact('digest', "Its manifest's digest, as a registry knows it.") }),
    repoDigests: t.stringList(fact('repoDigests', 'Each `repository@digest` that names it.')),
    architecture: t.string({ nullable: true, ...fact('architecture', 'As OCI spells it, such as `amd64`.') }),
    os: t.string({ nullable: true, ...fact('os', 'The operating system that it is for.') }),
    sizeBytes: t.field({
      type: 'ByteCount',
      nullable: true,
      ...fact('sizeBytes', 'Its size, as its engine counts it.'),
    }),
    engineCreatedAt: t.field({
      type: 'DateTime',
      nullable: true,
      ...fact('engineCreatedAt', 'When it was built.'),
    }),
    containers: t.field({
      type: ContainerConnection,
      description: 'The containers that were made from it.',
      args: pageArgs(t.arg),
      resolve: pageOfDependents('container-instance'),
    }),
  }),
  [runtimeFields, labelsField],
);

builder.queryField('images', (t) =>
  t.field({
    type: ImageConnection,
    description: 'The images of all runtimes.',
    args: pageArgs(t.arg),
    resolve: (_, args, { graph, limits }) => pageOf(graph.ofType('container-image'), args, limits),
  }),
);
