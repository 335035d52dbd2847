import { getOperationAST, type ExecutionArgs } from 'graphql';
import { isAsyncIterable, type Plugin } from 'graphql-yoga';
import type { Logger } from 'pino';
import type { Context } from '../../api/context.js';
import type { Metrics } from '../metrics.js';

/** Counts and logs operations on every transport. Neither the query nor its variables are logged. */
export function useRequestMetrics(metrics: Metrics, logger: Logger): Plugin<Context> {
  return {
    onExecute({ args }) {
      const { document, operationName } = args as ExecutionArgs;
      const definition = getOperationAST(document, operationName);
      const began = performance.now();
      return {
        onExecuteDone({ result }) {
          const outcome = !isAsyncIterable(result) && result.errors ? 'error' : 'ok';
          const operation = definition?.operation ?? 'query';
          const elapsed = performance.now() - began;
          metrics.observeRequest({ operation, outcome }, elapsed);
          const ms = Math.round(elapsed);
          logger.debug(
            { operation, operationName: definition?.name?.value, role: args.contextValue.role, outcome, ms },
            'Answered',
          );
        },
      };
    },
    onSubscribe: () => ({
      onSubscribeResult({ result }) {
        if (!isAsyncIterable(result)) return undefined;
        metrics.subscribers++;
        let isOpen = true;
        return {
          onEnd() {
            if (isOpen) metrics.subscribers--;
            isOpen = false;
          },
        };
      },
    }),
  };
}
