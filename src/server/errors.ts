import { GraphQLError, Kind } from 'graphql';
import type { Logger } from 'pino';
import { PortolanError } from '../model/errors.js';

export function toGraphQLError(error: PortolanError, status?: number): GraphQLError {
  return new GraphQLError(error.message, {
    extensions: { ...error.extensions, ...(status && { http: { status } }) },
  });
}

export function limitExceeded(message: string, status?: number): GraphQLError {
  return toGraphQLError(new PortolanError('LIMIT_EXCEEDED', message), status);
}

/** graphql-js gives no code to a variable that does not fit its type. */
function withCode(error: GraphQLError): GraphQLError {
  const [node] = error.nodes ?? [];
  if (node?.kind === Kind.VARIABLE_DEFINITION) {
    Object.assign(error.extensions, { code: 'BAD_INPUT', field: node.variable.name.value });
  }
  return error;
}

/** Passes on what is meant for the client. Anything else is a bug, which is logged and hidden. */
export function errorMasker(logger: Logger): (error: unknown) => GraphQLError {
  return (error) => {
    let cause = error;
    while (cause instanceof GraphQLError && cause.originalError) cause = cause.originalError;
    if (error instanceof GraphQLError && cause instanceof GraphQLError) return withCode(error);

    const { nodes, path } = error instanceof GraphQLError ? error : {};
    if (cause instanceof PortolanError)
      return new GraphQLError(cause.message, { nodes, path, extensions: cause.extensions });
    logger.error(cause, 'A request failed');
    const extensions = { code: 'INTERNAL_SERVER_ERROR', unexpected: true };
    return new GraphQLError("Unexpected error. The server's log has the cause.", { nodes, path, extensions });
  };
}
