// A real engine with its own host name and directory, like one in a VM. Only the home directory is shared.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { onEachRealEngine } from '../../support/engines.js';
import { fileLookups } from '../../support/files.js';
import { runInLab, inLabDirectory } from '../../support/lab.js';
import { startPortolan } from '../../support/portolan.js';
import { HELPER, FAST_STOP } from '../../support/restores.js';
import { sandboxLookups } from '../../support/sandboxes.js';
import { temporaryTree } from '../../support/temporary.js';

onEachRealEngine((open) => {
  test("only a bind source that the engine really shares counts as the host's, and is rolled back", async () => {
    const home = temporaryTree({ 'shared/file': 'early', 'unshared/on-host': 'early' });
    const [engine, shared, unshared] = [await open(), `${home}/shared`, `${home}/unshared`];
    await engine.importHelper();
    await runInLab('sh', '-ec', 'hostname colima; mount -t tmpfs tmpfs "$0"; touch "$0/in-vm"', unshared);
    // A VM's data directory is not on the host. The daemon reads this file only as it starts.
    const idFiles = ['docker', 'docker-containerd']
      .map((name) => inLabDirectory(name, 'engine-id'))
      .filter(existsSync);
    for (const file of idFiles) renameSync(file, `${file}.hidden`);
    onTestFinished(async () => {
      for (const file of idFiles) renameSync(`${file}.hidden`, file);
      await runInLab('sh', '-ec', 'hostname "$1"; umount --lazy "$0"', unshared, hostname());
    });
    await engine.run('web', {
      ...FAST_STOP,
      HostConfig: { Binds: [`${shared}:/shared`, `${unshared}:/unshared`] },
    });
    const server = await startPortolan([engine], HELPER, { env: {}, home, root: home });
    const [{ views, entries, rootOf }, { plan, take, restore }] = [
      fileLookups(server),
      sandboxLookups(server),
    ];
    for (const path of [shared, unshared])
      await server.add({ fsDirectory: { path } }, { sandboxStrategy: 'COPY_ON_WRITE' });

    expect(await views('/shared', { container: 'web' })).toEqual(['web:/shared', shared]);
    expect(await views('/unshared', { container: 'web' })).toEqual(['web:/unshared']);
    expect(Object.keys(await entries(await rootOf('web', '/unshared')))).toEqual(['in-vm']);
    expect((await plan('web')).warnings).toEqual([
      { code: 'NOT_COVERED', message: expect.stringContaining(unshared) },
    ]);

    const snapshot = await take('web');
    const files = [`${shared}/file`, `${unshared}/on-host`];
    for (const file of files) writeFileSync(file, 'later');
    await restore(snapshot);
    expect(files.map((file) => readFileSync(file, 'utf8'))).toEqual(['early', 'later']);
  });
});
