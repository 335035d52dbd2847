// The limits on a GraphQL operation, as plugins, so that they hold on every transport.
import { maxDepthPlugin } from '@escape.tech/graphql-armor-max-depth';
import { maxTokensPlugin } from '@escape.tech/graphql-armor-max-tokens';
import type { ExecutionResult } from 'graphql';
import { isAsyncIterable, type Plugin } from 'graphql-yoga';
import type { Context } from '../api/context.js';
import type { ObjectBudget } from '../api/object-budget.js';
import { PortolanError } from '../model/errors.js';
import { toGraphQLError } from './errors.js';
import type { Settings } from './settings.js';

export function limitPlugins({ maxDepth, maxTokens }: Settings): Plugin<Context>[] {
  const refuse = (message: string) => (): never => {
    throw toGraphQLError(new PortolanError('LIMIT_EXCEEDED', message));
  };
  return [
    maxTokensPlugin({
      n: maxTokens,
      onReject: [refuse(`The query has more than ${maxTokens} tokens. Split it, or use variables.`)],
    }),
    maxDepthPlugin({
      n: maxDepth,
      flattenFragments: true,
      onReject: [refuse(`The query is more than ${maxDepth} levels deep. Nest less, or use Query.graph.`)],
    }),
    objectLimit,
  ];
}

const objectLimit: Plugin<Context> = {
  onExecute: ({ args }) => ({
    onExecuteDone({ result, setResult }) {
      if (!isAsyncIterable(result)) setResult(withinBudget(result, args.contextValue.budget));
    },
  }),
  onSubscribe: ({ args }) => ({
    onSubscribeResult({ result, setResult }) {
      if (isAsyncIterable(result)) setResult(untilFailure(result, args.contextValue.budget));
    },
  }),
};

/** One error and no data, in place of half a response with an error for each field that was cut. */
function withinBudget(result: ExecutionResult, { overdraft }: ObjectBudget): ExecutionResult {
  return overdraft ? { data: null, errors: [toGraphQLError(overdraft)] } : result;
}

/** Ends a stream after an event that could not be delivered: going on would leave the client with a gap. */
function untilFailure(
  stream: AsyncIterable<ExecutionResult>,
  budget: ObjectBudget,
): AsyncIterableIterator<ExecutionResult> {
  const events = stream[Symbol.asyncIterator]();
  const end = async (): Promise<IteratorResult<ExecutionResult>> =>
    (await events.return?.()) ?? { done: true, value: undefined };
  let failed = false;
  return {
    async next() {
      if (failed) return end();
      budget.renew();
      const step = await events.next();
      if (step.done) return step;
      const value = withinBudget(step.value, budget);
      failed = !value.data;
      return { value, done: false };
    },
    return: end,
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
