import type { UsageReading } from '../control.js';
import { LIVENESS_TIMEOUT_MS } from '../failures.js';
import { hasStatus, nullIfNotFound, Protocol, RpcFailure, type Channel } from '../grpc.js';
import { LONG_TIMEOUT_MS } from '../snapshot-driver.js';
import { parseInfo, type Info, type PodReply, type Status, type Verbose } from './containers.js';

const CRI = new Protocol('cri.proto', () => 'runtime.v1');

export interface Image {
  readonly id: string;
  readonly repoTags: string[];
  readonly repoDigests: string[];
  readonly size: number;
}

/** Calls to the runtime and image services of one CRI endpoint. */
export class CriClient {
  constructor(readonly channel: Channel) {}

  readVersion(): Promise<{ runtimeName: string; runtimeVersion: string }> {
    return this.#call('Version', {}, Math.min(this.channel.options.timeoutMs, LIVENESS_TIMEOUT_MS));
  }

  /** Each container's state, by id. */
  async listStates(): Promise<Map<string, string>> {
    const { containers } = await this.#call<{ containers: Pick<Status, 'id' | 'state'>[] }>(
      'ListContainers',
      {},
    );
    return new Map(containers.map(({ id, state }) => [id, state]));
  }

  async findContainer(id: string): Promise<{ status: Status; info: Info | undefined } | null> {
    const reply = await this.#call<Verbose<Status>>('ContainerStatus', { id, verbose: true }).catch(
      async (error: unknown) => {
        // Not every runtime returns NOT_FOUND for a container that is being removed.
        if (
          error instanceof RpcFailure &&
          (hasStatus(error, 'NOT_FOUND') || !(await this.listStates()).has(id))
        )
          return null;
        throw error;
      },
    );
    return reply && { status: reply.status, info: parseInfo(reply) };
  }

  findPod(id: string): Promise<PodReply | null> {
    return this.#call<PodReply>('PodSandboxStatus', { id, verbose: true }).catch(nullIfNotFound);
  }

  listImages(): Promise<{ images: Image[] }> {
    return this.channel.call(CRI.methodOf('ImageService.ListImages'), {});
  }

  async start(id: string): Promise<void> {
    await this.#call('StartContainer', { id }, LONG_TIMEOUT_MS);
  }

  async stop(id: string, timeoutSeconds: number): Promise<void> {
    await this.#call('StopContainer', { id, timeout: timeoutSeconds }, LONG_TIMEOUT_MS).catch(nullIfNotFound);
  }

  /** CRI counts network bytes and processes only for a whole pod. */
  async readUsage(id: string): Promise<UsageReading | null> {
    type Measurement = { timestamp: number; amount: { value: number } | null } | null;
    const reply = await this.#call<{ stats: Record<'cpu' | 'memory', Measurement> | null }>(
      'ContainerStats',
      { id },
    ).catch(nullIfNotFound);
    const { cpu, memory } = reply?.stats ?? {};
    if (!cpu) return null;
    return {
      atMs: cpu.timestamp / 1e6,
      cpuTimeNs: cpu.amount?.value ?? null,
      memoryBytes: memory?.amount?.value ?? null,
      networkReceivedBytes: null,
      networkSentBytes: null,
      processes: null,
    };
  }

  /** Null until the engine has first measured it, which it does at intervals. */
  async readLayerBytes(id: string): Promise<number | null> {
    type Layer = { usedBytes: { value: number } | null } | null;
    const reply = await this.#call<{ stats: { writableLayer: Layer } | null }>('ContainerStats', {
      id,
    }).catch(nullIfNotFound);
    return reply?.stats?.writableLayer?.usedBytes?.value || null;
  }

  execSync(
    containerId: string,
    cmd: readonly string[],
    timeoutMs: number,
  ): Promise<{ stdout: Buffer; stderr: Buffer; exitCode: number }> {
    const timeout = Math.ceil(timeoutMs / 1000);
    return this.#call('ExecSync', { containerId, cmd, timeout }, (timeout + 1) * 1000);
  }

  #call<Reply>(name: string, request: object, timeoutMs?: number): Promise<Reply> {
    return this.channel.call(CRI.methodOf(`RuntimeService.${name}`), request, { timeoutMs });
  }
}
