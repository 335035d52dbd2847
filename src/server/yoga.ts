// GraphQL over HTTP and server-sent events. WebSocket borrows its plugins.
import { createYoga, type Plugin, type YogaServerInstance } from 'graphql-yoga';
import type { Logger } from 'pino';
import type { Context, Role, ApiServices } from '../api/context.js';
import { schema } from '../api/schema.js';
import { badInput, PortolanError } from '../model/errors.js';
import { errorMasker, limitExceeded, toGraphQLError } from './errors.js';
import { useSharedExecution } from './plugins/use-shared-execution.js';
import { useLimits } from './plugins/use-limits.js';
import type { Metrics } from './metrics.js';
import { useRequestMetrics } from './plugins/use-request-metrics.js';
import { cacheByText } from './query-text.js';
import type { Settings } from './settings.js';
import { WorkBudget } from './work-budget.js';

/** The transport has checked the token by now. Without a role, it had none or a wrong one. */
export interface Caller {
  readonly role: Role | undefined;
}

export type Yoga = YogaServerInstance<Caller, Context>;

export function createGraphQLServer(
  services: ApiServices,
  settings: Settings,
  metrics: Metrics,
  logger: Logger,
): Yoga {
  return createYoga<Caller, Context>({
    schema,
    context: ({ role }) => ({
      ...services,
      role: authenticated(role),
      budget: new WorkBudget(settings),
    }),
    plugins: [gate(settings), useSharedExecution, ...useLimits(settings), useRequestMetrics(metrics, logger)],
    maskedErrors: { maskError: errorMasker(logger) },
    maxRequestBodySize: settings.maxRequestSize,
    parserAndValidationCache: { documentCache: cacheByText(), errorCache: cacheByText() },
    // It reflects the Origin, and only an allowed one gets this far.
    cors: { credentials: false, methods: ['GET', 'POST'] },
    graphiql: false,
    landingPage: false,
    logging: false,
    multipart: false,
  });
}

function authenticated(role: Role | undefined): Role {
  if (role) return role;
  const message =
    'Send the header "Authorization: Bearer TOKEN". `portolan token` prints the token, and the server a signed-in link.';
  const error = toGraphQLError(new PortolanError('UNAUTHENTICATED', message));
  error.extensions.http = { status: 401, headers: { 'WWW-Authenticate': 'Bearer' } };
  throw error;
}

/** Refuses before the body is read. */
function gate({ maxRequestSize }: Settings): Plugin<object, Caller> {
  return {
    onRequestParse({ request, serverContext }) {
      authenticated(serverContext.role);
      // Any page can make a browser post a form.
      if (request.headers.get('content-type')?.toLowerCase().includes('x-www-form-urlencoded')) {
        throw toGraphQLError(
          badInput('content-type', 'Send the header "Content-Type: application/json".'),
          415,
        );
      }
    },
    onResultProcess(payload) {
      const { result } = payload;
      const [error] = ('errors' in result && result.errors) || [];
      if (error?.extensions.http?.status !== 413) return;
      const message = `The request is larger than ${maxRequestSize} bytes.`;
      payload.setResult({ errors: [limitExceeded(message, 413)] });
    },
  };
}
