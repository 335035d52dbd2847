// What only containerd and CRI have.
import { expect, onTestFinished, test } from 'vitest';
import { DRIVERS, emptied, watching } from '../support/drivers/all.js';
import { ctr, CTR_IMAGE } from '../support/drivers/containerd.js';
import { inLabDirectory, LACKING_LAB } from '../support/lab.js';
import { skipFor } from '../support/needs.js';
import { eventually } from '../support/portolan.js';
import { sha256, temporaryTree } from '../support/temporary.js';

skipFor(LACKING_LAB);

const { containerd, cri } = DRIVERS;

test("a pod is its containers' group, and publishes their ports", async () => {
  await (await emptied(cri)).run('web');
  const { container } = await watching([cri]);
  expect(await container('web', 'group namespace ports { hostPort containerPort }')).toEqual({
    group: 'shop',
    namespace: 'retail',
    ports: [{ hostPort: 18080, containerPort: 80 }],
  });
});

test('what Kubernetes owns is shown but not kept, and passes to CRI once that is watched', async () => {
  await emptied(containerd);
  await (await emptied(cri)).run('web', { labels: { 'io.kubernetes.container.name': 'web' } });
  const { add, list, plan } = await watching([containerd]);
  expect(await plan('web')).toMatchObject({
    domains: [{ strategy: 'NONE' }],
    warnings: [{ code: 'STRATEGY_UNAVAILABLE', message: expect.stringContaining('Kubernetes owns it') }],
  });
  await add({ containerRuntime: { engineType: 'CRI_O', socketPath: inLabDirectory('containerd.sock') } });
  await eventually(() => list('containers', 'containerName engineType')).toEqual([
    { containerName: 'web', engineType: 'CRI_O' },
  ]);
});

test('a namespace that is made later is followed, and may use a name again', async () => {
  await (await emptied(containerd)).run('web');
  const { list } = await watching([containerd]);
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

test('a container that was made again under its id is not written over', async () => {
  await (await emptied(containerd)).run('web');
  const first = await watching([containerd]);
  const snapshot = await first.take('web');
  await first.kill('SIGTERM');
  await containerd.remove('web');
  await containerd.run('web');
  const { refusalOf } = await watching([containerd], { dataDir: first.dataDir });
  expect(await refusalOf(`snapshotRestore(id: "${snapshot}")`)).toMatchObject({
    code: 'NOT_FOUND',
    message: expect.stringContaining('removed since'),
  });
});

test("CRI's files are read by running commands, where the server cannot reach them", async () => {
  await (await emptied(cri)).run('web');
  await cri.sh('web', "printf '#!/bin/sh\\necho v20.1.0' > /bin/node; chmod +x /bin/node");
  const { which } = await watching([cri], { flags: ['--host-root', temporaryTree({})] });
  expect(await which('web', 'node')).toMatchObject({
    contentHash: sha256('#!/bin/sh\necho v20.1.0'),
    version: '20.1.0',
  });
});
