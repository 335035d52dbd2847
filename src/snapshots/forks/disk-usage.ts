import { LiveTree } from '../access/live-tree.js';
import { layerSourceOf, storageSourceOf } from '../access/sources.js';
import { withWorkers } from '../access/workers.js';
import { volumeOf } from '../affected-resources.js';
import { rebuilderOf, snapshotDriverOf, type SnapshotContext } from '../context.js';
import { isStorage, type Sandbox } from '../records.js';
import { containersOfSandbox } from '../sandbox-containers.js';

/** The disk that a fork's volumes, directories and writable layers take now. Null for any other sandbox, or once its base is gone. */
export async function readForkBytes(context: SnapshotContext, sandbox: Sandbox): Promise<number | null> {
  const { records, changelog, host } = context;
  const [base, runtimeId] = [records.readySnapshot(sandbox.baseId), sandbox.fork?.runtimeId];
  if (sandbox.state === 'discarded') return 0;
  if (!base || !runtimeId) return null;
  return withWorkers(context, async (workers) => {
    const trees: LiveTree[] = [];
    for (const domain of base.domains.filter(isStorage)) {
      const exists =
        domain.kind === 'volume' ? volumeOf(context, domain) : await host.files.stat(domain.place.path);
      if (exists) trees.push(await LiveTree.open(workers, storageSourceOf(domain)));
    }
    for (const { facts } of containersOfSandbox(changelog.graph, records, sandbox)) {
      const config = await snapshotDriverOf(context, runtimeId).readContainerConfig(facts.containerId ?? '');
      const layer =
        config &&
        (await rebuilderOf(context, runtimeId).findLayer(config, () => workers.listMounts(runtimeId)));
      if (layer)
        trees.push(await LiveTree.open(workers, layerSourceOf(runtimeId, facts.containerName, layer)));
    }
    let bytes = 0;
    for (const tree of trees) bytes += await tree.measure();
    return bytes;
  });
}
