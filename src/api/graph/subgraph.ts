import { resourceMatcher } from '../../graph/filters.js';
import type { Graph } from '../../graph/graph.js';
import { byId, neighbourhoodOf } from '../../graph/traversal.js';
import { badInput, PortolanError } from '../../model/errors.js';
import { parseId } from '../../model/ids.js';
import { ownLinks, type Link } from '../../model/link.js';
import type { Resource } from '../../model/resource.js';
import { builder } from '../builder.js';
import { requirePresent } from '../context.js';
import { Coherence, LinkKind } from '../enums.js';
import { ResourceFilterInput } from './filters.js';
import { checkSize, pageArgs, pageOf } from '../pagination.js';
import { LinkConnection, LinkRef, ResourceRef } from '../refs.js';

LinkRef.implement({
  description: 'One edge of the DAG.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'The same whenever these two are linked in this way.' }),
    kind: t.expose('kind', { type: LinkKind, description: 'What it means.' }),
    fromId: t.exposeID('fromId', { description: 'The id of `from`.' }),
    toId: t.exposeID('toId', { description: 'The id of `to`.' }),
    from: t.field({
      type: ResourceRef,
      description: 'The parent, or the resource that depends on the other.',
      resolve: (link, _, { graph }) => requirePresent(graph.get(link.fromId)),
    }),
    to: t.field({
      type: ResourceRef,
      description: 'The child, the member, or the resource that is depended on.',
      resolve: (link, _, { graph }) => requirePresent(graph.get(link.toId)),
    }),
    coherence: t.expose('coherence', {
      type: Coherence,
      nullable: true,
      description: 'Set on EQUIVALENCE links.',
    }),
  }),
});

function linksAmong(resources: readonly Resource[]): Link[] {
  const ids = new Set(resources.map(({ id }) => id));
  return resources.flatMap(ownLinks).filter(({ fromId, toId }) => ids.has(fromId) && ids.has(toId));
}

const SubgraphRef = builder
  .objectRef<{ revision: string; resources: Resource[]; truncated: boolean }>('Subgraph')
  .implement({
    description: 'A part of the DAG, flat, ready to draw. Both ends of each link are in it.',
    fields: (t) => ({
      revision: t.expose('revision', {
        type: 'Revision',
        description: 'Subscribe after it to keep this up to date.',
      }),
      resources: t.expose('resources', { type: [ResourceRef], description: 'Its resources.' }),
      links: t.field({
        type: [LinkRef],
        description: 'The links between them.',
        resolve: ({ resources }) => linksAmong(resources),
      }),
      truncated: t.exposeBoolean('truncated', { description: 'True where `limit` cut it short.' }),
    }),
  });

function resourcesAround(graph: Graph, id: string, depth: number): Resource[] {
  if (depth < 0) throw badInput('depth', 'depth cannot be negative.');
  const centre = graph.get(parseId(id, 'around'));
  if (!centre) throw new PortolanError('NOT_FOUND', `There is no resource ${id}.`);
  return neighbourhoodOf(graph, centre, depth);
}

builder.queryField('graph', (t) =>
  t.field({
    type: SubgraphRef,
    description: 'What lies within `depth` links of `around`, nearest first, or the whole graph.',
    args: {
      around: t.arg.id({ description: 'The resource in the middle.' }),
      depth: t.arg.int({ description: 'How many links to follow, in any direction. By default 1.' }),
      filter: t.arg({ type: ResourceFilterInput, description: 'Which of the resources to return.' }),
      limit: t.arg.int({
        description: 'The most resources to return. By default as many as the largest page.',
      }),
    },
    resolve(_, args, { graph, changelog, limits, past }) {
      const limit = checkSize(args.limit ?? limits.maxPageSize, 'limit', limits);
      const matches = resourceMatcher(args.filter);
      const scope = args.around == null ? graph.all() : resourcesAround(graph, args.around, args.depth ?? 1);
      const resources = scope.filter((resource) => matches(graph, resource));
      return {
        revision: past?.moment.revision ?? changelog.live.revisionAt(),
        resources: resources.slice(0, limit),
        truncated: resources.length > limit,
      };
    },
  }),
);

builder.queryField('links', (t) =>
  t.field({
    type: LinkConnection,
    description:
      'The links between resources. With `resources`, it gives in pages what is too large for `graph`.',
    args: {
      filter: t.arg({ type: ResourceFilterInput, description: 'Both ends have to match.' }),
      ...pageArgs(t.arg),
    },
    resolve(_, args, { graph, limits }) {
      const matches = resourceMatcher(args.filter);
      return pageOf(
        linksAmong(graph.all().filter((each) => matches(graph, each))).toSorted(byId),
        args,
        limits,
      );
    },
  }),
);
