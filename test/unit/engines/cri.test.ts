// CRI-O is not among the test engines. These replies have the shape that its source gives them (server/container_status.go).
import { expect, test } from 'vitest';
import { parseInfo, readContainer, type Status } from '../../../src/engines/cri/containers.js';

const POD_ID = 'a'.repeat(64);
const STATUS: Status = {
  id: 'b'.repeat(64),
  metadata: { name: 'web' },
  state: 'RUNNING',
  createdAt: 1_700_000_000e9,
  startedAt: 1_700_000_001e9,
  finishedAt: 0,
  exitCode: 0,
  image: { name: 'shop/web:1' },
  imageRef: '',
  labels: { 'io.kubernetes.pod.name': 'shop', 'io.kubernetes.pod.namespace': 'retail' },
  annotations: {
    'io.kubernetes.container.hash': '1f',
    'io.kubernetes.container.ports':
      '[{"containerPort":53,"hostPort":5353,"protocol":"UDP"},{"containerPort":80}]',
  },
  mounts: [{ containerPath: '/data/', hostPath: '/srv/data', readonly: true, propagation: 1 }],
};
const INFO = {
  sandboxID: POD_ID,
  pid: 42,
  privileged: false,
  runtimeSpec: {
    hostname: 'shop',
    root: { path: '/var/lib/containers/storage/overlay/c0/merged' },
    process: { env: ['PATH=/opt/bin:/bin', 'PASSWORD=hunter2'], cwd: '/app', user: { uid: 1000, gid: 0 } },
    mounts: [
      { destination: '/proc', type: 'proc', source: 'proc' },
      ...['/etc/resolv.conf', '/etc/hostname', '/run/.containerenv', '/dev/shm'].map((destination) => ({
        destination,
        type: 'bind',
        source: `/run/containers/storage/overlay-containers/${POD_ID}/userdata/${destination.split('/').at(-1)}`,
      })),
    ],
  },
};

const read = (info: string | undefined, status = STATUS) =>
  readContainer(status, parseInfo({ status, info: { info } }), null, null);

test("CRI-O's container has its pod, its own mounts and published ports, and no secret", () => {
  const reading = read(JSON.stringify(INFO));
  expect(reading).toMatchObject({
    facts: {
      group: 'shop',
      namespace: 'retail',
      pid: 42,
      hostname: 'shop',
      startedAt: '2023-11-14T22:13:21.000Z',
      finishedAt: null,
    },
    mounts: [{ source: '/srv/data', target: '/data', readOnly: true, propagation: 'rslave' }],
    ports: [{ containerPort: 53, hostPort: 5353, protocol: 'udp' }],
    execEnv: { pathDirs: ['/opt/bin', '/bin'], user: '1000:0', workingDir: '/app' },
  });
  expect(JSON.stringify(reading)).not.toContain('hunter2');
});

test.each([undefined, '', '{"runtimeSpec": 3}'])(
  'a container whose verbose info is %j is still read',
  (info) => {
    expect(read(info, { ...STATUS, state: 'EXITED', exitCode: 3 })).toMatchObject({
      facts: { state: 'stopped', exitCode: 3, pid: null, group: 'shop' },
      mounts: [{ target: '/data' }],
    });
  },
);
