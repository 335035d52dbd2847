// The manual's examples that need real tools or real files, taken from their pages.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DEBIAN, labEngine } from '../../support/engines.js';
import { NO_LAB_REASON } from '../../support/lab.js';
import { example } from '../../support/manual.js';
import { skipIf, FULL } from '../../support/prerequisites.js';
import { eventually, startPortolan } from '../../support/portolan.js';
import { FAST_STOP } from '../../support/restores.js';
import { sandboxLookups } from '../../support/sandboxes.js';
import { openShell, rowsOf } from '../../support/shell.js';
import { temporaryDirectory, temporaryTree } from '../../support/temporary.js';

skipIf(NO_LAB_REASON);

describe('executables.md', () => {
  test(
    '`where` lists where the tools can run, and the query finds where an agent can work',
    FULL,
    async () => {
      const [engine, project] = [await labEngine('docker'), temporaryDirectory()];
      await engine.run('worker', { Image: DEBIAN, HostConfig: { Binds: [`${project}:/work`] } });
      await engine.run('reader', { Image: DEBIAN, HostConfig: { Binds: [`${project}:/work:ro`] } });
      await engine.run('bare', { HostConfig: { Binds: [`${project}:/work`] } });
      const { client, dataDir } = await startPortolan([engine]);

      const { run } = openShell({ env: { PORTOLAN_DATA_DIR: dataDir } });
      const rows = rowsOf(await run(example('docs/executables.md', 'portolan where')));
      const tools = expect.stringMatching(/\/node \d.*\/python3 3.*\/git 2/);
      expect(rows.map(([, , place]) => place)).toContain('(the host)');
      expect(rows.filter(([, , place]) => place !== '(the host)')).toEqual([
        ['yes', 'here', 'reader', tools],
        ['yes', 'here', 'worker', tools],
        ['no', 'here', 'bare', expect.stringMatching(/node.*python3.*git/)],
      ]);

      const { whereCanRun } = await client.query(
        example('docs/executables.md', 'whereCanRun', { '/srv/shop': project }),
      );
      expect(whereCanRun).toEqual([
        {
          container: { containerName: 'worker' },
          view: { path: '/work' },
          findings: [{ executable: { path: '/usr/bin/node' } }],
        },
      ]);
    },
  );
});

test('snapshots.md: a snapshot is forked, and a fork is applied and discarded', FULL, async () => {
  const [engine, home] = [await labEngine('docker'), temporaryTree({ 'shop/main.js': 'early' })];
  await engine.run('web', { ...FAST_STOP, HostConfig: { Binds: [`${home}/shop:/app`] } });
  const server = await startPortolan([engine]);
  await server.add({ fsDirectory: { path: `${home}/shop` } }, { sandboxStrategy: 'COPY_ON_WRITE' });
  const { run, start } = openShell({ home, env: { PORTOLAN_DATA_DIR: server.dataDir } });

  const ID = await sandboxLookups(server).take('web');
  const printed = await run(example('docs/snapshots.md', 'snapshot fork', { ID }));
  const forks = [...printed.matchAll(/the fork (\w{26})\n +(\S+)/g)];
  expect(forks).toHaveLength(2);
  const [, FORK, container] = forks[0]!;
  await engine.sh(container!, 'printf later > /app/main.js');

  const apply = start(example('docs/snapshots.md', 'sandbox apply', { FORK: FORK! }));
  await eventually(() => apply.output.stderr).toContain(
    `changed  ${home}/shop: main.js\nRestarts web.\nApply? [y/N]`,
  );
  apply.child.stdin!.write('y\n');
  expect(await apply.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('Applied.') });
  expect(readFileSync(`${home}/shop/main.js`, 'utf8')).toBe('later');
  await run(example('docs/snapshots.md', 'sandbox discard', { FORK: FORK! }));
  expect((await engine.listing()).containers).toHaveLength(2);
});

test('snapshots.md: a sandbox is planned, opened and rolled back', async () => {
  const [engine, home] = [await labEngine('docker'), temporaryTree({ 'shop/main.js': 'early' })];
  await engine.run('web', { ...FAST_STOP, HostConfig: { Binds: [`${home}/shop:/app`, 'data:/data'] } });
  const { dataDir } = await startPortolan([engine]);
  const { run, start } = openShell({ home, env: { PORTOLAN_DATA_DIR: dataDir } });

  await run(example('docs/snapshots.md', 'resource add'));
  const plan = rowsOf(await run(example('docs/snapshots.md', 'sandbox plan')));
  expect(Object.fromEntries(plan)).toEqual({
    web: 'snapshot',
    data: 'snapshot',
    [`${home}/shop`]: 'copy_on_write',
  });
  const [, ID] = /the sandbox (\w{26})/.exec(await run(example('docs/snapshots.md', 'sandbox open')))!;
  await engine.sh('web', 'echo later | tee /own /data/new /app/main.js');

  const rollback = start(example('docs/snapshots.md', 'sandbox rollback', { ID: ID! }));
  await eventually(() => rollback.output.stderr).toContain('Restore? [y/N]');
  for (const change of ['added    web: /own', 'added    data: new', `changed  ${home}/shop: main.js`])
    expect(rollback.output.stderr).toContain(change);
  // The input stays open, as a terminal's does.
  rollback.child.stdin!.write('y\n');
  expect(await rollback.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('Rolled back.') });
  expect(readFileSync(`${home}/shop/main.js`, 'utf8')).toBe('early');
  expect(await engine.sh('web', 'ls /data; test ! -e /own')).toBe('');
});
