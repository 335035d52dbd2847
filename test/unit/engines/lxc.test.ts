import { expect, test } from 'vitest';
import { parseFstab, parseSettings } from '../../../src/engines/lxc/containers.js';
import { MonitorOutput } from '../../../src/engines/lxc/events.js';

test('each line up to the next setting is a value of the current one', () => {
  const output =
    'State: RUNNING\nPID: 7\nlxc.uts.name = web\nlxc.init.cwd =\nlxc.environment = A=b=c\nPATH=/bin\n\n';
  expect(Object.fromEntries(parseSettings(output))).toEqual({
    'uts.name': ['web'],
    'init.cwd': [],
    environment: ['A=b=c', 'PATH=/bin'],
  });
});

test('mounts are read as LXC reads them', () => {
  const fstab = [
    '/srv/my\\040files data none bind,ro 0 0\r',
    '/srv/logs /lxc/web/rootfs/var/log/ none rbind',
    '/srv/lost /elsewhere none bind',
    '#/srv/old old none bind',
    '/sys/fs/fuse/connections sys/fs/fuse/connections none bind,optional',
    '//me:hunter2@box/share share cifs defaults',
    '',
  ];
  expect(parseFstab(fstab, '/lxc/web/rootfs')).toMatchObject([
    { mountType: 'bind', source: '/srv/my files', target: '/data', readOnly: true },
    { mountType: 'other', source: 'cifs', target: '/share' },
    { mountType: 'bind', source: '/srv/logs', target: '/var/log', readOnly: false },
  ]);
});

test.each([
  [
    'STARTING RUNNING RUNNING FREEZING FROZEN THAWED RUNNING STOPPING STOPPED STOPPED',
    ['started', 'paused', 'unpaused', 'exited'],
  ],
  ['STARTING ABORTING STOPPED', []],
])('the lxc-monitor states %s give the actions %j', (states, actions) => {
  const output = new MonitorOutput();
  const events = states.split(' ').map((state) => output.translateLine(`'web' changed state to [${state}]`));
  expect(events.flatMap((event) => (event?.about === 'container' && event.lifecycle?.action) || [])).toEqual(
    actions,
  );
});
