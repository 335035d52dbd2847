// What only Podman has.
// oxlint-disable vitest/no-standalone-expect -- it does not know the `test` of `onLanes`
import { expect, onTestFinished, vi } from 'vitest';
import { HAS_CURRENT_ENGINES } from '../../support/lab.js';
import { onLanes, PODMAN, type Lane } from '../../support/lanes.js';
import { eventually } from '../../support/portolan.js';
import { TREE } from '../../support/sandboxes.js';
import { temporaryTree } from '../../support/temporary.js';

const WITH_ROOTLESS: Lane[] = [...PODMAN, 'rootless podman'];

/** As podman-compose sets them. It names a unit whether or not there is one. */
const composeLabels = (service: string) =>
  [
    'PODMAN_SYSTEMD_UNIT=podman-compose@store.service',
    'io.podman.compose.project=store',
    'com.docker.compose.project=store',
    'com.docker.compose.container-number=1',
    `com.docker.compose.service=${service}`,
  ]
    .map((label) => `--label ${label}`)
    .join(' ');

onLanes((test) => {
  test(
    "a pod with podman-compose's labels is rolled back by its name, and comes back after it was removed",
    { on: WITH_ROOTLESS },
    async ({ engine, run, openSandbox, rollBack, operate }) => {
      await engine.cli('pod', 'create', '--name', 'pod_store');
      await run('web', `--pod pod_store ${composeLabels('web')}`, {
        script: 'mkdir -p /own; exec httpd -f -h /own',
      });
      await run('client', `--pod pod_store ${composeLabels('client')}`);
      async function write(text: string) {
        await engine.sh('web', `echo ${text} > /own/page`);
        await engine.sh('client', `echo ${text} > /note`);
      }
      const read = () => engine.sh('client', 'wget -qO- 127.0.0.1/page; cat /note');
      const listMembers = async (format: string) =>
        (
          await engine.cli(
            'ps',
            '--filter',
            'pod=pod_store',
            '--filter',
            'label=PODMAN_SYSTEMD_UNIT',
            '--format',
            format,
          )
        )
          .split('\n')
          .toSorted();
      await write('early');
      const [ids, { id }] = [await listMembers('{{.ID}}'), await openSandbox(['pod_store'])];
      await write('later');

      const { undo } = await rollBack(id);
      await eventually(read).toBe('early\nearly');
      expect(await listMembers('{{.ID}}')).toEqual(ids);

      await engine.cli('pod', 'rm', '--force', '--time', '0', 'pod_store');
      await operate(`snapshotRestore(id: "${undo.id}")`);
      await eventually(read).toBe('later\nlater');
      expect(await listMembers('{{.Names}}')).toEqual(['client', 'web']);
    },
  );

  test(
    'with --userns=keep-id, owners are right in the diff, after a restore and after recreation',
    // Podman 4.3 has it only without root.
    { on: HAS_CURRENT_ENGINES ? WITH_ROOTLESS : [], standard: 'podman' },
    async ({ engine, run, take, diff, restore }) => {
      await run('web', '--userns=keep-id');
      const asRoot = (script: string) => engine.cli('exec', '--user', '0', 'web', 'sh', '-ec', script);
      const state = async () => [
        await engine.sh('web', 'id -u; cat /proc/self/uid_map'),
        await asRoot(`stat -c %u:%g / /bin/busybox; cd /own; ${TREE}`),
      ];
      await asRoot('mkdir /own; cd /own; touch root user other; chown 4242:4242 user; chown 5000:12 other');
      const [before, snapshot] = [await state(), await take('web')];
      // The second file is copied up from the image, and stays the same.
      await asRoot('chown 0:0 /own/user; chmod u+r /etc/inittab');
      expect(await diff(snapshot)).toEqual(['UPDATED /own/user']);
      await restore(snapshot);
      expect(await state()).toEqual(before);

      await engine.act('web', 'stop');
      await engine.remove('web');
      await restore(snapshot);
      expect(await state()).toEqual(before);
    },
  );

  test(
    "with metacopy=on, an image's files that were only renamed or given another mode are restored with their content",
    { on: PODMAN, standard: 'podman' },
    async ({ engine, run, take, diff, restore, container, runtimes }) => {
      async function restartEngine(path = process.env.PATH) {
        await engine.stop();
        await eventually(runtimes).not.toEqual([{ connection: 'LIVE' }]);
        vi.stubEnv('PATH', path);
        await engine.start().finally(() => vi.unstubAllEnvs());
        await eventually(runtimes).toEqual([{ connection: 'LIVE' }]);
      }
      // Given --root, as in the lab, Podman takes storage options only from its command line.
      const wrapper = temporaryTree({
        podman: '#!/bin/sh\nexec /usr/bin/podman --storage-opt overlay.mountopt=metacopy=on "$@"\n',
      });
      onTestFinished(() => engine.clear().then(() => restartEngine()));
      await restartEngine(`${wrapper}:${process.env.PATH}`);
      await run('web');
      expect(await engine.sh('web', 'grep " / " /proc/mounts')).toContain('metacopy=on');

      const state = () =>
        engine.sh('web', `stat -c %a /bin/busybox; md5sum /bin/busybox; ls /etc; cd /own; ${TREE}`);
      await engine.sh('web', 'chmod 750 /bin/busybox; mkdir /own; mv /etc/inittab /sbin /own');
      const [before, snapshot, { id }] = [await state(), await take('web'), await container('web')];
      await engine.sh('web', 'chmod 755 /bin/busybox; echo later >> /own/inittab; rm /own/sbin/init');
      expect(await diff(snapshot)).toEqual([
        'UPDATED /bin/busybox',
        'UPDATED /own/inittab',
        'REMOVED /own/sbin/init',
      ]);

      await restore(snapshot, `only: [{ boundaryId: "${id}", paths: ["/own/inittab"] }]`);
      expect(await engine.sh('web', 'cat /own/inittab; ls /own/sbin')).toBe('::respawn:/bin/sleep 86400');
      await restore(snapshot);
      expect(await state()).toBe(before);
      await engine.act('web', 'stop');
      await engine.remove('web');
      await restore(snapshot);
      expect(await state()).toBe(before);
    },
  );
});
