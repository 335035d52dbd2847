import type { ServerResponse } from 'node:http';
import { EXAMPLES } from './examples.js';

/** Takes the token from the link's fragment, which no server or proxy sees, and keeps it for this tab. */
const SIGN_IN = `<script>
  (() => {
    const takeToken = () => {
      const token = new URLSearchParams(location.hash.slice(1)).get('token');
      if (!token) return false;
      sessionStorage.setItem('portolan.token', token);
      history.replaceState(null, '', location.pathname + location.search);
      return true;
    };
    takeToken();
    addEventListener('hashchange', () => takeToken() && location.reload());

    const plainFetch = fetch;
    globalThis.fetch = (resource, options = {}) => {
      const token = sessionStorage.getItem('portolan.token');
      const headers = new Headers(options.headers);
      if (token && !headers.has('authorization')) headers.set('authorization', 'Bearer ' + token);
      return plainFetch(resource, { ...options, headers });
    };
  })();
</script>`;

/** GraphiQL gives its first tabs a drag offset, which would move a tab from under the pointer on a click. */
const STEADY_TABS = '<style>.graphiql-tab { transform: none !important }</style>';

/** The page loads nothing from other sites, and no other site may frame it. */
const POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'";

let page: Promise<Buffer> | undefined;

async function render(): Promise<Buffer> {
  // Imported on first use: it is 9 MB.
  const { renderGraphiQL } = await import('@graphql-yoga/render-graphiql');
  const html = renderGraphiQL({
    title: 'Portolan',
    subscriptionsProtocol: 'SSE',
    defaultTabs: EXAMPLES.map((query) => ({ query })),
    shouldPersistHeaders: false,
  });
  return Buffer.from(html.replace('<head>', `<head>${SIGN_IN}${STEADY_TABS}`));
}

/** The page holds no data, so it needs no token. */
export async function serveGraphiQL(response: ServerResponse): Promise<void> {
  const body = await (page ??= render());
  response
    .writeHead(200, { 'Content-Type': 'text/html; charset=utf-8', 'Content-Security-Policy': POLICY })
    .end(body);
}
