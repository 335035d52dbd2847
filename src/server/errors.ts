import { GraphQLError } from 'graphql';
import type { Logger } from 'pino';
import { PortolanError } from '../model/errors.js';

export function toGraphQLError(error: PortolanError, status?: number): GraphQLError {
  return new GraphQLError(error.message, {
    extensions: { ...error.extensions, ...(status && { http: { status } }) },
  });
}

/** Passes on what is meant for the client. Anything else is a bug, which is logged and hidden. */
export function errorMasker(logger: Logger): (error: unknown) => GraphQLError {
  return (error) => {
    let cause = error;
    while (cause instanceof GraphQLError && cause.originalError) cause = cause.originalError;
    if (error instanceof GraphQLError && cause instanceof GraphQLError) return error;

    const { nodes, path } = error instanceof GraphQLError ? error : {};
    if (cause instanceof PortolanError)
      return new GraphQLError(cause.message, { nodes, path, extensions: cause.extensions });
    logger.error(cause, 'A request failed');
    const extensions = { code: 'INTERNAL_SERVER_ERROR', unexpected: true };
    return new GraphQLError("Unexpected error. The server's log has the cause.", { nodes, path, extensions });
  };
}
