import type { IncomingMessage, ServerResponse } from 'node:http';
import sirv from 'sirv';
import { packagePath } from '../model/package.js';

const BUILT = packagePath('dist/web');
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
