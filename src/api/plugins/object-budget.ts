import SchemaBuilder, { BasePlugin, unwrapOutputFieldType } from '@pothos/core';
import type { PothosOutputFieldConfig, SchemaTypes } from '@pothos/core';
import type { GraphQLFieldResolver } from 'graphql';
import type { Context } from '../context.js';

declare global {
  export namespace PothosSchemaTypes {
    export interface Plugins<Types extends SchemaTypes> {
      objectBudget: ObjectBudgetPlugin<Types>;
    }
  }
}

type Resolver = GraphQLFieldResolver<unknown, object, object>;

/** A fragment can repeat a filter with long lists any number of times. */
const FILTER_VALUES_PER_OBJECT = 10;

function countValues(input: unknown): number {
  if (Array.isArray(input)) return input.length;
  return typeof input === 'object' && input !== null
    ? Object.values(input).reduce((sum: number, each) => sum + countValues(each), 0)
    : 1;
}

/** Charges the request's budget for each object that a field returns, and for the size of its filter. */
class ObjectBudgetPlugin<Types extends SchemaTypes> extends BasePlugin<Types> {
  override wrapResolve(resolve: Resolver, field: PothosOutputFieldConfig<Types>): Resolver {
    const { graphqlKind } = this.buildCache.getTypeConfig(unwrapOutputFieldType(field.type));
    if (graphqlKind === 'Scalar' || graphqlKind === 'Enum') return resolve;
    return (source, args, context, info) => {
      const { budget } = context as Context;
      const charge = (value: unknown): unknown => {
        budget.spend(Array.isArray(value) ? value.length : Number(value != null));
        return value;
      };
      // Once the budget is spent, no more work is started.
      budget.spend('filter' in args ? Math.floor(countValues(args.filter) / FILTER_VALUES_PER_OBJECT) : 0);
      const value = resolve(source, args, context, info);
      return value instanceof Promise ? value.then(charge) : charge(value);
    };
  }
}

export const OBJECT_BUDGET = 'objectBudget';
SchemaBuilder.registerPlugin(OBJECT_BUDGET, ObjectBudgetPlugin);
