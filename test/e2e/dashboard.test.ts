/** @module-tag standard */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { closeBrowser, NO_BROWSER_REASON } from '../support/browser.js';
import { ROOT, spawnNode, spawnServer, untilReady } from '../support/cli.js';
import { linkTo, openDashboard, printedLink, interceptWebSocket, textsOf } from '../support/dashboard.js';
import { serveInProcess } from '../support/in-process.js';
import { NO_POSTGRES_REASON } from '../support/databases.js';
import { FULL, skipIf } from '../support/prerequisites.js';
import { eventually } from '../support/portolan.js';
import { startPostgres } from '../support/postgres.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { HOST_DIRECTORIES, openDemo } from '../support/simulated/demo-stack.js';
import { Disks } from '../support/simulated/disks.js';
import { failWith } from '../support/simulated/faults.js';
import { IMAGE } from '../support/simulated/world.js';
import { simulate } from '../support/simulated/start.js';
import { newCluster } from '../support/cluster.js';
import { temporaryTree } from '../support/temporary.js';

afterAll(closeBrowser);

async function serveDemoStack(more = 0, serve: (flags: string[]) => Promise<any> = serveInProcess) {
  const engine = await simulate();
  const disks = new Disks(engine);
  openDemo(engine.world, disks);
  for (let n = 1; n <= more; n++)
    engine.world.create(`job-${n}`, { Labels: { 'com.docker.compose.project': `team-${n % 40}` } });
  const root = temporaryTree(
    Object.fromEntries(HOST_DIRECTORIES.map((path) => [`${path.slice(1)}/file`, ''])),
  );
  const flags = [
    '--runtime',
    `docker=${engine.endpoint}`,
    '--host-name',
    'here',
    '--host-root',
    root,
    '--helper-image',
    IMAGE,
  ];
  const server = await serve(flags);
  return { engine, disks, world: engine.world, root, flags, server, link: linkTo(server) };
}

const snapshotsView = (link: string) => link.replace('#', '?view=snapshots#');

describe('the dashboard', () => {
  skipIf(NO_BROWSER_REASON);

  test('asks for a token, reports a wrong one, and hides what the read role cannot use', async () => {
    const { server, disks } = await serveDemoStack();
    const { take, operate } = sandboxLookups(server);
    await take('shop-cache-1');
    await operate('sandboxOpen(input: { resources: ["shop-cache-1"] })');
    const { page, button, open, plan, text, pageErrors } = await openDashboard(server.url);
    const signIn = async (token: string) => {
      await page.getByLabel('Token').fill(token);
      await button('Sign in').click();
    };
    await signIn('wrong');
    await page.getByText('did not accept that token').waitFor();
    await signIn(` Bearer ${readFileSync(join(server.dataDir, 'read.token'), 'utf8')}`);

    await button('agent running').click();
    await eventually(() => text('.detail')).toContain('Properties');
    expect(await text()).toContain('read only');
    expect(await text()).not.toContain('Take a snapshot');
    await open('Snapshots');
    await plan('agent');
    await eventually(text).toContain('is not kept');
    await eventually(() => textsOf(page.locator('main button'))).toEqual([
      'Add',
      'agent',
      'Changes',
      'Changes',
    ]);
    disks.ofContainer('shop-cache-1').set('/secret', 'password');
    await button('Changes').first().click();
    await eventually(() => text('dialog')).toContain('/secret added');
    expect(await textsOf(page.locator('dialog :is(button, input)'))).toEqual(['Close']);
    await page.locator('dialog').getByText('Close').click();

    await button('Sign out').click();
    await page.getByLabel('Token').waitFor();
    expect(pageErrors).toEqual([]);
  });

  test('explains what to do when there is no engine, and asks for no token when authentication is off', async () => {
    const { text } = await openDashboard(linkTo(await serveInProcess(['--no-auth'])));
    await eventually(text).toMatch(/No container engine was found.*portolan doctor/);
  });

  test('never shows data as current with an unreachable runtime, a frozen server or a replaced database', async () => {
    const { engine, world, flags, server, link } = await serveDemoStack(0, spawnServer);
    const { drawn, text } = await openDashboard(link);
    await eventually(drawn).toContain('agent running');
    await engine.stop();
    await eventually(() => text('.notices')).toContain('Docker on here is unreachable');
    expect(await drawn()).toContain('agent stale');
    await engine.start();
    await eventually(drawn).toContain('agent running');

    server.child.kill('SIGSTOP');
    await eventually(() => text('[aria-label=Connection]')).toBe('not live');
    await server.kill('SIGKILL');
    world.remove('agent');
    const env = { PORTOLAN_ADMIN_TOKEN: link.split('#token=')[1] };
    await serveInProcess([...flags, '--port', new URL(server.url).port], undefined, { env });
    await eventually(async () => [await text('.notices'), (await drawn()).length]).toEqual(['', 8]);
  });

  test('a late or lost response leaves no stale data on the page and starts nothing twice', async () => {
    const { world, disks, server, link } = await serveDemoStack();
    await sandboxLookups(server).take('shop-cache-1');
    const { page, open, button, text } = await openDashboard(link);
    const webSocket = await interceptWebSocket(page);

    const detail = webSocket.hold('Detail');
    await button('agent running').click();
    await detail.answered;
    world.stop('agent', 3);
    await eventually(() => text('.detail header')).toContain('crashed (3)');
    detail.release();
    await eventually(() => text('[aria-label=Properties]')).toContain('state stopped');

    await open('Snapshots');
    await button('Restore…').click();
    await eventually(() => text('dialog')).toMatch(/No file differs.*Restarts/);
    disks.ofContainer('shop-cache-1').set('/dump.rdb', 'precious');
    const [diff, plan] = [webSocket.hold('Diff'), webSocket.hold('RestorePlan')];
    await webSocket.cut();
    await Promise.all([diff.answered, plan.answered]);
    expect([await text('dialog .diff'), await button('Restore').isDisabled()]).toEqual([
      'shop-cache-1 Comparing…',
      true,
    ]);
    plan.release();
    diff.release();
    await eventually(() => text('dialog')).toContain('/dump.rdb added');

    const restore = webSocket.hold('Restore');
    await button('Restore').click();
    await restore.answered;
    await webSocket.cut();
    await eventually(() => text('dialog')).toContain('it may have started');
    await eventually(async () => [await text('.notices'), await text('dialog .waiting')]).toEqual(['', '']);
    expect(await button('Restore').isDisabled()).toBe(true);
  });

  test('follows the snapshots of other clients by subscription, also across a lost connection', async () => {
    const { server, link } = await serveDemoStack();
    const { take, restore, drop, operate } = sandboxLookups(server);
    const { page, button, text } = await openDashboard(snapshotsView(link));
    const webSocket = await interceptWebSocket(page);
    const list = () => text('[aria-label=Snapshots]');
    await eventually(text).toContain('None yet');

    const snapshot = await take('shop-cache-1');
    await eventually(list).toContain('shop-cache-1');
    await restore(snapshot);
    await eventually(list).toMatch(/^Before restoring the snapshot of .* undo expires /);
    const reconnect = webSocket.hold('Role');
    await webSocket.cut();
    await reconnect.answered;
    await drop(snapshot);
    const { sandbox } = await operate('sandboxOpen(input: { resources: ["shop-cache-1"], label: "trial" })');
    await operate(`sandboxCommit(id: "${sandbox.id}")`);
    reconnect.release();
    await eventually(list).toMatch(/^Start of “trial” \(committed\) expires .* Before restoring /);
    expect(await button('Delete…').count()).toBe(2);

    await button('Delete…').first().click();
    await eventually(() => text('dialog')).toMatch(/This frees [\d.]+ K?B/);
    await button('Delete').click();
    await eventually(list).toMatch(/^Before restoring /);
  });

  test('plans a Compose project, registers a bound directory from its row, and excludes by pattern', async () => {
    const { server, link } = await serveDemoStack();
    await server.add({ fsDirectory: { path: '/srv/shop/web' } });
    const { page, plan, button, text, pageErrors } = await openDashboard(snapshotsView(link));
    const row = (path: string) => page.getByRole('listitem').filter({ hasText: path });
    const covered = () => text('[aria-label=Covered]');
    await plan('docs');
    await row('bind mount of /srv/docs at /src').getByRole('button').click();
    await eventually(covered).toMatch(
      /^kept docs-\S+ writable layer kept docs-\S+ writable layer kept \/srv\/docs copy/,
    );
    // This one is registered already, without a strategy.
    await plan('shop-web-1');
    await row('/srv/shop/web').getByRole('button').click();
    await eventually(covered).toContain('kept /srv/shop/web copy');

    await page.getByLabel('Exclude').fill('node_modules\n\n*.log\n');
    await button('Take a snapshot').click();
    await eventually(() => text('[aria-label=Snapshots]')).toContain('without node_modules, *.log');
    expect([await server.list('snapshots', 'exclude'), pageErrors]).toEqual([
      [{ exclude: ['node_modules', '*.log'] }],
      [],
    ]);
  });

  test('restores one volume although a diff fails, and asks for force only where it is needed', async () => {
    const { engine, world, disks, server, link } = await serveDemoStack();
    const volume = world.run('notes', { Volumes: { '/data': {} } }).mounts[0].Name;
    disks.writeToVolume(volume, 'todo', 'first');
    await sandboxLookups(server).take('notes');
    disks.writeToVolume(volume, 'todo', 'second');
    disks.ofContainer('notes').set('/draft', 'stays');
    const repair = engine.inject(/export$/, failWith(500));
    const { page, button, tick, text } = await openDashboard(snapshotsView(link));
    const force = page.getByLabel('other containers that use the same storage');

    await button('Restore…').click();
    await eventually(() => text('dialog')).toMatch(
      /could not be compared.*todo changed.*Replaces notes .*Undo/,
    );
    expect([await force.count(), await button('Restore').isEnabled()]).toEqual([0, true]);
    repair();
    await tick('volume at /data in notes');
    world.run('reader', { HostConfig: { Binds: [`${volume}:/other`] } });
    await eventually(() => text('.restore-plan')).toMatch(
      /^Restores volume at \/\w+ in \w+ Restarts (notes, reader|reader, notes) Leaves notes Undo .* kept until /,
    );
    expect(await button('Restore 1 selected').isDisabled()).toBe(true);
    await force.check();
    await button('Restore 1 selected').click();
    await button('Undo…').waitFor();
    expect(readFileSync(join(disks.directoryOfVolume(volume), 'todo'), 'utf8')).toBe('first');
    expect(disks.ofContainer('notes').get('/draft')).toBe('stays');
  });

  test('groups and pages a large diff, loads a patch on demand, and restores a ticked file', async () => {
    const { disks, server, link } = await serveDemoStack(0, (flags) =>
      serveInProcess([...flags, '--page-size', '20', '--max-page-size', '100']),
    );
    const { take } = sandboxLookups(server);
    const inVolume = (path: string) => join(disks.directoryOfVolume('shop_db'), path);
    disks.writeToVolume('shop_db', 'src/[id].html', 'same\nold\n');
    await take('shop_db');
    disks.writeToVolume('shop_db', 'src/[id].html', 'same\n<b>new</b>\n');
    for (let n = 0; n < 50; n++) disks.writeToVolume('shop_db', `node_modules/${n}.js`, '');
    const { page, button, tick, text, pageErrors } = await openDashboard(snapshotsView(link));
    const { sent } = await interceptWebSocket(page);
    const diff = () => text('.diff');

    await button('Changes').click();
    await eventually(diff).toMatch(/52 changes .* node_modules\/ Hide 20 added Show more \(32 left\)$/);
    await button('Show more (32 left)').click();
    await button('node_modules/').click();
    await eventually(diff).toContain('40 added 0.js added 1.js added');
    await button('Hide node_modules').click();
    await button('src/[id].html').waitFor();
    expect(sent).not.toContain('Patch');
    await button('src/[id].html').click();
    await eventually(() => text('.patch')).toBe('@@ -1,2 +1,2 @@ same -old +<b>new</b>');

    await tick('src/[id].html');
    await button('Restore 1 selected…').click();
    await eventually(() => text('.restore-plan')).toMatch(
      /^Restores src\/\[id].html in shop_db .* the rest of shop_db/,
    );
    await page.getByLabel('other containers that use the same storage').check();
    await button('Restore 1 selected').click();
    await button('Undo…').waitFor();
    expect(readFileSync(inVolume('src/[id].html'), 'utf8')).toBe('same\nold\n');
    expect([existsSync(inVolume('node_modules/0.js')), pageErrors]).toEqual([true, []]);
  });

  test('compares a snapshot with another, and does not poll', FULL, async () => {
    const { disks, server, link } = await serveDemoStack();
    const { take } = sandboxLookups(server);
    for (const [version, name] of ['shop-cache-1', 'shop-cache-1', 'agent'].entries()) {
      disks.ofContainer('shop-cache-1').set('/version', `${version}\n`);
      await take(name);
    }
    const { page, button, text } = await openDashboard(snapshotsView(link));
    await page.clock.install();
    const { sent } = await interceptWebSocket(page);
    await button('Changes').last().click();
    expect(await page.getByLabel('Compare with').getByRole('option').count()).toBe(2);
    await page.getByLabel('Compare with').selectOption({ index: 1 });
    await button('/version').click();
    await eventually(() => text('.patch')).toMatch(/-0 \+1$/);
    expect(await page.getByRole('checkbox').count()).toBe(0);

    const before = sent.length;
    await page.clock.runFor(4000);
    await page.getByLabel('Compare with').selectOption({ index: 0 });
    await button('/version').click();
    await eventually(() => text('.patch')).toMatch(/-0 \+2$/);
    expect(sent.slice(before)).toEqual(['Diff', 'Patch']);
  });

  test('accepting one warning does not open a sandbox that has another', async () => {
    const { world, server, link } = await serveDemoStack();
    const { page, button, text } = await openDashboard(link.replace('#', '?view=snapshots&keep=agent#'));
    await page.getByLabel('Open a sandbox although').check();
    world.remove('agent');
    world.run('agent', { HostConfig: { Binds: ['/srv/docs:/precious'] } });
    await eventually(() => server.container('agent', 'mounts { target }')).toEqual({
      mounts: [{ target: '/precious' }],
    });
    await button('Open a sandbox').click();
    await eventually(() => text('[role=alert]')).toContain('/precious');
    expect(await server.list('sandboxes', 'id')).toEqual([]);
  });

  test('the topology distinguishes link types, expands mounts on demand, and keeps its layout as containers change', async () => {
    const { world, link } = await serveDemoStack();
    const { page, button, drawn, text, pageErrors } = await openDashboard(link);
    const positions = () =>
      page
        .locator('.react-flow__node')
        .evaluateAll((nodes) => nodes.map((node: any) => `${node.dataset.id} ${node.style.transform}`));
    await eventually(drawn).toHaveLength(9);
    const dashes = ['contains', 'references', 'equivalence'].map((kind) =>
      page
        .locator(`.react-flow__edge.${kind} path`)
        .first()
        .evaluate((path: any) => path.computedStyleMap().get('stroke-dasharray').toString()),
    );
    expect(new Set(await Promise.all(dashes)).size).toBe(3);

    const before = await positions();
    world.run('aardvark', { Image: world.addImage('new:1').Id, HostConfig: { Binds: ['fresh:/data'] } });
    world.pause('shop-db-1');
    await eventually(drawn).toEqual(expect.arrayContaining(['aardvark running', 'shop-db-1 paused']));
    expect(await positions()).toEqual(expect.arrayContaining(before));

    expect(await text('main')).not.toContain('bind mount');
    await button('Mounts and ports of shop-web-1').click();
    await eventually(() => text('main')).toMatch(/\/app bind mount.*5173->5173\/tcp port/);
    expect(pageErrors).toEqual([]);
  });

  test('many containers start collapsed, the table renders only visible rows, and the URL stores the view', async () => {
    const { world, link } = await serveDemoStack(991);
    const { page, open, button, drawn, rows, text, pageErrors } = await openDashboard(link);
    const names = async () => (await rows()).map(([name]) => name);
    await eventually(() => text('main')).toContain('32 more projects');
    expect(await drawn()).toEqual([]);

    await open('Containers');
    await eventually(text).toContain('1,000 containers');
    await page.locator('.scroller').evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
    await eventually(names).toContain('shop-worker-1');
    expect((await names()).length).toBeLessThan(50);

    await page.getByLabel('Search').fill(' JOB-99 ');
    await eventually(names).toEqual(['job-99', 'job-990', 'job-991']);
    world.rename('job-99', 'job-9900');
    await eventually(names).toEqual(['job-990', 'job-991', 'job-9900']);
    await page.getByLabel('project').selectOption('team-31');
    await eventually(names).toEqual(['job-991']);
    await button('job-991').click();
    await eventually(() => page.url()).toContain('id=');
    await page.reload();
    await eventually(async () => [await names(), await text('.detail h2')]).toEqual([['job-991'], 'job-991']);
    await open('Topology');
    await eventually(drawn).toContain('job-991 created');
    await page.goBack();
    await eventually(names).toEqual(['job-991']);
    expect(pageErrors).toEqual([]);
  });

  test('works by keyboard, in dark mode, and in a narrow window', async () => {
    const options = { viewport: { width: 360, height: 840 }, colorScheme: 'dark' } as const;
    const { page, open, button, text } = await openDashboard((await serveDemoStack()).link, options);
    const focused = () => text(':focus');
    const tabTo = async (target: string) => {
      for (let presses = 0; presses < 60 && (await focused()) !== target; presses++)
        await page.keyboard.press('Tab');
    };
    await button('agent running').waitFor();
    await tabTo('shop_db volume');
    await eventually(async () => (await page.locator(':focus').boundingBox())!.x).toSatisfy(
      (x) => x > 0 && x < 200,
    );
    await page.keyboard.press('Space');
    await eventually(() => text('.detail h2')).toBe('shop_db');
    await page.keyboard.press('Escape');
    await eventually(focused).toBe('shop_db volume');

    await open('Containers');
    await tabTo('agent');
    for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
    await eventually(() => text('.detail h2')).toBe('docs-build-1');
    await page.keyboard.press('Escape');
    await eventually(focused).toBe('docs-build-1');
    await page.keyboard.press('Enter');
    await open('Events');
    await eventually(() => text('main')).toContain('Nothing has happened');
    for (const view of ['Topology', 'Containers', 'Where can I run', 'Snapshots']) {
      await open(view);
      expect(await page.locator('main').evaluate((main) => [main.clientWidth, main.scrollWidth])).toEqual([
        360, 360,
      ]);
    }

    const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
    expect(await background()).toBe('rgb(16, 20, 25)');
    await button('Switch between light and dark').click();
    await page.reload();
    await eventually(background).toBe('rgb(245, 246, 248)');
  });

  test('the demo shows each view working', FULL, async () => {
    const demo = spawnNode(['--import', 'tsx', 'test/support/demo.ts', '--port', '0'], { cwd: ROOT });
    await untilReady(demo);
    const { page, open, drawn, rows, search, places, button, text, pageErrors } = await openDashboard(
      printedLink(demo),
    );
    await eventually(drawn).toContain('shop-db-1 running');
    await open('Events');
    await eventually(async () => (await rows()).length).toBeGreaterThan(0);
    await open('Where can I run');
    await search('node>=18');
    await eventually(() => places('Can run')).toContain(
      'agent on simulated node 22.11.0 /usr/local/bin/node',
    );

    await open('Packages');
    await page.getByRole('main').getByRole('textbox').fill('openssl<3');
    await button('Search').click();
    await eventually(text).toContain('docs-preview-1 libssl1.1');
    await open('Disk');
    await eventually(text).toContain('1.64 GB');
    await open('Logs');
    await page.getByText('shop-migrate-1').click();
    await eventually(text).toContain('relation "coupons" does not exist');

    await open('Snapshots');
    await eventually(text).toMatch(/add coupons.*before the migration/);
    await button('Changes').last().click();
    await eventually(() => text('dialog')).toContain('schema.sql changed');
    await button('Close').click();
    await button('Restore…').last().click();
    await button('Restore').click();
    await button('Undo…').waitFor();
    expect(pageErrors).toEqual([]);
  });
});

describe('the dashboard of one of several servers', () => {
  skipIf(NO_BROWSER_REASON || NO_POSTGRES_REASON);

  test("asks for a directory's host, and is not live while the database is unavailable", async () => {
    const postgres = await startPostgres();
    onTestFinished(postgres.remove);
    const cluster = await newCluster(postgres.url);
    await cluster.join('far', [await simulate()]);
    const { page, open, search, places, text } = await openDashboard(linkTo(await cluster.join('near')));
    await open('Where can I run');
    await page.getByLabel('Host directory').fill('/');
    await search('sh');
    await eventually(text).toContain('several hosts');
    await page.getByLabel('Its host').selectOption('far');
    await eventually(() => places('Can run')).toEqual([expect.stringContaining('far')]);

    await postgres.stop('fast');
    await eventually(() => text('.notices')).toContain('The database is unavailable');
    expect(await text('output[aria-label=Connection]')).toBe('not live');
    await postgres.start();
    await eventually(() => text('output[aria-label=Connection]')).toBe('live');
  });
});
