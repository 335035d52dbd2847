// Runs a query that has `@asOf` on the graph as it was.
import { getDirectiveValues, getOperationAST, getVariableValues, Kind } from 'graphql';
import type { ExecutionArgs, GraphQLError, OperationDefinitionNode } from 'graphql';
import type { Plugin } from 'graphql-yoga';
import { closedToSandbox } from '../../api/agents/restrictions.js';
import type { Context } from '../../api/context.js';
import { pastContextOf, refusePresentFields } from '../../api/past/past-context.js';
import { readMomentAt, readMomentOf, type Moment } from '../../changelog/moments.js';
import { badInput } from '../../model/errors.js';

type Args = ExecutionArgs & { readonly contextValue: Context };

export function useAsOf(mask: (error: unknown) => GraphQLError): Plugin<Context> {
  return {
    onExecute({ args, executeFn, setExecuteFn }) {
      const operation = getOperationAST(args.document, args.operationName);
      if (!operation?.directives?.some(({ name }) => name.value === 'asOf')) return;
      setExecuteFn(async (given) => {
        const { contextValue: context } = given as Args;
        let moment: Moment;
        try {
          moment = await readChosenMoment(given as Args, operation);
        } catch (error) {
          // Thrown, it would close the whole WebSocket.
          return { errors: [mask(error)] };
        }
        const result: object = await executeFn({
          ...given,
          contextValue: { ...context, ...pastContextOf(context, moment) },
        });
        const { time, revision, gaps } = moment;
        return { ...result, extensions: { asOf: { time, revision, gaps } } };
      });
    },
  };
}

function readChosenMoment(
  { schema, document, variableValues: given, contextValue }: Args,
  operation: OperationDefinitionNode,
): Promise<Moment> {
  // An earlier graph is the whole one, not the token's part of it.
  if (contextValue.scope) throw closedToSandbox('@asOf');
  const { coerced: variableValues, errors } = getVariableValues(
    schema,
    operation.variableDefinitions ?? [],
    given ?? {},
    {
      maxErrors: 1,
    },
  );
  if (errors) throw errors[0];
  const directive = schema.getDirective('asOf');
  const { time, revision } = ((directive && getDirectiveValues(directive, operation, variableValues)) ??
    {}) as {
    time?: Date | null;
    revision?: string | null;
  };
  if ((time == null) === (revision == null))
    throw badInput('asOf', 'Give @asOf either a time or a revision.');
  const fragments = Object.fromEntries(
    document.definitions.flatMap((each) =>
      each.kind === Kind.FRAGMENT_DEFINITION ? [[each.name.value, each]] : [],
    ),
  );
  refusePresentFields({ schema, operation, fragments, variableValues });
  return time ? readMomentAt(contextValue, time) : readMomentOf(contextValue, revision ?? '');
}
