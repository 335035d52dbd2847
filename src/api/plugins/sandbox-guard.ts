import SchemaBuilder, { BasePlugin, type PothosOutputFieldConfig, type SchemaTypes } from '@pothos/core';
import type { GraphQLFieldResolver } from 'graphql';
import type { SandboxScope } from '../../agents/scope.js';
import { sandboxRuleOf } from '../agents/open-fields.js';
import { closedToSandbox, type Call } from '../agents/restrictions.js';
import type { Context } from '../context.js';

declare global {
  export namespace PothosSchemaTypes {
    export interface Plugins<Types extends SchemaTypes> {
      sandboxGuard: SandboxGuardPlugin<Types>;
    }
  }
}

type Resolver = GraphQLFieldResolver<unknown, object, object>;
type Guard = (scope: SandboxScope, run: () => unknown) => unknown;

/** Each mutation is checked anew, since the one before it in the request may have taken an hour. */
const ROOT_GUARDS: Readonly<Record<string, Guard>> = {
  Query: (scope, run) => scope.authorize().then(run),
  async Mutation(scope, run) {
    await scope.authorize({ isFresh: true });
    const result = await run();
    scope.update();
    return result;
  },
  // This one runs for each event, so a subscription ends with its token.
  Subscription: (scope, run) => (scope.update(), run()),
};

/** For a request with a sandbox token: checks the token, refuses the closed fields, and restricts others. */
class SandboxGuardPlugin<Types extends SchemaTypes> extends BasePlugin<Types> {
  override wrapResolve(resolve: Resolver, field: PothosOutputFieldConfig<Types>): Resolver {
    return guarded(resolve, field.parentType, field.name, ROOT_GUARDS[field.parentType]);
  }

  override wrapSubscribe(
    subscribe: Resolver | undefined,
    field: PothosOutputFieldConfig<Types>,
  ): Resolver | undefined {
    return subscribe && guarded(subscribe, field.parentType, field.name, ROOT_GUARDS.Query);
  }
}

function guarded(resolve: Resolver, typeName: string, fieldName: string, guard: Guard | undefined): Resolver {
  const rule = sandboxRuleOf(typeName, fieldName);
  if (rule === true && !guard) return resolve;
  return (source, args, context, info) => {
    const { scope } = context as Context;
    if (!scope) return resolve(source, args, context, info);
    if (!rule) throw closedToSandbox(`${info.parentType.name}.${fieldName}`);
    const resolveWith = (changes = {}): unknown => resolve(source, { ...args, ...changes }, context, info);
    const call = { source, args, scope, context, resolve: resolveWith } as Call<never, never>;
    const run = (): unknown => (rule === true ? resolveWith() : rule(call));
    return guard ? guard(scope, run) : run();
  };
}

export const SANDBOX_GUARD = 'sandboxGuard';
SchemaBuilder.registerPlugin(SANDBOX_GUARD, SandboxGuardPlugin);
