import { parseId } from '../model/ids.js';
import { builder } from './builder.js';
import { NodeRef } from './refs.js';
import { GRAPHQL_TYPE_NAMES } from './graph/resource-fields.js';

const RECORD_TYPE_NAMES = { snapshot: 'Snapshot', sandbox: 'Sandbox', operation: 'Operation' };

NodeRef.implement({
  description: 'Anything that `Query.node` finds by its id.',
  resolveType: (node) => ('kind' in node ? RECORD_TYPE_NAMES[node.kind] : GRAPHQL_TYPE_NAMES.get(node.type)),
  fields: (t) => ({ id: t.exposeID('id', { description: 'A ULID. Input is taken in either letter case.' }) }),
});

builder.queryField('node', (t) =>
  t.field({
    type: NodeRef,
    nullable: true,
    description: 'Whatever has this id. With `@asOf`, only a resource.',
    args: { id: t.arg.id({ required: true, description: 'A ULID.' }) },
    resolve(_, args, { graph, catalog, past }) {
      const id = parseId(args.id, 'id');
      if (past) return graph.get(id);
      return (
        graph.get(id) ??
        catalog.readySnapshot(id) ??
        catalog.get('sandbox', id) ??
        catalog.get('operation', id)
      );
    },
  }),
);
