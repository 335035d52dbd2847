import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { credentials, loadPackageDefinition } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { vi } from 'vitest';
import { ensureUp, inLabDirectory } from '../lab.js';
import { CTR_IMAGE } from './containerd.js';
import type { Driver } from './driver.js';

const { runtime }: any = loadPackageDefinition(
  loadSync(fileURLToPath(new URL('kubelet.proto', import.meta.url)), { defaults: true }),
);

async function call(method: string, request = {}): Promise<any> {
  const client = new runtime.v1.RuntimeService(
    `unix:${inLabDirectory('containerd.sock')}`,
    credentials.createInsecure(),
    {
      'grpc.use_local_subchannel_pool': 1,
      'grpc.enable_http_proxy': 0,
    },
  );
  return promisify(client[method].bind(client))(request).finally(() => client.close());
}

const podConfig = () => ({
  metadata: { name: 'shop', uid: 'shop-1', namespace: 'retail' },
  hostname: 'shop',
  logDirectory: inLabDirectory(),
  ports: [{ containerPort: 80, hostPort: 18080 }],
  linux: {},
});

/** containerd's own CRI service, with every container in one pod. */
export function criDriver(): Driver {
  const containers = async (): Promise<any[]> => (await call('ListContainers')).containers;
  const find = async (name: string) => (await containers()).find(({ metadata }) => metadata.name === name);
  return {
    runtime: `cri-o=${inLabDirectory('containerd.sock')}`,
    engineType: 'CRI_O',
    hasLabels: true,
    canCheckpoint: false,
    daemon: 'containerd',
    async run(name, { env = {}, labels, binds } = {}) {
      const { id: podId } =
        (await call('ListPodSandbox')).pods[0] ?? (await call('RunPodSandbox', { pod: podConfig() }));
      const container = {
        metadata: { name },
        image: { name: CTR_IMAGE },
        env: Object.entries(env).map(([key, value]) => ({ name: key, value })),
        mounts: binds,
        labels,
        logPath: `cri-${randomUUID()}.log`,
      };
      await call('StartContainer', await call('CreateContainer', { podId, container, pod: podConfig() }));
    },
    stop: async (name) => call('StopContainer', await find(name)),
    remove: async (name) => call('RemoveContainer', await find(name)),
    async sh(name, script) {
      const { stdout, stderr, exitCode } = await call('ExecSync', {
        ...(await find(name)),
        argv: ['sh', '-ec', script],
      });
      if (exitCode !== 0) throw new Error(`${script}: ${stderr}`);
      return String(stdout).trim();
    },
    names: async () => (await containers()).map(({ metadata }): string => metadata.name).toSorted(),
    listEngineSnapshots: async () => [],
    async clear() {
      await ensureUp('containerd');
      // CRI is served a moment after containerd's own API.
      for (const pod of (await vi.waitFor(() => call('ListPodSandbox'), 20_000)).pods) {
        await call('StopPodSandbox', pod);
        await call('RemovePodSandbox', pod);
      }
    },
  };
}
