import type { PackWriter } from '../repository/pack-writer.js';
import { spawnWorker } from './spawn-worker.js';
import { WorkerClient } from './worker-client.js';

const IDLE_MS = 60_000;

/** Keeps the last operation's child process for a while, since starting one takes as long as scanning 20,000 files. */
export class SpareWorker {
  #spare: { readonly client: WorkerClient; readonly timer: NodeJS.Timeout } | undefined;
  #isStopped = false;

  async take(blobs: PackWriter): Promise<WorkerClient> {
    const client = this.#remove();
    if (client) client.blobs = blobs;
    if (client && (await resetOrStop(client))) return client;
    // On a full disk, a worker must still be able to delete a fork.
    const transfer = await blobs.packs.files.openUnnamed().catch(() => undefined);
    return new WorkerClient(spawnWorker(transfer), blobs);
  }

  /** Resolves once the worker can write no more. */
  async giveBack(client: WorkerClient): Promise<void> {
    if (!client.isIdle) return client.process.stop();
    if (!(await resetOrStop(client))) return undefined;
    if (this.#spare || this.#isStopped) return client.process.stop();
    client.blobs = null;
    this.#spare = { client, timer: setTimeout(() => void this.#remove()?.process.stop(), IDLE_MS) };
    return undefined;
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#remove()?.process.stop();
  }

  #remove(): WorkerClient | undefined {
    const { client, timer } = this.#spare ?? {};
    clearTimeout(timer);
    this.#spare = undefined;
    return client;
  }
}

/** False if its process has ended. */
function resetOrStop(client: WorkerClient): Promise<boolean> {
  return client.call('reset', {}).then(
    () => true,
    () => client.process.stop().then(() => false),
  );
}
