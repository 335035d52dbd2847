/** @module-tag standard */
import { afterAll, describe, expect, test } from 'vitest';
import { closeBrowser, NO_BROWSER_REASON } from '../support/browser.js';
import { linkTo, openDashboard } from '../support/dashboard.js';
import { serveInProcess } from '../support/in-process.js';
import { eventually } from '../support/portolan.js';
import { skipIf } from '../support/prerequisites.js';
import { Disks } from '../support/simulated/disks.js';
import { serveSizes } from '../support/simulated/sizes.js';
import { simulate } from '../support/simulated/start.js';

afterAll(closeBrowser);

describe('the dashboard', () => {
  skipIf(NO_BROWSER_REASON);

  test('shows the moment before a crash, what differs from now, and a container that is gone', async () => {
    const engine = await simulate();
    const { world } = engine;
    for (const name of ['api', 'db', 'old']) world.run(name);
    const server = await serveInProcess(['--runtime', `docker=${engine.endpoint}`]);
    const { page, open, button, rows, drawn, text, pageErrors } = await openDashboard(linkTo(server));
    await eventually(drawn).toHaveLength(3);
    world.stop('db', 1);
    world.remove('old');
    world.run('new');
    await eventually(async () => (await drawn()).join()).toMatch(/^api running,db crashed.*,new running$/);
    await page.reload();

    await page.getByRole('button', { name: /db crashed \(1\)\s+Click/ }).click();
    const then = ['api running', 'db running changed since', 'old running removed since'];
    await eventually(drawn).toEqual(then);
    expect(await text('.notices')).toContain('1 created (new), 1 changed (db), 1 removed (old)');
    await page.reload();
    await eventually(drawn).toEqual(then);

    await open('Containers');
    await button('old').click();
    await eventually(() => text('.detail')).toMatch(/removed since.*Started.*Properties/);
    expect(await text('.detail')).not.toMatch(/Stop|Usage|log lines|past moment/);
    await button('Back to now').click();
    await button('See it as it last was').click();
    await eventually(() => text('.detail')).toContain('Properties');

    await page.getByRole('slider').press('End');
    await eventually(async () => (await rows()).map(([name]) => name)).toEqual(['api', 'db', 'new']);
    expect(page.url()).not.toContain('at=');
    await page.getByRole('slider').press('Home');
    await eventually(() => text('main')).toBe('No containers');

    await page.goto(`${server.url}/?at=2001-01-01T00:00:00Z`);
    await eventually(() => text('main')).toContain('outside the history');
    expect(pageErrors).toEqual([]);
  });

  test('finds a package, and draws what takes the disk', async () => {
    const engine = await simulate();
    serveSizes(engine);
    engine.world.run('web', { HostConfig: { Binds: ['data:/data'] } });
    engine.world.run('bare');
    new Disks(engine).ofContainer('web').set('/lib/apk/db/installed', 'P:libssl3\nV:3.0.8-r3\no:openssl\n');
    const server = await serveInProcess(['--runtime', `docker=${engine.endpoint}`]);
    const { page, open, button, text, pageErrors } = await openDashboard(
      linkTo(server).replace('#', '?view=packages#'),
    );
    await page.getByLabel('Package', { exact: true }).fill('openssl < 3.1');
    await button('Search').click();
    await eventually(() => text('[aria-label=Matches]')).toBe('web libssl3 3.0.8-r3 apk from openssl');
    expect(await text('[aria-label="Not known"]')).toContain('bare It has no package database');

    await open('Disk');
    await eventually(() => text('.disk-item')).toMatch(
      /50 MB used by bare web 40 MB its own, 10 MB shared data 5 MB used by web/,
    );
    engine.world.remove('bare');
    await eventually(() => server.container('bare')).toBeNull();
    await button('Measure again').click();
    await eventually(() => text('.disk')).toMatch(
      /containers \(1\) 1 MB.*used by web 40 MB.*snapshots \(0\)/,
    );
    expect(pageErrors).toEqual([]);
  });
});
