// Adds running processes to a snapshot. They have to be of the same moment as the files, so a container stays stopped
// from its checkpoint until its files are copied.
import { messageOf } from '../../model/errors.js';
import type { LiveTree } from '../access/live-tree.js';
import { snapshotDriverOf } from '../context.js';
import { findMemoryBlocker, isRefusal, memoryWarning, openMemoryTree } from '../memory.js';
import { isContainer, type ContainerDomain, type Warning } from '../records.js';
import { settleAll } from '../settle.js';
import type { Capture, Configs } from './capture.js';

interface Candidate {
  readonly domain: ContainerDomain;
  readonly containerId: string;
  readonly tree: LiveTree;
}

export class MemoryCapture {
  readonly warnings: Warning[] = [];
  /** By the engine's id. */
  readonly #candidates = new Map<string, Candidate>();

  constructor(readonly capture: Capture) {}

  /** Chooses the containers, and removes the images of earlier checkpoints. */
  async prepare(configs: Configs): Promise<void> {
    const { workers, snapshot, manifests } = this.capture;
    const stale: (() => Promise<void>)[] = [];
    for (const domain of snapshot.domains.filter(isContainer)) {
      const config = configs.get(domain.boundaryId);
      if (!config || config.state === 'stopped') continue;
      const blocker =
        (await findMemoryBlocker(workers.context, domain.runtimeId, config)) ??
        (manifests.get(domain.boundaryId)?.layer ? undefined : 'its storage cannot be restored in place');
      if (blocker) {
        this.#warn(domain, blocker);
        continue;
      }
      const { containerId } = config;
      const { tree, files } = await openMemoryTree(workers, domain.runtimeId, containerId);
      this.#candidates.set(containerId, { domain, containerId, tree });
      stale.push(() => tree.removeEntries(files.names));
    }
    for (const remove of stale) await remove();
  }

  has(containerId: string): boolean {
    return this.#candidates.has(containerId);
  }

  /** Ends the container's processes once their images are written. False if the engine could not, and they still run. */
  async checkpoint(containerId: string): Promise<boolean> {
    const { domain } = this.#candidates.get(containerId) ?? {};
    if (!domain) return false;
    try {
      await snapshotDriverOf(this.capture.workers.context, domain.runtimeId).memory?.checkpoint(containerId);
      return true;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      this.#candidates.delete(containerId);
      this.#warn(domain, `its checkpoint failed. ${messageOf(error).replace(/\.$/, '')}`);
      return false;
    }
  }

  /** False if no container's memory is kept. */
  async copyImages(): Promise<boolean> {
    const { manifests } = this.capture;
    await settleAll(
      [...this.#candidates.values()].map(async ({ domain: { boundaryId }, tree }) => {
        const memory = await tree.scan({ waitsForLargeFiles: false });
        manifests.set(boundaryId, { config: {}, ...manifests.get(boundaryId), memory });
      }),
    );
    return this.#candidates.size > 0;
  }

  #warn(domain: ContainerDomain, reason: string): void {
    const warning = memoryWarning(domain, reason);
    this.warnings.push(warning);
    this.capture.task.warn(warning.code, warning.message, warning.resourceId);
  }
}
