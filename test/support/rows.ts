// Resources built directly, for tests that need no engine.
import { onTestFinished } from 'vitest';
import type { ContainerReading } from '../../src/engines/engine.js';
import type { Draft } from '../../src/changelog/draft.js';
import { Changelog, type ChangelogOptions } from '../../src/changelog/changelog.js';
import { openStore, type DatabaseAddress } from '../../src/store/open.js';
import { upsertOrRemoveContainer } from '../../src/sync/container-rows.js';
import { createRuntime } from '../../src/sync/runtime-rows.js';

export async function openChangelog(address: DatabaseAddress, options: Partial<ChangelogOptions> = {}) {
  const store = await openStore(address);
  let closed: Promise<void> | undefined;
  const close = () => (closed ??= store.close());
  onTestFinished(close);
  return { changelog: await Changelog.open(store, { maxBacklog: 1000, ...options }), store, close };
}

export function addRuntime(draft: Draft, host = 'here') {
  const socketPath = host === 'here' ? '/run/docker.sock' : null;
  const endpoint = socketPath ? `unix://${socketPath}` : `tcp://${host}:2375`;
  return createRuntime(draft, {
    engineType: 'docker',
    endpoint,
    socketPath,
    tlsDirectory: null,
    host,
    vantage: { serverId: 'sole', host: 'here' },
  });
}

export function mountAt(target: string, source: string, more = {}) {
  const mountType = source === 'tmpfs' ? 'tmpfs' : source.startsWith('/') ? 'bind' : 'volume';
  return { mountType, source, target, readOnly: false, propagation: null, subpath: null, ...more } as const;
}

function readingOf(name: string, { mounts = [], ports = [], ...facts }: any = {}): ContainerReading {
  return {
    facts: {
      containerId: name,
      containerName: name,
      namespace: null,
      group: null,
      state: 'running',
      health: null,
      exitCode: null,
      imageRef: null,
      imageId: null,
      pid: null,
      hostname: null,
      workingDir: '/',
      engineCreatedAt: null,
      startedAt: null,
      finishedAt: null,
      labels: {},
      ...facts,
    },
    attachments: [],
    mounts,
    ports: ports.map((containerPort) => ({ containerPort, hostPort: null, hostIp: null, protocol: 'tcp' })),
    execEnv: {
      pathDirs: ['/bin'],
      envVars: {},
      shell: null,
      os: null,
      architecture: null,
      user: null,
      workingDir: '/',
    },
  };
}

export function putContainer(draft: Draft, runtimeId: string, name: string, details = {}) {
  return upsertOrRemoveContainer(draft, runtimeId, name, readingOf(name, details))!;
}
