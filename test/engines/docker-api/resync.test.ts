// What the real engines' lists show, and what Podman does while it exports.
import { once } from 'node:events';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connectEngine } from '../../../src/engines/connect.js';
import { LocalHost } from '../../../src/engines/local-host.js';
import { ListComparison } from '../../../src/sync/list-comparison.js';
import { labEngine, onEachRealEngine } from '../../support/engines.js';
import { HAS_CURRENT_ENGINES, NO_LAB_REASON } from '../../support/lab.js';
import { eventually, startPortolan } from '../../support/portolan.js';
import { FULL, skipIf } from '../../support/prerequisites.js';

onEachRealEngine((open) => {
  test(
    'a container counts as unchanged until it is renamed, connected, restarted, paused or stopped',
    FULL,
    async () => {
      const [lab, connection, comparison] = [await open(), new AbortController(), new ListComparison()];
      onTestFinished(() => connection.abort());
      const engine = await connectEngine(
        { engineType: 'docker', endpoint: lab.endpoint, tlsDirectory: null },
        { host: new LocalHost('here'), timeoutMs: 60_000, signal: connection.signal },
      );
      const id = await lab.run('web', { HostConfig: { NetworkMode: 'bridge' } });
      await lab.call('POST', '/networks/create', { Name: 'back' });
      const list = async () => (await engine.listContainerSummaries!()).get(id)!;

      async function expectNoticed(change: () => Promise<unknown>, pauseMs = 0) {
        comparison.noteInspect(id, await list());
        const facts = { ...(await engine.inspectContainer(id))!.facts, networkAttachments: [] };
        await sleep(pauseMs);
        expect(comparison.isUnchanged(id, await list(), facts)).toBe(true);
        await change();
        await eventually(async () => comparison.isUnchanged(id, await list(), facts)).toBe(false);
      }

      await expectNoticed(() => lab.rename(id, 'other'));
      await expectNoticed(() => lab.call('POST', '/networks/back/connect', { Container: id }));
      await expectNoticed(async () => {
        await lab.cli('network', 'disconnect', 'back', id);
        await lab.cli('network', 'disconnect', lab.name === 'podman' ? 'podman' : 'bridge', id);
      });
      await expectNoticed(() => lab.act(id, 'pause'));
      await expectNoticed(() => lab.act(id, 'unpause'));
      await expectNoticed(() => lab.act(id, 'stop'));
      // It ends as it began, so only its age shows that it ran.
      await expectNoticed(() => lab.act(id, 'start').then(() => lab.act(id, 'stop')), 5000);
    },
  );
});

// Podman 4.3 goes on listing during an export.
describe.each(HAS_CURRENT_ENGINES ? ['podman'] : [])('on real %s', () => {
  skipIf(NO_LAB_REASON);

  test('a long export, during which Podman lists nothing, does not end the connection', FULL, async () => {
    const engine = await labEngine('podman');
    await engine.run('big');
    await engine.sh('big', 'dd if=/dev/zero of=/big bs=1M count=32');
    const server = await startPortolan([engine], { resyncInterval: '200ms', engineTimeout: '4s' });
    const { revision } = await server.client.query('{ revision }');
    const changes = server.client.subscribe(`subscription {
      changes(filter: { types: [CONTAINER_RUNTIME] }, after: "${revision}") {
        changes { resource { ... on ContainerRuntime { connection } } }
      }
    }`);

    // The export lasts for as long as nobody reads it.
    const request = get({ socketPath: engine.socketPath, path: '/containers/big/export', agent: false });
    onTestFinished(() => void request.destroy());
    const [archive] = await once(request, 'response');
    const notices = async () => (await server.runtimes('notices'))[0].notices.join();
    await eventually(notices, { timeout: 120_000 }).toContain('Cannot read the list of containers');
    // Longer than a hung engine takes to lose its connection.
    await sleep(15_000);
    await once(archive.resume(), 'end');

    await eventually(notices).toBe('');
    const states = changes.items.flatMap((batch) => batch.changes.map(({ resource }) => resource.connection));
    expect(new Set(states)).toEqual(new Set(['LIVE']));
  });
});
