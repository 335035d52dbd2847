import { maxDepthPlugin } from '@escape.tech/graphql-armor-max-depth';
import type { Plugin } from 'graphql-yoga';
import type { Context } from '../../api/context.js';
import { limitExceeded } from '../errors.js';
import type { Settings } from '../settings.js';

export function useDepthLimit({ maxDepth }: Settings): Plugin<Context> {
  const refuseDepth = (): never => {
    throw limitExceeded(`The query is more than ${maxDepth} levels deep. Nest less, or use Query.graph.`);
  };
  return maxDepthPlugin({ n: maxDepth, flattenFragments: true, onReject: [refuseDepth] });
}
