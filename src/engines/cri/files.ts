import { ContainerdClient } from '../containerd/client.js';
import { KUBERNETES_NAMESPACE } from '../containerd/containers.js';
import { openSnapshotTree } from '../containerd/files.js';
import type { FileReader } from '../files.js';
import { hasStatus } from '../grpc.js';
import { mountsFromSpec } from '../oci.js';
import { ShellTree } from '../trees/shell-tree.js';
import { openHostTree, createTreeReader, unreadable, withMounts, type Tree } from '../trees/tree.js';
import type { CriClient } from './client.js';
import type { Info } from './containers.js';

export function openFiles(client: CriClient, containerId: string, sharesHostFiles: boolean): FileReader {
  return createTreeReader(async () => {
    const { status, info } = (await client.findContainer(containerId)) ?? {};
    const root = sharesHostFiles && info && (await openRoot(client, info));
    if (root)
      return withMounts(root, mountsFromSpec(info.runtimeSpec ?? undefined), client.channel.options.host);
    if (status?.state !== 'RUNNING')
      throw unreadable('the server cannot reach them, and the container does not run');
    return new ShellTree(async (cmd) => {
      const reply = await client
        .execSync(containerId, cmd, client.channel.options.timeoutMs)
        .catch((error: unknown) => {
          // A missing command is reported as UNKNOWN.
          if (hasStatus(error, 'UNKNOWN')) return null;
          throw error;
        });
      return reply?.exitCode === 0 ? reply.stdout : null;
    });
  });
}

/** CRI-O reports a directory, which is empty if the server cannot see its mount. containerd reports a snapshot. */
async function openRoot(
  client: CriClient,
  { runtimeSpec, snapshotter, snapshotKey }: Info,
): Promise<Tree | null> {
  const { host } = client.channel.options;
  if (snapshotter && snapshotKey)
    return openSnapshotTree(
      host,
      await new ContainerdClient(client.channel, KUBERNETES_NAMESPACE).readMounts({
        snapshotter,
        snapshotKey,
      }),
    );
  const path = runtimeSpec?.root?.path;
  const tree = path?.startsWith('/') ? await openHostTree(host, path).catch(() => null) : null;
  return (await tree?.list('/').catch(() => null))?.length ? tree : null;
}
