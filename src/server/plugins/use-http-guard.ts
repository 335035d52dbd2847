import type { Plugin } from 'graphql-yoga';
import { badInput } from '../../model/errors.js';
import { requireIdentity, type Caller } from '../caller.js';
import { limitExceeded, toGraphQLError } from '../errors.js';
import type { Settings } from '../settings.js';

/** Rejects unauthenticated requests and form posts before the body is read, and rewords Yoga's 413 error. */
export function useHttpGuard({ maxRequestSize }: Settings): Plugin<object, Caller> {
  return {
    onRequestParse({ request, serverContext }) {
      requireIdentity(serverContext.identity);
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
