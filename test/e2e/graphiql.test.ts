/** @module-tag standard */
import { afterAll, describe, expect, test } from 'vitest';
import { EXAMPLES } from '../../src/server/examples.js';
import { closeBrowser, NO_BROWSER_REASON, openPage } from '../support/browser.js';
import { spawnServer } from '../support/cli.js';
import { skipIf } from '../support/prerequisites.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { simulate } from '../support/simulated/start.js';

afterAll(closeBrowser);

describe('GraphiQL', () => {
  skipIf(NO_BROWSER_REASON);

  test('opens signed in from the printed link, offline, and each of its tabs runs', async () => {
    const { world, endpoint } = await simulate();
    const { output } = await spawnServer(['--runtime', `docker=${endpoint}`]);
    const { page, pageErrors } = await openPage(/Open GraphiQL: (\S+)/.exec(output.stdout)![1]);
    const result = async () => (await page.locator('.result-window').innerText()).replaceAll(/\s/g, '');
    const run = () => page.locator('.graphiql-execute-button').click();

    await run();
    await eventually(result).toContain('"reset":true');
    world.run('newcomer', { HostConfig: { Binds: ['/srv/app:/app'] } });
    await eventually(result).toMatch(/"displayName":"newcomer".*"target":"\/app"/);
    await run();

    const fields = ['containers', 'runtimes', 'containerEvents', 'history'];
    expect(fields).toHaveLength(EXAMPLES.length - 1);
    for (const [index, field] of fields.entries()) {
      await page
        .locator('.graphiql-tab-button')
        .nth(index + 1)
        .click();
      await eventually(
        async () => {
          // GraphiQL takes a moment to parse the new tab's operation, so the first press may come too early.
          if (await page.getByLabel('Execute query').isVisible()) await run();
          world.create(`more-${world.containers.size}`);
          return result();
        },
        { interval: 500 },
      ).toContain(`"data":{"${field}"`);
    }
    expect(page.url()).not.toContain('token');
    expect(pageErrors).toEqual([]);
  });

  test("shows its role, takes the dashboard's token, and is signed out with it", async () => {
    const { url, tokens } = await startPortolan();
    const { page } = await openPage(`${url}/#token=${tokens!.admin}`);
    async function openGraphiQL() {
      const [tab] = await Promise.all([
        page.waitForEvent('popup'),
        page.getByRole('link', { name: 'GraphiQL' }).click(),
      ]);
      return () => tab.getByLabel('Role', { exact: true }).innerText();
    }
    const readFirstRole = await openGraphiQL();
    await eventually(readFirstRole).toBe('Role: admin');
    const otherDashboard = await page.context().newPage();
    await otherDashboard.goto(`${url}/#token=${tokens!.admin}`);
    await otherDashboard.getByTitle('Sign out').waitFor();

    await page.getByTitle('Sign out').click();
    await otherDashboard.getByLabel('Token').waitFor();
    await eventually(readFirstRole).toBe('Not signed in');
    await page.getByLabel('Token').fill(tokens!.read);
    await page.getByRole('button', { name: 'Sign in' }).click();
    await eventually(await openGraphiQL()).toBe('Role: read');
  });
});
