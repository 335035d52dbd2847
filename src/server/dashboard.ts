import type { IncomingMessage, ServerResponse } from 'node:http';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';

/** Resolves to the same directory from `src` and from `dist`. */
const BUILT = fileURLToPath(new URL('../../dist/web', import.meta.url));
const POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

type Handler = (request: IncomingMessage, response: ServerResponse, otherwise: () => void) => void;

/** The page holds no data, so it needs no token. Only the files that exist at startup are served. */
export function createDashboard(): Handler {
  return sirv(BUILT, {
    etag: true,
    setHeaders(response) {
      response.setHeader('Content-Security-Policy', POLICY);
      response.setHeader('Cache-Control', 'no-cache');
    },
  });
}
