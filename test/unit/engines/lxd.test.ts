import { expect, test } from 'vitest';
import { portsOf } from '../../../src/engines/lxd/containers.js';
import { userLabelsOf, parseVolumeName, formatVolumeName } from '../../../src/engines/lxd/inventory.js';

test.each([
  [{ listen: 'tcp:0.0.0.0:8080', connect: 'tcp:127.0.0.1:80' }, ['tcp 0.0.0.0 8080 80']],
  [
    { listen: 'udp:[::1]:90-91,95', connect: 'udp:127.0.0.1:53' },
    ['udp ::1 90 53', 'udp ::1 91 53', 'udp ::1 95 53'],
  ],
  [{ listen: 'tcp:127.0.0.1:80', connect: 'tcp:127.0.0.1:80', bind: 'instance' }, []],
  [{ listen: 'unix:/run/web.sock', connect: 'tcp:127.0.0.1:80' }, []],
])('the proxy device %j publishes %j', (device, expected) => {
  expect(
    portsOf(device).map(({ protocol, hostIp, hostPort, containerPort }) =>
      [protocol, hostIp, hostPort, containerPort].join(' '),
    ),
  ).toEqual(expected);
});

test.each([
  ['data', 'default', 'default'],
  ['fast/data', 'default', 'fast'],
  ['team/default/data', 'team', 'default'],
])('the volume %s is in the project %s and the pool %s', (spelled, project, pool) => {
  expect([parseVolumeName(spelled), formatVolumeName({ project, pool, name: 'data' })]).toEqual([
    { project, pool, name: 'data' },
    spelled,
  ]);
});

test("cloud-init's data and the environment are not exposed as labels", () => {
  const config = {
    'user.tier': 'front',
    'user.user-data': 'hunter2',
    'user.network-config': 'hunter2',
    'environment.KEY': 'hunter2',
  };
  expect(userLabelsOf(config)).toEqual({ tier: 'front' });
});
