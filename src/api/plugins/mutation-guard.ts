import SchemaBuilder, { BasePlugin, type PothosOutputFieldConfig, type SchemaTypes } from '@pothos/core';
import type { GraphQLFieldResolver } from 'graphql';
import { refuseReadRole, type Context } from '../context.js';

declare global {
  export namespace PothosSchemaTypes {
    export interface Plugins<Types extends SchemaTypes> {
      mutationGuard: MutationGuardPlugin<Types>;
    }
  }
}

type Resolver = GraphQLFieldResolver<unknown, object, object>;

/** Every mutation needs more than the read role, a database, and a graph that is up to date. */
class MutationGuardPlugin<Types extends SchemaTypes> extends BasePlugin<Types> {
  override wrapResolve(resolve: Resolver, field: PothosOutputFieldConfig<Types>): Resolver {
    if (field.kind !== 'Mutation') return resolve;
    return async (source, args, context, info) => {
      const { changelog, cluster } = context as Context;
      refuseReadRole(context as Context, field.name);
      if (cluster.problem) throw cluster.problem;
      // The mutation may depend on a write that the caller just made through another server.
      if (changelog.store.clusterStore) await changelog.replicator.catchUp();
      return resolve(source, args, context, info);
    };
  }
}

export const MUTATION_GUARD = 'mutationGuard';
SchemaBuilder.registerPlugin(MUTATION_GUARD, MutationGuardPlugin);
