/** @module-tag standard */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { HELPER_LABEL } from '../../src/engines/snapshot-driver.js';
import { closeBrowser, NO_BROWSER_REASON } from '../support/browser.js';
import { interceptWebSocket, linkTo, openDashboard, textsOf } from '../support/dashboard.js';
import { serveInProcess } from '../support/in-process.js';
import { eventually } from '../support/portolan.js';
import { FULL, skipIf } from '../support/prerequisites.js';
import { createShopStack, labelsOf } from '../support/simulated/shop.js';
import { simulate } from '../support/simulated/start.js';

afterAll(closeBrowser);

async function serveShop(flags: string[] = []) {
  const engine = await simulate();
  createShopStack(engine.world);
  const server = await serveInProcess(['--runtime', `docker=${engine.endpoint}`, ...flags]);
  const link = (query: string) => linkTo(server).replace('#', `?${query}#`);
  return { engine, world: engine.world, server, link };
}

const numbered = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, n) => `line ${from + n}`);

describe("the dashboard's containers", () => {
  skipIf(NO_BROWSER_REASON);

  test('says why each one failed, finds them all with one filter, and acts on them from the details', async () => {
    const { world, link } = await serveShop();
    const { page, open, button, rows, drawn, text, pageErrors } = await openDashboard(
      link('view=containers'),
    );
    const cells = async (...columns: number[]) =>
      (await rows()).map((row) => columns.map((column) => row[column]).join(' | '));
    await page.getByLabel('Search').fill(' 8080 -> 80 ');
    await eventually(() => cells(0, 4, 6)).toEqual(['shop-proxy-1 | 8080→80 | 19.1 MB']);
    await page.getByRole('cell', { name: '8080→80' }).hover();
    expect(await page.locator('td:hover').getAttribute('title')).toBe('8080→80');
    await page.getByLabel('Search').fill('');

    world.create('typo', {
      Cmd: ['/nope'],
      HostConfig: { PortBindings: { '80/tcp': [{ HostPort: '81' }] } },
    });
    expect(() => world.start('typo')).toThrow('/nope');
    world.stop('shop-proxy-1');
    world.stop('shop-worker-1', 3);
    world.runOutOfMemory('shop-cache-1');
    world.setHealth('shop-api-1', 'unhealthy', 'GET /health: <b>503</b>\n');
    for (let n = 0; n < 3; n++) world.crashAndRestart('shop-web-1');
    await eventually(() => cells(0, 1, 4)).toContain('shop-proxy-1 | stopped (137) | not listening: 8080→80');
    await button('Needs attention 5').click();
    const failures = [
      /^shop-api-1 unhealthy Health check: GET \/health: <b>503<\/b>$/,
      /^shop-cache-1 out of memory Killed for lack of memory at \d/,
      /^shop-web-1 restart loop \(3×\) 3 restarts, last exit at \d/,
      /^shop-worker-1 crashed \(3\) Exited with code 3 at \d/,
      /^typo failed to start \(127\) .*\/nope: no such file or directory$/,
    ].map((pattern) => expect.stringMatching(pattern));
    await eventually(async () => (await rows()).map(([name, state]) => `${name} ${state}`)).toEqual(failures);
    expect(await page.locator('tbody .badge.good').count()).toBe(0);
    await open('Topology');
    await eventually(drawn).toEqual(failures);
    expect(page.url()).toContain('attention=true');

    await page.locator('.member', { hasText: 'typo' }).locator('.node').click();
    await eventually(() => text('[aria-label="Addresses and ports"]')).toContain('81 → 80/tcp not listening');
    await button('Start').click();
    await eventually(() => text('.detail [role=alert]')).toContain('no such file');

    world.print('shop-api-1', 'last words\n');
    await page.locator('.member', { hasText: 'shop-api-1' }).locator('.node').click();
    await eventually(() => text('[aria-label=Problem]')).toMatch(/exited with code 1\. GET \/health: <b>503/);
    await eventually(() => text('[aria-label=Usage]')).toContain('Memory 19.1 MB');
    const sections = await textsOf(page.locator('.detail summary'));
    expect([...sections.slice(0, 4), sections.at(-1)]).toEqual([
      'Usage',
      'Addresses and ports',
      'Mounts',
      'Last log lines',
      'Labels',
    ]);
    await page.getByText('Run a command').click();
    await page.getByLabel('Run it with').uncheck();
    await page.getByLabel('Command line').fill(`echo '<i>two  words</i>'`);
    await button('Run').click();
    await eventually(() => page.locator('.output').allTextContents()).toEqual(['<i>two  words</i>\n']);
    await page.getByText('Last log lines').scrollIntoViewIfNeeded();
    await eventually(() => text('.last-lines')).toContain('last words');
    for (const step of ['Pause', 'Unpause', 'Restart', 'Stop']) await button(step).click();
    await eventually(() => text('[aria-label="Recent actions"]')).toMatch(
      /admin asked to stop it .* restart it .* unpause it .* pause it .* to run a command$/,
    );
    await button('Start').waitFor();
    expect([world.container('shop-api-1').state.Status, pageErrors]).toEqual(['exited', []]);
  });

  test("follows a project's log through a break, holds still when scrolled up, and reads only while it is shown", async () => {
    const { engine, world, link } = await serveShop();
    world.run('shop-mute-1', { Labels: labelsOf('mute'), HostConfig: { LogConfig: { Type: 'syslog' } } });
    const start = Date.now() * 1000 - 1e6;
    world.print('shop-web-1', '\x1b[31mfirst\x1b[0m\x1b[2J <img src=x>\n', { timeUs: start });
    world.print('shop-db-1', 'second\n', { timeUs: start + 1 });
    world.print('shop-web-1', 'third\n', { timeUs: start + 2 });
    const { page, open, button, text, pageErrors } = await openDashboard(link('view=logs'));
    const webSocket = await interceptWebSocket(page);
    const lines = () => textsOf(page.locator('.log-line samp'));
    const print = (from: number, to: number) =>
      world.print('shop-api-1', `${numbered(from, to).join('\n')}\n`);

    await button('shop').click();
    await eventually(lines).toEqual(['first <img src=x>', 'second', 'third']);
    expect([await text('.log-line .ansi'), await text('.log-line .source')]).toEqual([
      'first',
      'web-1 db-1 web-1',
    ]);
    await eventually(() => text('.log-notes')).toMatch(/^shop-mute-1: .*driver/);
    const [download] = await Promise.all([page.waitForEvent('download'), button('Save').click()]);
    expect(readFileSync(await download.path(), 'utf8')).toMatch(
      /^\S+Z shop-web-1 \| first <img src=x>\n.*second\n/,
    );
    await webSocket.cut();
    print(1, 2);
    await eventually(async () => (await lines()).slice(1)).toEqual(['second', 'third', 'line 1', 'line 2']);

    print(3, 500);
    await eventually(async () => (await lines()).at(-1)).toBe('line 500');
    expect((await lines()).length).toBeLessThan(100);
    await page.getByRole('log').evaluate((log) => log.scrollTo(0, 0));
    await button('Follow').waitFor();
    print(501, 600);
    await button('100 new lines').waitFor();
    expect((await lines())[1]).toBe('second');
    await button('100 new lines').click();
    await eventually(async () => (await lines()).at(-1)).toBe('line 600');

    await page.getByLabel('Filter lines').fill(' LINE 60 ');
    await eventually(lines).toEqual(['line 60', 'line 600']);
    expect(await text('mark')).toBe('line 60 line 60');
    expect(engine.processes.followers.size).toBeGreaterThan(0);
    await open('Events');
    await eventually(() => engine.processes.followers.size).toBe(0);
    expect(pageErrors).toEqual([]);
  });

  test(
    'says how many lines the server skipped, and marks a line that goes on in the next',
    FULL,
    async () => {
      const { world, link } = await serveShop();
      // More than the first batch may hold.
      for (let n = 0; n < 900; n++) world.print('shop-api-1', `${'long '.repeat(4000)}\n`);
      for (const record of ['longer '.repeat(40_000), 'end\n']) world.print('shop-api-1', record);
      const { page, text, pageErrors } = await openDashboard(link('view=logs&log=project:shop'));
      await eventually(() => text('.log-pane footer')).toMatch(/^The last \d+ lines \d+ skipped/);
      await eventually(() => text('.log-line .tag')).toContain('continues');
      expect([await page.locator('samp').last().innerText(), pageErrors]).toEqual(['end', []]);
    },
  );

  test('lists events by time, in pages and filtered, and leads from a removed container to its successor', async () => {
    const { world, server, link } = await serveShop(['--page-size', '25']);
    const events = await server.events();
    for (let n = 1; n <= 30; n++) world.create(`job-${n}`);
    world.create('portolan-helper-1', { Labels: { [HELPER_LABEL]: 'portolan-helper-1' } });
    await eventually(() => events.stream.items.length).toBe(31);
    const { page, button, rows, text, pageErrors } = await openDashboard(link('view=events'));
    const steps = async () => (await rows()).map(([, step, name]) => `${name} ${step}`);
    await eventually(async () => (await steps()).length).toBe(24);
    await button('Show older events').click();
    await eventually(async () => (await steps()).length).toBe(30);
    await page.getByLabel("Portolan's helpers").check();
    await eventually(steps).toContain('portolan-helper-1 helper created');

    world.rename('shop-cache-1', 'shop-cache-old');
    await eventually(async () => (await steps())[0]).toBe('shop-cache-old renamed from shop-cache-1');
    await page.getByLabel('Container name').fill(' CACHE ');
    await page.getByLabel('Event', { exact: true }).selectOption('removed');
    await eventually(text).toContain('No event matches');
    world.remove('job-1');
    world.remove('shop-cache-old');
    await eventually(steps).toEqual(['shop-cache-old removed']);

    await button('shop-cache-old').click();
    await eventually(() => text('.detail')).toContain('no longer exists');
    world.run('shop-cache-old');
    await button('Go to the new shop-cache-old').click();
    await eventually(() => text('.detail header')).toBe('shop-cache-old container running');
    expect(pageErrors).toEqual([]);
  });

  test.for([[[]], [['--share-logs']]])(
    'with %j, the read role has no actions, and logs only if shared',
    FULL,
    async ([flags]) => {
      const { world, server } = await serveShop(flags);
      world.print('shop-api-1', 'secret line\n');
      world.setHealth('shop-api-1', 'unhealthy', 'secret probe');
      const { id } = await server.container('shop-api-1');
      const token = readFileSync(join(server.dataDir, 'read.token'), 'utf8').trim();
      const { page, text, pageErrors } = await openDashboard(
        `${server.url}/?view=logs&log=${id}&id=${id}#token=${token}`,
      );
      const isShared = flags.length > 0;
      await eventually(() => text('main')).toContain(isShared ? 'secret line' : 'No access to logs');
      await eventually(() => text('[aria-label=Problem]')).toContain(
        isShared ? 'secret probe' : 'needs the right',
      );
      expect(await textsOf(page.locator('.actions button'))).toEqual(isShared ? ['Logs'] : []);
      expect([await page.getByText('Run a command').count(), await text('[role=alert]'), pageErrors]).toEqual(
        [0, '', []],
      );
    },
  );
});
