import { isAsyncIterable, type Plugin } from 'graphql-yoga';
import type { Context } from '../../api/context.js';

/** Without the reason, which a sandbox token may not read. */
const WARNING = 'The server cannot use its database, so what it shows may be out of date.';

/** Marks each result while the graph stands still, for clients that do not ask for `databaseProblem`. */
export const useOutageWarning: Plugin<Context> = {
  onExecute({ args }) {
    const { changelog } = args.contextValue;
    if (changelog.health.problem === null) return undefined;
    return {
      async onExecuteDone({ result, setResult }) {
        if (isAsyncIterable(result) || (await changelog.probeDatabase()) === null) return;
        setResult({ ...result, extensions: { ...result.extensions, warning: WARNING } });
      },
    };
  },
};
