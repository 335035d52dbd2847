import type { BrowserContextOptions, Locator } from 'playwright-core';
import { openPage } from './browser.js';

export const printedLink = ({ output }: { output: { stdout: string } }) =>
  /Open the dashboard: (\S+)/.exec(output.stdout)![1]!;

/** The text of each match, on one line. */
export const textsOf = async (locator: Locator) =>
  (await locator.allInnerTexts()).map((text) => text.replaceAll(/\s+/g, ' ').trim());

export async function openDashboard(link: string, options?: BrowserContextOptions) {
  const { page, complaints } = await openPage(link, options);
  let reloads = 0;
  page.on('load', () => reloads++);
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  return {
    page,
    complaints,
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
    async plan(ref: string) {
      await page.getByLabel('What to keep').fill(ref);
      await button('Add').click();
    },
  };
}
