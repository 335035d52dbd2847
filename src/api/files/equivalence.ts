import { jointCoherence } from '../../derive/path-views.js';
import type { GraphReader } from '../../graph/graph.js';
import { byId } from '../../graph/traversal.js';
import type { Resource } from '../../model/resource.js';
import type { Coherence as CoherenceWord } from '../../model/vocabulary.js';
import { builder } from '../builder.js';
import { requirePresent } from '../context.js';
import { Coherence } from '../enums.js';
import { connectionOf, pageArgs, pageOf } from '../pagination.js';
import { ResourceRef } from '../refs.js';
import { implementResource } from '../graph/resource-fields.js';

interface Equivalent {
  readonly id: string;
  readonly resource: Resource;
  readonly coherence: CoherenceWord;
  readonly through: Resource;
}

implementResource(builder.objectRef<Resource<'directory'>>('VirtualDirectory'), 'directory', () => ({}));
implementResource(builder.objectRef<Resource<'file'>>('VirtualFile'), 'file', () => ({}));

const EquivalentRef = builder.objectRef<Equivalent>('Equivalent').implement({
  description: 'Another member of a virtual parent.',
  fields: (t) => ({
    resource: t.expose('resource', { type: ResourceRef, description: 'The other member.' }),
    coherence: t.expose('coherence', {
      type: Coherence,
      description: 'Whether the two share their storage.',
    }),
    through: t.expose('through', {
      type: ResourceRef,
      description: 'The virtual parent that the two share.',
    }),
  }),
});
const EquivalentConnection = connectionOf(EquivalentRef);

function equivalentsOf(graph: GraphReader, { id, edges }: Resource): Equivalent[] {
  return edges
    .filter(({ kind }) => kind === 'equivalence')
    .flatMap(({ peerId, coherence }) =>
      graph
        .dependentsOf(peerId)
        .filter((other) => other.id !== id)
        .map((resource) => ({
          id: resource.id,
          resource,
          coherence: jointCoherence(
            coherence,
            resource.edges.find((edge) => edge.peerId === peerId)?.coherence ?? null,
          ),
          through: requirePresent(graph.get(peerId)),
        })),
    )
    .toSorted(byId);
}

builder.interfaceField(ResourceRef, 'equivalents', (t) =>
  t.field({
    type: EquivalentConnection,
    description: 'The other members of its virtual parents, among what has been discovered so far.',
    args: pageArgs(t.arg),
    resolve: (resource, args, { graph, limits }) => pageOf(equivalentsOf(graph, resource), args, limits),
  }),
);
