// GraphQL over HTTP and server-sent events. The limits are plugins, so that they also apply over WebSocket.
import { createYoga, type YogaServerInstance } from 'graphql-yoga';
import type { Logger } from 'pino';
import { SandboxScope } from '../agents/scope.js';
import type { ApiServices, Context } from '../api/context.js';
import { schema } from '../api/schema.js';
import { requireIdentity, type Caller } from './caller.js';
import { errorMasker } from './errors.js';
import type { Metrics } from './metrics.js';
import { useAsOf } from './plugins/use-as-of.js';
import { useDepthLimit } from './plugins/use-depth-limit.js';
import { useExecutionLimits } from './plugins/use-execution-limits.js';
import { useHttpGuard } from './plugins/use-http-guard.js';
import { useOutageWarning } from './plugins/use-outage-warning.js';
import { useQueryTextLimits } from './plugins/use-query-text-limits.js';
import { useRequestMetrics } from './plugins/use-request-metrics.js';
import { useSharedExecution } from './plugins/use-shared-execution.js';
import { cacheByText } from './query-text.js';
import type { Settings } from './settings.js';
import { WorkBudget } from './work-budget.js';

export type Yoga = YogaServerInstance<Caller, Context>;

export function createGraphQLServer(
  services: ApiServices,
  settings: Settings,
  metrics: Metrics,
  logger: Logger,
): Yoga {
  return createYoga<Caller, Context>({
    schema,
    context({ identity }) {
      const caller = requireIdentity(identity);
      const scope =
        caller.role === 'sandbox' ? new SandboxScope(services.sandboxes.context, caller.token) : undefined;
      const { graph, catalog } = scope ?? services;
      return { ...services, graph, catalog, scope, role: caller.role, budget: new WorkBudget(settings) };
    },
    plugins: [
      useHttpGuard(settings),
      useSharedExecution,
      useQueryTextLimits(settings),
      useDepthLimit(settings),
      useExecutionLimits,
      useAsOf(errorMasker(logger)),
      useOutageWarning,
      useRequestMetrics(metrics, logger),
    ],
    maskedErrors: { maskError: errorMasker(logger) },
    maxRequestBodySize: settings.maxRequestSize,
    parserAndValidationCache: { documentCache: cacheByText(), errorCache: cacheByText() },
    // Yoga reflects the Origin, and only an allowed one gets this far.
    cors: { credentials: false, methods: ['GET', 'POST'] },
    graphiql: false,
    landingPage: false,
    logging: false,
    multipart: false,
  });
}
