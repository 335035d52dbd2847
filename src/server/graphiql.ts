import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { packagePath } from '../model/package.js';
import { EXAMPLES } from './examples.js';

/** Built from `web/graphiql-sign-in.ts`. */
const SIGN_IN_SCRIPT = packagePath('dist/graphiql-sign-in.js');

const ROLE_BADGE = `<style>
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
  const signIn = `<script>${await readFile(SIGN_IN_SCRIPT, 'utf8')}</script>`;
  return Buffer.from(html.replace('<head>', () => `<head>${signIn}${ROLE_BADGE}${STEADY_TABS}`));
}

/** The page holds no data, so it needs no token. */
export async function serveGraphiQL(response: ServerResponse): Promise<void> {
  const body = await (page ??= render());
  response
    .writeHead(200, { 'Content-Type': 'text/html; charset=utf-8', 'Content-Security-Policy': POLICY })
    .end(body);
}
