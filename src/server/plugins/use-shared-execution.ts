// Subscribers that get the same event and have the same selection set share one execution.
import { createHash } from 'node:crypto';
import { createSourceEventStream, execute, getOperationAST, Kind, print, visit } from 'graphql';
import type { ExecutionArgs, ExecutionResult } from 'graphql';
import { isAsyncIterable, type Plugin } from 'graphql-yoga';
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

  return mapEvents(events, (event) => {
    const run = (): ReturnType<typeof execute> => execute({ ...args, rootValue: event });
    let own: ReturnType<typeof run> | undefined;
    const shared = tickCache.share(event, selection, () => (own = run()));
    // A failed result is not shared: each subscriber's error comes from its own budget.
    return own ?? ('then' in shared || shared.errors ? run() : shared);
  });
}

/** Yoga's `mapAsyncIterator` allocates 3 kB for each event, which slows a change to many subscribers. */
function mapEvents<T>(
  events: AsyncIterable<unknown>,
  map: (event: unknown) => T | Promise<T>,
): AsyncIterableIterator<T> {
  const source = events[Symbol.asyncIterator]();
  const end = async (): Promise<IteratorResult<T>> => {
    await source.return?.();
    return { done: true, value: undefined };
  };
  return {
    async next() {
      const step = await source.next();
      if (step.done) return step;
      try {
        const value = map(step.value);
        return { done: false, value: value instanceof Promise ? await value : value };
      } catch (error) {
        await end();
        throw error;
      }
    },
    return: end,
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

/** Omits variables that only filter the events, such as `after`, which differs between resuming clients. */
function selectionKeyOf({ document, operationName, variableValues, contextValue }: Args): string {
  const roots = getOperationAST(document, operationName)?.selectionSet.selections ?? [];
  const rootArguments = new Set(roots.flatMap((root) => (root.kind === Kind.FIELD && root.arguments) || []));
  const used = new Set<string>();
  visit(document, {
    VariableDefinition: () => false,
    Argument: (node) => (rootArguments.has(node) ? false : undefined),
    Variable: ({ name }) => void used.add(name.value),
  });
  const values = Object.entries(variableValues ?? {}).filter(([name]) => used.has(name));
  const text = document.loc?.source.body ?? print(document);
  return createHash('sha256')
    .update(JSON.stringify([contextValue.role, text, operationName, values]))
    .digest('base64');
}
