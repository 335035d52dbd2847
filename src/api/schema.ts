import { defaultFieldResolver, getNamedType, isIntrospectionType, isLeafType, isObjectType } from 'graphql';
import type { GraphQLField, GraphQLSchema } from 'graphql';
import { builder } from './builder.js';
import { requireAdmin, type Context } from './context.js';

import './changes.js';
import './container-events.js';
import './container.js';
import './equivalence.js';
import './exec-env.js';
import './executable.js';
import './files.js';
import './history.js';
import './image.js';
import './mount.js';
import './network.js';
import './node.js';
import './operation.js';
import './placement.js';
import './port.js';
import './registry.js';
import './resource-types.js';
import './resource.js';
import './role.js';
import './roots.js';
import './runtime.js';
import './sandbox.js';
import './scalars.js';
import './servers.js';
import './snapshot.js';
import './subgraph.js';
import './volume.js';

type Field = GraphQLField<unknown, Context>;

function chargeForObjects(field: Field): void {
  const resolve = field.resolve ?? defaultFieldResolver;
  field.resolve = (source, args, context, info) => {
    const charge = (value: unknown): unknown => {
      context.budget.spend(Array.isArray(value) ? value.length : Number(value != null));
      return value;
    };
    // Once the budget is spent, no more work is started.
    context.budget.spend(0);
    const value = resolve(source, args, context, info);
    return value instanceof Promise ? value.then(charge) : charge(value);
  };
}

function guard(field: Field): void {
  const resolve = field.resolve ?? defaultFieldResolver;
  field.resolve = async (source, args, context, info) => {
    const { ledger, peers } = context;
    requireAdmin(context, field.name);
    if (peers.problem) throw peers.problem;
    // It may follow from what the caller did on another server a moment ago.
    if (ledger.store.commons) await ledger.catchUp();
    return resolve(source, args, context, info);
  };
}

function build(): GraphQLSchema {
  const built = builder.toSchema();
  for (const field of Object.values(built.getMutationType()?.getFields() ?? {})) guard(field);
  for (const type of Object.values(built.getTypeMap())) {
    if (!isObjectType(type) || isIntrospectionType(type)) continue;
    for (const field of Object.values(type.getFields())) {
      if (!isLeafType(getNamedType(field.type))) chargeForObjects(field);
    }
  }
  return built;
}

export const schema: GraphQLSchema = build();
