import { DirectiveLocation, GraphQLDirective, GraphQLSchema, type GraphQLScalarType } from 'graphql';

/** Pothos defines no directives. `server/plugins/use-as-of.ts` carries this one out. */
export function withAsOfDirective(schema: GraphQLSchema): GraphQLSchema {
  const scalar = (name: string): GraphQLScalarType => schema.getType(name) as GraphQLScalarType;
  const asOf = new GraphQLDirective({
    name: 'asOf',
    description:
      'Answers the whole query from the graph as it was. Give one of the two. Fields that ask an engine are refused, as are ' +
      'snapshots, sandboxes, operations and servers. The answer has the ids of the present, so keep it out of a normalized cache.',
    locations: [DirectiveLocation.QUERY],
    args: {
      time: {
        type: scalar('DateTime'),
        description:
          'From `historyStart` until now. The resources of a runtime that no server watched then are STALE.',
      },
      revision: { type: scalar('Revision'), description: 'A revision that is still in the history.' },
    },
  });
  return new GraphQLSchema({ ...schema.toConfig(), directives: [...schema.getDirectives(), asOf] });
}
