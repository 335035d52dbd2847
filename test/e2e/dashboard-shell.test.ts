/** @module-tag standard */
// The dashboard around its views: the header, signing in, and what it says when something cannot be reached.
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { afterAll, describe, expect, test } from 'vitest';
import { closeBrowser, NO_BROWSER_REASON } from '../support/browser.js';
import { linkTo, openDashboard } from '../support/dashboard.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { FULL, skipIf } from '../support/prerequisites.js';
import { simulate } from '../support/simulated/start.js';
import { startTcpProxy } from '../support/tcp-proxy.js';
import { temporaryDirectory } from '../support/temporary.js';

afterAll(closeBrowser);

async function serveOneContainer() {
  const engine = await simulate();
  engine.world.run('web');
  const server = await startPortolan([engine]);
  return { ...server, world: engine.world, readerLink: `${server.url}/#token=${server.tokens!.read}` };
}

async function openInNewTab(link: Locator, how: Parameters<Locator['click']>[0]) {
  const [tab] = await Promise.all([link.page().context().waitForEvent('page'), link.click(how)]);
  return tab;
}

/** Empty while the page reloads. */
const textOf = (page: Page) => () =>
  page
    .locator('body')
    .innerText()
    .catch(() => '');

describe("the dashboard's shell", () => {
  skipIf(NO_BROWSER_REASON);

  test('after a silent break, it gives the time of the last message, and nothing spins', async () => {
    const server = await serveOneContainer();
    const proxy = await startTcpProxy(server.url);
    const { page, open, button, drawn, text } = await openDashboard(linkTo({ ...server, url: proxy.url }));
    await button('web running').waitFor();
    const before = Date.now();
    server.world.create('db');
    await eventually(drawn).toContain('db created');
    proxy.silence();
    // A round trip, in which the page reads what was already on its way.
    await button('web running').click();
    const after = Date.now();
    const shownTime = async () => Date.parse((await page.locator('.notices time').getAttribute('datetime'))!);
    const heardAt = await shownTime();
    expect(heardAt).toSatisfy((at) => at >= before && at <= after);
    expect(await text('header.top')).toContain('not live');
    expect(await text('.notices')).toContain('The server is not answering');
    expect(await text('.detail')).toContain('Waiting for the server');

    proxy.cut();
    await eventually(() => text('.notices')).toContain('The connection is lost');
    expect(await shownTime()).toBe(heardAt);
    for (const view of ['Events', 'Snapshots']) {
      await open(view);
      await eventually(() => text('main')).toContain('Waiting for the server');
      expect(await page.evaluate('document.getAnimations().length')).toBe(0);
    }
    proxy.repair();
    await eventually(text).toMatch(/None yet.*Properties/);
    expect([await text('.notices'), await text('[aria-label=Connection]')]).toEqual(['', 'live']);
  });

  test('an engine that was never reached is not said to have no containers', async () => {
    const socket = join(temporaryDirectory(), 'engine.sock');
    const { open, text } = await openDashboard(
      linkTo(await startPortolan([{ endpoint: `unix://${socket}` }])),
    );
    for (const view of ['Topology', 'Containers']) {
      await open(view);
      await eventually(() => text('main')).toContain('No engine can be reached');
    }
    expect(await text('.notices')).toMatch(/is unreachable.*There is no socket/);
    expect(await text()).not.toMatch(/No containers|last seen/);
    await simulate(undefined, socket);
    await eventually(() => text('main')).toContain('No containers');
  });

  test('a view that is opened in a new tab is signed in, with the same selection', async () => {
    const { page, button } = await openDashboard((await serveOneContainer()).readerLink);
    await button('web running').click();
    const link = page.getByRole('link', { name: 'Containers' });
    const tab = await openInNewTab(link, { modifiers: ['Control'] });
    await eventually(textOf(tab)).toMatch(/read only.*1 container.*Properties/s);
    expect(tab.url()).not.toContain('token');

    await page.getByTitle('Sign out').click();
    for (const each of [page, tab]) await each.getByLabel('Token').waitFor();
  });

  test('GraphiQL in a new tab takes the token of the tab in use, and never a refused one', FULL, async () => {
    const server = await serveOneContainer();
    const { page } = await openDashboard(linkTo(server));
    await page.evaluate('document.hasFocus = () => false');
    const [refused, reader] = [await page.context().newPage(), await page.context().newPage()];
    await refused.goto(`${server.url}/#token=wrong`);
    await refused.getByText('did not accept that token').waitFor();
    await reader.goto(server.readerLink);
    const tab = await openInNewTab(reader.getByRole('link', { name: 'GraphiQL' }), { button: 'middle' });
    await eventually(textOf(tab)).toContain('Role: read');
  });

  test('clicking what is already open adds nothing to the history', async () => {
    const { page, open, button, text } = await openDashboard(linkTo(await serveOneContainer()));
    await button('web running').waitFor();
    await page.clock.install();
    const entries = () => page.evaluate<number>('history.length');
    const before = await entries();
    for (const click of [() => open('Containers'), () => button('web').click()]) {
      for (let times = 0; times < 2; times++) {
        await click();
        // Changes of the URL that come close together are merged.
        await page.clock.runFor(500);
      }
    }
    expect(await entries()).toBe(before + 2);
    await page.goBack();
    await page.goBack();
    await eventually(() => text('nav [aria-current]')).toBe('Topology');
  });

  test('at 320 pixels, all of the header is in view', FULL, async () => {
    const server = await serveOneContainer();
    const { page, text } = await openDashboard(server.readerLink, { viewport: { width: 320, height: 600 } });
    await eventually(() => text('[aria-label=Connection]')).toBe('live');
    const layout = () =>
      page.locator('header.top').evaluate((header) => {
        const parts = [...header.querySelectorAll('h1, a, button, output, .tag')];
        const boxes = parts.map((part) => part.getBoundingClientRect());
        return {
          outside: parts
            .filter((_, n) => boxes[n].left < 0 || boxes[n].right > 320)
            .map((part) => part.textContent),
          isToolsRowFirst: header.querySelector('.tools')!.getBoundingClientRect().top < boxes[0].bottom,
        };
      });
    expect(await layout()).toEqual({ outside: [], isToolsRowFirst: true });
    await server.stop();
    await eventually(() => text('[aria-label=Connection]')).toBe('not live');
    expect(await layout()).toEqual({ outside: [], isToolsRowFirst: true });
  });
});
