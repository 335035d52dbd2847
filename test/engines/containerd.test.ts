// Behaviour specific to containerd and CRI.
import { expect, onTestFinished, test } from 'vitest';
import { cliRunner } from '../support/cli.js';
import { DRIVERS, resetEngine, serveEngines } from '../support/drivers/all.js';
import { ctr, CTR_IMAGE } from '../support/drivers/containerd.js';
import { inLabDirectory, NO_LAB_REASON } from '../support/lab.js';
import { FULL, skipIf } from '../support/prerequisites.js';
import { eventually } from '../support/portolan.js';
import { sha256, temporaryTree } from '../support/temporary.js';

skipIf(NO_LAB_REASON);

const { containerd, cri } = DRIVERS;

test("a pod is its containers' group, and publishes their ports", async () => {
  await (await resetEngine(cri)).run('web');
  const { container } = await serveEngines([cri]);
  expect(await container('web', 'group namespace ports { hostPort containerPort }')).toEqual({
    group: 'shop',
    namespace: 'retail',
    ports: [{ hostPort: 18080, containerPort: 80 }],
  });
});

test('containers that Kubernetes owns are shown but not snapshotted, and move to CRI once that is watched', async () => {
  await resetEngine(containerd);
  await (await resetEngine(cri)).run('web', { labels: { 'io.kubernetes.container.name': 'web' } });
  const { add, list, plan } = await serveEngines([containerd]);
  expect(await plan('web')).toMatchObject({
    domains: [{ strategy: 'NONE' }],
    warnings: [{ code: 'STRATEGY_UNAVAILABLE', message: expect.stringContaining('Kubernetes owns it') }],
  });
  await add({ containerRuntime: { engineType: 'CRI_O', socketPath: inLabDirectory('containerd.sock') } });
  await eventually(() => list('containers', 'containerName engineType')).toEqual([
    { containerName: 'web', engineType: 'CRI_O' },
  ]);
});

test(
  "containerd's CRI is shown under containerd's name, and keeps the type of every CRI runtime",
  FULL,
  async () => {
    await (await resetEngine(containerd)).run('web');
    await (await resetEngine(cri)).run('web', { labels: { 'io.kubernetes.container.name': 'web' } });
    const server = await serveEngines([containerd, cri]);
    const runtimes = await server.runtimes('id displayName host engineType engineName version');
    const { id, displayName, host, ...rest } = runtimes.find(({ engineType }) => engineType !== 'CONTAINERD');
    const containers = await server.list('containers', 'id runtime { id }');
    const container = containers.find(({ runtime }) => runtime.id === id);
    expect(displayName).toBe(`containerd (CRI) on ${host}`);
    expect(rest).toEqual({
      engineType: 'CRI_O',
      engineName: 'containerd (CRI)',
      version: expect.stringMatching(/^containerd v?\d/),
    });
    const { run } = cliRunner(server, { env: { PORTOLAN_URL: server.url } });
    for (const command of [
      ['ps'],
      ['df'],
      ['resource', 'show', container.id],
      ['doctor', `--runtime=${cri.runtime}`],
    ]) {
      const { stdout } = await run(...command);
      expect(stdout).toContain('containerd (CRI)');
      expect(stdout).not.toMatch(/cri-o/i);
    }
  },
);

test('a namespace that is created later is watched, and may reuse a name', async () => {
  await (await resetEngine(containerd)).run('web');
  const { list } = await serveEngines([containerd]);
  const inTeam = (...args: string[]) => ctr('--namespace', 'team', ...args);
  await inTeam('images', 'import', inLabDirectory('busybox-image.tar'));
  await inTeam('container', 'create', CTR_IMAGE, 'web');
  onTestFinished(async () => {
    await inTeam('container', 'delete', 'web');
  });
  await eventually(() => list('containers', 'namespace containerId state')).toEqual([
    { namespace: 'default', containerId: 'web', state: 'RUNNING' },
    { namespace: 'team', containerId: 'web', state: 'STOPPED' },
  ]);
});

test('a container that was recreated with the same id is not overwritten', async () => {
  await (await resetEngine(containerd)).run('web');
  const first = await serveEngines([containerd]);
  const snapshot = await first.take('web');
  await first.kill('SIGTERM');
  await containerd.remove('web');
  await containerd.run('web');
  const { mutationError } = await serveEngines([containerd], { dataDir: first.dataDir });
  expect(await mutationError(`snapshotRestore(id: "${snapshot}")`)).toMatchObject({
    code: 'NOT_FOUND',
    message: expect.stringContaining('removed since'),
  });
});

test("CRI's files are read by running commands, if the server cannot access them directly", async () => {
  await (await resetEngine(cri)).run('web');
  await cri.sh('web', "printf '#!/bin/sh\\necho v20.1.0' > /bin/node; chmod +x /bin/node");
  const { which } = await serveEngines([cri], { flags: ['--host-root', temporaryTree({})] });
  expect(await which('web', 'node')).toMatchObject({
    contentHash: sha256('#!/bin/sh\necho v20.1.0'),
    version: '20.1.0',
  });
});
