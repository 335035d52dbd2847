import type { ServerResponse } from 'node:http';
import { EXAMPLES } from './examples.js';

/**
 * Takes the token from the link's fragment, which no server or proxy sees, and keeps it for this tab until any tab signs
 * out, as the dashboard does. It also shows the token's role.
 */
const SIGN_IN = `<script>
  (() => {
    const [TOKEN, SIGNED_OUT] = ['portolan.token', 'portolan.signedOut'];
    const signedOutAt = (storage) => storage.getItem(SIGNED_OUT) ?? '';
    const savedToken = () => {
      if (signedOutAt(localStorage) !== signedOutAt(sessionStorage)) sessionStorage.removeItem(TOKEN);
      return sessionStorage.getItem(TOKEN);
    };
    const takeToken = () => {
      const token = new URLSearchParams(location.hash.slice(1)).get('token');
      if (!token) return false;
      sessionStorage.setItem(TOKEN, token);
      sessionStorage.setItem(SIGNED_OUT, signedOutAt(localStorage));
      history.replaceState(null, '', location.pathname + location.search);
      return true;
    };
    takeToken();
    addEventListener('hashchange', () => takeToken() && location.reload());
    const wasSignedIn = savedToken() !== null;
    for (const event of ['storage', 'pageshow', 'visibilitychange'])
      addEventListener(event, () => wasSignedIn && savedToken() === null && location.reload());

    const plainFetch = fetch;
    globalThis.fetch = (resource, options = {}) => {
      const [token, headers] = [savedToken(), new Headers(options.headers)];
      if (token && !headers.has('authorization')) headers.set('authorization', 'Bearer ' + token);
      return plainFetch(resource, { ...options, headers });
    };

    addEventListener('DOMContentLoaded', async () => {
      const reply = await fetch('?query={role}', { headers: { accept: 'application/json' }, cache: 'no-store' });
      const { data } = await reply.json();
      const badge = Object.assign(document.createElement('output'), { className: 'portolan-role', ariaLabel: 'Role' });
      badge.textContent = data ? 'Role: ' + data.role.toLowerCase() : 'Not signed in';
      document.body.append(badge);
    });
  })();
</script>
<style>
  .portolan-role {
    position: fixed; right: 24px; bottom: 24px; z-index: 10; padding: 4px 10px; border-radius: 12px;
    background: #3b4a68; color: white; font: 13px system-ui, sans-serif; pointer-events: none;
  }
</style>`;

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
