import SchemaBuilder, { BasePlugin, type SchemaTypes } from '@pothos/core';
import type { GraphQLFieldResolver, GraphQLResolveInfo } from 'graphql';

declare global {
  export namespace PothosSchemaTypes {
    export interface Plugins<Types extends SchemaTypes> {
      subtreeContext: SubtreeContextPlugin<Types>;
    }
  }
}

type Resolver = GraphQLFieldResolver<unknown, object, object>;

/** By the request's context, and the root field's key in the response. */
const subtrees = new WeakMap<object, Map<string | number, object>>();

/** Gives the fields below a root field another context than the rest of the request. */
export function setSubtreeContext(context: object, { path }: GraphQLResolveInfo, below: object): void {
  subtrees.set(context, (subtrees.get(context) ?? new Map<string | number, object>()).set(path.key, below));
}

class SubtreeContextPlugin<Types extends SchemaTypes> extends BasePlugin<Types> {
  override wrapResolve(resolve: Resolver): Resolver {
    return (source, args, context, info) => {
      const contexts = subtrees.get(context);
      if (!contexts) return resolve(source, args, context, info);
      let root = info.path;
      while (root.prev) root = root.prev;
      return resolve(source, args, contexts.get(root.key) ?? context, info);
    };
  }
}

export const SUBTREE_CONTEXT = 'subtreeContext';
SchemaBuilder.registerPlugin(SUBTREE_CONTEXT, SubtreeContextPlugin);
