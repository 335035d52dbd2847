import { afterAll, describe, expect, test } from 'vitest';
import { closeBrowser, NO_BROWSER_REASON } from '../../support/browser.js';
import { spawnServer } from '../../support/cli.js';
import { openDashboard, printedLink } from '../../support/dashboard.js';
import { DEBIAN, labEngine } from '../../support/engines.js';
import { NO_LAB_REASON } from '../../support/lab.js';
import { skipIf, FULL } from '../../support/prerequisites.js';
import { eventually } from '../../support/portolan.js';
import { FAST_STOP } from '../../support/restores.js';
import { temporaryTree } from '../../support/temporary.js';

afterAll(closeBrowser);

async function start(containers: Record<string, object> = {}) {
  const docker = await labEngine('docker');
  for (const [name, config] of Object.entries(containers))
    await docker.run(name, { ...FAST_STOP, ...config });
  const flags = ['--runtime', `docker=${docker.endpoint}`, '--host-name', 'here'];
  const server = await spawnServer(flags);
  return { docker, flags, server, ...(await openDashboard(printedLink(server))) };
}

describe('the dashboard on real Docker', () => {
  skipIf(NO_LAB_REASON || NO_BROWSER_REASON);

  test('the printed link signs in, and each lifecycle event of a container shows without a reload', async () => {
    const { docker, page, open, drawn, rows, text, reloads, pageErrors } = await start();
    await eventually(text).toContain('No containers');
    expect(page.url()).not.toContain('token');

    await docker.create('web');
    await eventually(drawn).toEqual(['web created']);
    await docker.act('web', 'start');
    await eventually(drawn).toEqual(['web running']);
    await docker.act('web', 'stop');
    await eventually(drawn).toEqual(['web stopped (137)']);

    await open('Containers');
    await eventually(async () => (await rows()).map((row) => row.slice(0, 3))).toEqual([
      ['web', 'stopped (137)', 'lab/busybox:1'],
    ]);
    await open('Events');
    const steps = async () => (await rows()).map(([, step]) => step);
    await eventually(steps).toEqual(['exited (137)', 'started', 'created']);
    await docker.remove('web');
    await eventually(steps).toEqual(['removed', 'exited (137)', 'started', 'created']);
    await open('Topology');
    await eventually(text).toContain('No containers');
    expect([await drawn(), reloads(), pageErrors]).toEqual([[], 0, []]);
  });

  test(
    'after a server restart the page reconnects by itself, and until then shows that it is not live',
    FULL,
    async () => {
      const { docker, flags, server, page, drawn, text, reloads, pageErrors } = await start({
        old: {},
        steady: {},
      });
      await eventually(drawn).toEqual(['old running', 'steady running']);
      const frames: string[] = [];
      page.on('websocket', (socket) =>
        socket.on('framereceived', ({ payload }) => frames.push(String(payload))),
      );

      await server.kill('SIGKILL');
      await eventually(text).toContain('The connection is lost');
      await docker.remove('old');
      await docker.run('new');
      await spawnServer([...flags, '--port', new URL(server.url).port], server.dataDir);

      await eventually(drawn).toEqual(['new running', 'steady running']);
      await eventually(() => text('.notices')).toBe('');
      expect(frames.join()).toContain('"reset":false');
      expect(frames.join()).not.toContain('"reset":true');
      // Chromium itself reports each connection that is refused, and a request that the kill cut off.
      const isOfKill = (error: string) => /^WebSocket connection to|net::ERR_CONNECTION_RESET$/.test(error);
      expect([reloads(), pageErrors.filter((each) => !isOfKill(each))]).toEqual([0, []]);
    },
  );

  test(
    'a search lists the places with versions and reasons, and updates as containers change',
    FULL,
    async () => {
      const { docker, open, search, places, text, pageErrors } = await start({
        dev: { Image: DEBIAN },
        bare: {},
      });
      const version = (await docker.sh('dev', 'node --version')).slice(1);
      const containers = async (list: 'Can run' | 'Cannot run') =>
        (await places(list)).filter((place) => !place.startsWith('the host'));
      await open('Where can I run');

      await search('node >= 18');
      await eventually(() => containers('Can run')).toEqual([`dev on here node ${version} /usr/bin/node`]);
      expect(await containers('Cannot run')).toEqual(['bare on here node There is no node on its PATH.']);
      await docker.remove('bare');
      await eventually(() => containers('Cannot run')).toEqual([]);

      await search('node@99');
      await eventually(() => containers('Cannot run')).toEqual([
        `dev on here node ${version} /usr/bin/node is ${version}, and 99 is needed.`,
      ]);
      await search('node>=new');
      await eventually(() => text('[role=alert]')).toContain('is not a version range');
      expect(pageErrors).toEqual([]);
    },
  );

  test('a rollback shows its diff and asks for confirmation, restores the data, and can be undone', async () => {
    const bound = temporaryTree({});
    const { docker, page, open, plan, button, text, pageErrors } = await start({
      db: { HostConfig: { Binds: ['data:/data', `${bound}:/bound`] } },
    });
    const files = () => docker.sh('db', 'cat /data/* /note');
    await docker.sh('db', 'echo rows > /data/table; echo first > /note');
    await open('Snapshots');
    await plan('db');
    await eventually(() => text('[aria-label=Plan]')).toMatch(
      /kept db writable layer kept data .* is not kept/,
    );
    await button('Open a sandbox').click();
    await eventually(() => text('[role=alert]')).toContain(bound);
    await page.getByLabel('Open a sandbox although').check();
    await button('Open a sandbox').click();
    await button('Roll back…').waitFor();
    await docker.sh('db', 'rm /data/table; echo junk > /data/junk; echo second > /note');

    await button('Roll back…').click();
    await eventually(() => text('dialog')).toMatch(
      /db 1 change .* \/note changed data 2 changes .* junk added table removed Restores db, data Restarts db Undo/,
    );
    await button('/note').click();
    await eventually(() => text('.patch')).toMatch(/-first \+second$/);
    await button('Cancel').click();
    expect(await files()).toBe('junk\nsecond');

    await button('Roll back…').click();
    await button('Roll back').click();
    await button('Undo…').click();
    expect(await files()).toBe('rows\nfirst');
    await button('Restore').click();
    await page.getByRole('region', { name: 'Restore db, data' }).getByText('done').waitFor();
    expect([await files(), pageErrors]).toEqual(['junk\nsecond', []]);
  });

  test('a fork shows its ports, is applied after a preview, and is discarded', FULL, async () => {
    const project = temporaryTree({ code: 'base', notes: 'base' });
    const { docker, server, page, open, plan, button, text, pageErrors } = await start({
      app: {
        ExposedPorts: { '80/tcp': {} },
        HostConfig: { Binds: [`${project}:/src`], PortBindings: { '80/tcp': [{ HostPort: '18083' }] } },
      },
    });
    await server.add({ fsDirectory: { path: project } }, { sandboxStrategy: 'COPY_ON_WRITE' });
    await open('Snapshots');
    await plan('app');
    await page.getByLabel('With the running processes').check();
    await eventually(() => text('[aria-label=Plan]')).toContain('The memory of app is not kept');
    await button('Take a snapshot').click();
    await button('Fork…').click();
    await page.getByLabel('Label of the fork').fill('try');
    await button('Fork').click();
    await eventually(() => text('[aria-label=try] .heading')).toMatch(/app-fork-\w+ \(.*\d{5}.*80/);
    const [copy] = /app-fork-\w+/.exec(await text('[aria-label=try]'))!;
    await docker.sh(copy, 'echo fork | tee /src/code /src/notes');
    await docker.sh('app', 'echo mine > /src/notes');

    await button('Apply…').click();
    await eventually(() => text('dialog')).toMatch(/1 conflict notes conflict/);
    expect(await button('Apply').isDisabled()).toBe(true);
    await page.locator('dialog').getByLabel('Exclude').fill('notes');
    await eventually(() => text('dialog')).toMatch(/1 change code changed Restarts app/);
    await button('Apply').click();
    await button('Undo…').waitFor();
    expect(await docker.sh('app', 'cat /src/code /src/notes')).toBe('fork\nmine');

    await button('Discard…').click();
    await button('Discard').click();
    await eventually(async () => (await docker.listing()).containers).toHaveLength(1);
    await eventually(text).not.toContain('Open sandboxes');
    expect(pageErrors).toEqual([]);
  });

  test('the restore plan names the container that took the place of the saved one', FULL, async () => {
    const { docker, open, plan, button, text, pageErrors } = await start({ app: {} });
    await docker.sh('app', 'echo old > /note');
    await open('Snapshots');
    await plan('app');
    await button('Take a snapshot').click();
    await button('Restore…').waitFor();
    await docker.remove('app');
    await docker.run('app', { ...FAST_STOP, Image: DEBIAN });

    await button('Restore…').click();
    await eventually(() => text('.restore-plan')).toContain(`Replaces app (now on ${DEBIAN})`);
    await button('Restore').click();
    await button('Undo…').waitFor();
    expect([await docker.sh('app', 'cat /note'), pageErrors]).toEqual(['old', []]);
  });

  test('HTML in a label shows as text, and the details list the other containers that share a mount', async () => {
    const html = '<img src=x onerror=alert(1)><b>bold</b>';
    const bound = temporaryTree({});
    const { page, button, text, pageErrors } = await start({
      web: {
        Labels: { note: html, 'com.docker.compose.project': html },
        HostConfig: { Binds: [`${bound}:/app`] },
      },
      peer: { HostConfig: { Binds: [`${bound}:/src:ro`] } },
    });
    await button('web running').click();
    await eventually(() => text('[aria-label=Labels]')).toContain(`note=${html}`);
    expect(await text('.project')).toContain(html);
    expect(await page.locator('.workspace :is(img, b)').count()).toBe(0);

    await eventually(() => text('[aria-label=Mounts]')).toContain(
      `Also seen by the host here ${bound} peer /src read-only`,
    );
    await page.getByText('Executables').click();
    await page.getByLabel('Command', { exact: true }).fill('sh');
    await button('Find').click();
    await eventually(() => text('[aria-label=Executables]')).toMatch(/Find \/bin\/sh$/);
    await page.getByText('History', { exact: true }).click();
    await eventually(() => text('[aria-label=History]')).toContain('added');
    expect(pageErrors).toEqual([]);
  });

  test('its link opens GraphiQL signed in, where a subscription runs', FULL, async () => {
    const { docker, page, pageErrors } = await start();
    const [graphiql] = await Promise.all([
      page.waitForEvent('popup'),
      page.getByRole('link', { name: 'GraphiQL' }).click(),
    ]);
    const result = () => graphiql.locator('.result-window').innerText();
    await graphiql.locator('.graphiql-execute-button').click();
    await eventually(result).toContain('reset');
    await docker.create('newcomer');
    await eventually(result).toContain('newcomer');
    expect(pageErrors).toEqual([]);
  });
});
