import type { BrowserContextOptions, Locator, Page } from 'playwright-core';
import { openPage } from './browser.js';

export const linkTo = ({ url, client }: { url: string; client: { token?: string } }) =>
  `${url}/${client.token ? `#token=${client.token}` : ''}`;

export const printedLink = ({ output }: { output: { stdout: string } }) =>
  /Open the dashboard: (\S+)/.exec(output.stdout)![1]!;

/** The text of each match, on one line. */
export const textsOf = async (locator: Locator) =>
  (await locator.allInnerTexts()).map((text) => text.replaceAll(/\s+/g, ' ').trim());

export async function openDashboard(link: string, options?: BrowserContextOptions) {
  const { page, pageErrors } = await openPage(link, options);
  let reloads = 0;
  page.on('load', () => reloads++);
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  return {
    page,
    pageErrors,
    button,
    reloads: () => reloads,
    open: (view: string) => page.getByRole('navigation').getByRole('link', { name: view }).click(),
    text: async (selector = 'body') => (await textsOf(page.locator(selector))).join(' '),
    /** Each container in the topology, as `name state`. */
    drawn: async () => (await textsOf(page.locator('.member'))).toSorted(),
    /** The cells of the table in view. */
    rows: () =>
      page
        .locator('tbody tr:not([aria-hidden])')
        .evaluateAll((rows) => rows.map((row: any) => [...row.cells].map((cell) => cell.textContent.trim()))),
    places: (list: 'Can run' | 'Cannot run') =>
      textsOf(page.getByRole('list', { name: list }).getByRole('listitem')),
    async search(requirements: string) {
      await page.getByLabel('Requirements').fill(requirements);
      await button('Search').click();
    },
    tick: (name: string) => page.getByLabel(`Select ${name}`, { exact: true }).click(),
    async plan(ref: string) {
      await page.getByLabel('What to keep').fill(ref);
      await button('Add').click();
    },
  };
}

/** Reloads the page with its WebSocket intercepted by the test. */
export async function interceptWebSocket(page: Page) {
  const holds = new Map<string, { onAnswer: () => void; released: Promise<void> }>();
  const sent: string[] = [];
  let cut = async () => {};
  await page.routeWebSocket(/graphql/, (client) => {
    const server = client.connectToServer();
    const held = new Map<string, ReturnType<typeof holds.get>>();
    cut = () => client.close({ code: 1001 });
    client.onMessage((message) => {
      const { id, payload } = JSON.parse(String(message));
      const name = /^\s*\w+ (\w+)/.exec(payload?.query ?? '')?.[1] ?? '';
      if (name) sent.push(name);
      if (holds.has(name)) held.set(id, holds.get(name));
      holds.delete(name);
      server.send(message);
    });
    server.onMessage((message) => {
      const hold = held.get(JSON.parse(String(message)).id);
      hold?.onAnswer();
      void (hold?.released ?? Promise.resolve()).then(() => client.send(message));
    });
  });
  await page.getByRole('navigation').waitFor();
  await page.reload();
  return {
    cut: () => cut(),
    /** The name of each operation so far. */
    sent,
    /** Delays the response to the next operation of this name. */
    hold(name: string) {
      let release = () => {};
      const released = new Promise<void>((resolve) => (release = resolve));
      const answered = new Promise<void>((onAnswer) => holds.set(name, { onAnswer, released }));
      return { answered, release };
    },
  };
}
