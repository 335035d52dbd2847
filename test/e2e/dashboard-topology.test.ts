/** @module-tag standard */
import type { Locator } from 'playwright-core';
import { afterAll, describe, expect, test } from 'vitest';
import { closeBrowser, NO_BROWSER_REASON } from '../support/browser.js';
import { linkTo, openDashboard, textsOf } from '../support/dashboard.js';
import { serveInProcess } from '../support/in-process.js';
import { eventually } from '../support/portolan.js';
import { skipIf } from '../support/prerequisites.js';
import { createShopStack } from '../support/simulated/shop.js';
import { simulate } from '../support/simulated/start.js';

afterAll(closeBrowser);

/** The text of each match that is not wholly inside the canvas. */
const offScreen = (nodes: Locator) =>
  nodes.evaluateAll((all) =>
    all.length === 0
      ? ['nothing is drawn']
      : all.flatMap((node: any) => {
          const [it, view] = [node, node.closest('.react-flow')].map((each) => each.getBoundingClientRect());
          const isInside =
            it.left >= view.left && it.right <= view.right && it.top >= view.top && it.bottom <= view.bottom;
          return isInside ? [] : [node.textContent];
        }),
  );

describe('the topology', () => {
  skipIf(NO_BROWSER_REASON);

  test('keeps on screen what comes after the page has opened, and the mounts that are opened', async () => {
    const engine = await simulate();
    await engine.stop();
    const server = await serveInProcess(['--runtime', `docker=${engine.endpoint}`, '--host-name', 'here']);
    const { page, button, drawn, pageErrors } = await openDashboard(linkTo(server), {
      viewport: { width: 1100, height: 812 },
    });
    const nodes = page.locator('.react-flow__node');
    await page.getByRole('navigation').waitFor();
    engine.world.run('first');
    await engine.start();
    await eventually(drawn).toEqual(['first running']);
    await eventually(() => offScreen(nodes)).toEqual([]);

    engine.world.remove('first');
    await eventually(drawn).toEqual([]);
    // One at a time, as Compose makes them.
    for (let n = 1; n <= 4; n++) {
      engine.world.run(`app-${n}`, {
        Labels: { 'com.docker.compose.project': 'app' },
        HostConfig: { Binds: [`data-${n}:/data`, `logs-${n}:/logs`] },
      });
      await eventually(drawn).toHaveLength(n);
    }
    await eventually(() => offScreen(nodes)).toEqual([]);

    // The user's own view stays as containers come, and moves only to show what they open.
    await page.mouse.move(20, 400);
    await page.mouse.down();
    await page.mouse.move(320, 400, { steps: 2 });
    await page.mouse.up();
    const viewport = () => page.locator('.react-flow__viewport').getAttribute('style');
    const dragged = await viewport();
    engine.world.run('late');
    await eventually(drawn).toHaveLength(5);
    expect(await viewport()).toBe(dragged);
    // The drag may have left it off screen, and React Flow undoes the scrolling that a real click would need.
    await button('Mounts and ports of app-4').dispatchEvent('click');
    await eventually(() => offScreen(nodes.filter({ hasText: /app-4|volume mount|(data|logs)-4/ }))).toEqual(
      [],
    );
    expect([await nodes.filter({ hasText: 'volume mount' }).count(), pageErrors]).toEqual([2, []]);
  });

  test('with projects closed, shows the users of a selected volume, and whatever is selected in the details', async () => {
    const engine = await simulate();
    createShopStack(engine.world);
    for (let n = 1; n <= 40; n++)
      engine.world.create(`job-${n}`, { Labels: { 'com.docker.compose.project': `batch-${n % 20}` } });
    const server = await serveInProcess(['--runtime', `docker=${engine.endpoint}`]);
    const { id } = (await server.list('volumes', 'id volumeName')).find(
      ({ volumeName }) => volumeName === 'shop_uploads',
    );
    const { page, button, drawn, text, pageErrors } = await openDashboard(
      linkTo(server).replace('#', `?id=${id}#`),
    );
    const selected = page.locator('.node[aria-current=true]');
    const inDetails = (name: string) =>
      page.locator('.detail').getByRole('button', { name, exact: true }).first();
    await eventually(drawn).toEqual(['shop-api-1 running', 'shop-worker-1 running']);
    await eventually(() => page.locator('.react-flow__edge.lit').count()).toBe(2);
    await eventually(() => offScreen(page.locator('.member').or(selected))).toEqual([]);

    await inDetails('shop-api-1').click();
    for (const name of ['/uploads', 'shop-api-1', 'node:22', 'shop-web-1']) {
      await inDetails(name).click();
      await eventually(async () => (await textsOf(selected)).join()).toContain(name);
      await eventually(() => offScreen(selected)).toEqual([]);
    }
    // A project that the user has closed still shows the selected container.
    await page.locator('.project [aria-expanded=true]').click();
    await eventually(drawn).toEqual(['shop-web-1 running']);
    await inDetails('shop_front').click();
    await button('shop-proxy-1 running').click();
    await eventually(() => text('.detail h2')).toBe('shop-proxy-1');
    expect(pageErrors).toEqual([]);
  });
});
