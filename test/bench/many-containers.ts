// The 500 containers that several parts measure with.
import pLimit from 'p-limit';
import { BareClient } from './bare-client.js';
import { DOCKER_SOCKET } from './harness.js';

export const CONTAINERS = 500;
const RUNNING = 50;

const docker = new BareClient(DOCKER_SOCKET);

export async function withManyContainers<T>(work: (ids: string[]) => Promise<T>) {
  const ids: string[] = [];
  try {
    await pLimit(4).map(Array(CONTAINERS).keys(), async (n) => {
      const { Id } = await docker.call('POST', `/containers/create?name=bench-${n}`, {
        Image: 'lab/busybox:1',
        Labels: { 'com.docker.compose.project': `project-${n % 25}` },
        ExposedPorts: { '80/tcp': {} },
        HostConfig: {
          Binds: [`bench-${n % 25}:/data`, '/usr/share:/share:ro'],
          PortBindings: { '80/tcp': [{ HostIp: '127.0.0.1', HostPort: String(20_000 + n) }] },
        },
      });
      ids.push(Id);
      if (n < RUNNING) await docker.call('POST', `/containers/${Id}/start`);
    });
    return await work(ids);
  } finally {
    await pLimit(4).map(ids, (id) => docker.call('DELETE', `/containers/${id}?force=true`));
    for (let n = 0; n < 25; n++) await docker.call('DELETE', `/volumes/bench-${n}?force=true`);
  }
}
