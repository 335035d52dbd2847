// Subscribers that get the same event and select the same of it share one execution.
import { createHash } from 'node:crypto';
import { createSourceEventStream, execute, getOperationAST, Kind, print, visit } from 'graphql';
import type { ExecutionArgs, ExecutionResult } from 'graphql';
import { isAsyncIterable, mapAsyncIterator, type Plugin } from 'graphql-yoga';
import type { Context } from '../../api/context.js';

type Args = ExecutionArgs & { readonly contextValue: Context };

export const useSharedExecution: Plugin<Context> = {
  onSubscribe: ({ setSubscribeFn }) => setSubscribeFn((args) => subscribe(args as Args)),
};

async function subscribe(args: Args): Promise<AsyncIterable<ExecutionResult> | ExecutionResult> {
  const events = await createSourceEventStream(args);
  if (!isAsyncIterable(events)) return events;
  const { tickCache } = args.contextValue.changelog.live;
  const selection = selectionKeyOf(args);

  return mapAsyncIterator(events, (event) => {
    const run = (): ReturnType<typeof execute> => execute({ ...args, rootValue: event });
    let own: ReturnType<typeof run> | undefined;
    const shared = tickCache.share(event, selection, () => (own = run()));
    // A failure has to be met by each for itself, since its own budget says why.
    return own ?? ('then' in shared || shared.errors ? run() : shared);
  });
}

/** Without the variables that only choose the events, such as `after`, in which clients that resume differ. */
function selectionKeyOf({ document, operationName, variableValues, contextValue }: Args): string {
  const roots = getOperationAST(document, operationName)?.selectionSet.selections ?? [];
  const choosing = new Set(roots.flatMap((root) => (root.kind === Kind.FIELD && root.arguments) || []));
  const used = new Set<string>();
  visit(document, {
    VariableDefinition: () => false,
    Argument: (node) => (choosing.has(node) ? false : undefined),
    Variable: ({ name }) => void used.add(name.value),
  });
  const values = Object.entries(variableValues ?? {}).filter(([name]) => used.has(name));
  const text = document.loc?.source.body ?? print(document);
  return createHash('sha256')
    .update(JSON.stringify([contextValue.role, text, operationName, values]))
    .digest('base64');
}
