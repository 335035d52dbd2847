import { realpath } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { VolumeFacts } from '../../model/facts.js';
import { Namespace } from '../containerd/client.js';
import { KUBERNETES_NAMESPACE } from '../containerd/containers.js';
import { openTree } from '../containerd/files.js';
import { socketPathOf } from '../endpoint.js';
import type {
  Command,
  CommandResult,
  ConnectOptions,
  ContainerReading,
  Engine,
  EngineEvent,
  EngineIdentity,
  ImageReading,
  NetworkReading,
} from '../engine.js';
import type { EngineAddress } from '../endpoint.js';
import { LIVENESS_TIMEOUT_MS } from '../failures.js';
import type { FileReader } from '../files.js';
import { Channel, foreignUnlessSilent, hasStatus, nullIfNotFound, Protocol, RpcFailure } from '../grpc.js';
import { environmentOf, mountsIn } from '../oci.js';
import { assignmentsOf, containerEvent } from '../readings.js';
import { imageId } from '../shapes.js';
import { ShellTree } from '../trees/shell-tree.js';
import { isNativeSocket } from '../same-machine.js';
import { openHostTree, readerOf, unreadable, withMounts, type Tree } from '../trees/tree.js';
import { infoIn, readContainer, type Info, type PodReply, type Status, type Verbose } from './containers.js';

const CRI = new Protocol('cri.proto', () => 'runtime.v1');
/** As often as the kubelet does it. */
const POLL_INTERVAL_MS = 1000;

interface Image {
  readonly id: string;
  readonly repoTags: string[];
  readonly repoDigests: string[];
  readonly size: number;
}

export async function connectCri(address: EngineAddress, options: ConnectOptions): Promise<Engine> {
  const channel = await Channel.open(address, options);
  const { runtimeName, runtimeVersion } = await versionOf(channel).catch(
    foreignUnlessSilent(address, 'does not serve CRI v1'),
  );
  return new CriEngine(channel, await isNativeSocket(address.endpoint, options.host), {
    engineType: 'cri-o',
    // CRI tells of no id.
    fingerprint: `cri ${options.host.name} ${await realpath(socketPathOf(address.endpoint) ?? '')}`,
    version: runtimeName === 'cri-o' ? runtimeVersion : `${runtimeName} ${runtimeVersion}`,
    apiVersion: 'v1',
  });
}

function versionOf(channel: Channel): Promise<{ runtimeName: string; runtimeVersion: string }> {
  return channel.call(
    CRI.methodOf('RuntimeService.Version'),
    {},
    { timeoutMs: Math.min(channel.options.timeoutMs, LIVENESS_TIMEOUT_MS) },
  );
}

/** CRI-O, and any other runtime that serves Kubernetes's interface. */
class CriEngine implements Engine {
  readonly #channel: Channel;
  /** By id, and by each name with a digest. */
  #imageIds = new Map<string, string | null>();

  constructor(
    channel: Channel,
    readonly sharesHostFiles: boolean,
    readonly identity: EngineIdentity,
  ) {
    this.#channel = channel;
  }

  /** By polling: some runtimes have no event stream, and on others a second subscriber takes events from the kubelet. */
  async watch(onEvent: (event: EngineEvent) => void, onEnd: (reason: Error) => void): Promise<void> {
    let before = await this.#states();
    const poll = async (): Promise<void> => {
      for (;;) {
        await sleep(POLL_INTERVAL_MS, undefined, { signal: this.#channel.options.signal });
        const now = await this.#states();
        for (const id of new Set([...before.keys(), ...now.keys()]))
          if (before.get(id) !== now.get(id)) onEvent(containerEvent(id));
        before = now;
      }
    };
    poll().catch(onEnd);
  }

  async ping(): Promise<void> {
    await versionOf(this.#channel);
  }

  async listContainerIds(): Promise<string[]> {
    return [...(await this.#states()).keys()];
  }

  async inspectContainer(containerId: string): Promise<ContainerReading | null> {
    const found = await this.#status(containerId);
    if (!found) return null;
    const { status, info } = found;
    const pod = info?.sandboxID
      ? await this.#call<PodReply>('PodSandboxStatus', { id: info.sandboxID, verbose: true }).catch(
          nullIfNotFound,
        )
      : null;
    return readContainer(status, info, pod, await this.#imageIdOf(status));
  }

  async listImages(): Promise<ImageReading[]> {
    const { images } = await this.#channel.call<{ images: Image[] }>(
      CRI.methodOf('ImageService.ListImages'),
      {},
    );
    this.#imageIds = new Map(
      images.flatMap(({ id, repoDigests }) => [id, ...repoDigests].map((ref) => [ref, imageId.parse(id)])),
    );
    return images.map(({ id, repoTags, repoDigests, size }) => ({
      imageId: imageId.parse(id),
      tags: repoTags.toSorted(),
      digest: repoDigests.toSorted()[0]?.split('@')[1] ?? null,
      repoDigests: repoDigests.toSorted(),
      architecture: null,
      os: null,
      sizeBytes: size,
      engineCreatedAt: null,
      labels: {},
    }));
  }

  async listVolumes(): Promise<VolumeFacts[]> {
    return [];
  }

  async listNetworks(): Promise<NetworkReading[]> {
    return [];
  }

  async revealEnvironment(containerId: string): Promise<ReadonlyMap<string, string> | null> {
    const found = await this.#status(containerId);
    return found && environmentOf(found.info?.runtimeSpec ?? undefined);
  }

  openFiles(containerId: string): FileReader {
    return readerOf(async () => {
      const { status, info } = (await this.#status(containerId)) ?? {};
      const root = this.sharesHostFiles && info && (await this.#rootOf(info));
      if (root) return withMounts(root, mountsIn(info.runtimeSpec ?? undefined), this.#channel.options.host);
      if (status?.state !== 'RUNNING')
        throw unreadable('the server cannot reach them, and the container does not run');
      return new ShellTree(async (cmd) => {
        const reply = await this.#execute(containerId, cmd, this.#channel.options.timeoutMs).catch(
          (error: unknown) => {
            // That is how a command that is not there is reported.
            if (hasStatus(error, 'UNKNOWN')) return null;
            throw error;
          },
        );
        return reply?.exitCode === 0 ? reply.stdout : null;
      });
    });
  }

  /** CRI takes no variables, and gives all output at once. */
  async run(containerId: string, { argv, env, timeoutMs, maxOutputBytes }: Command): Promise<CommandResult> {
    const unfinished = { exitCode: null, output: '' };
    try {
      const { exitCode, stdout, stderr } = await this.#execute(
        containerId,
        ['env', ...assignmentsOf(env), ...argv],
        timeoutMs,
      );
      const output = Buffer.concat([stdout, stderr]);
      // CRI-O reports the end of its patience as an exit code of -1.
      return exitCode < 0 || output.length > maxOutputBytes
        ? unfinished
        : { exitCode, output: output.toString() };
    } catch (error) {
      if (hasStatus(error, 'DEADLINE_EXCEEDED', 'RESOURCE_EXHAUSTED')) return unfinished;
      throw error;
    }
  }

  #execute(
    containerId: string,
    cmd: readonly string[],
    timeoutMs: number,
  ): Promise<{ stdout: Buffer; stderr: Buffer; exitCode: number }> {
    const timeout = Math.ceil(timeoutMs / 1000);
    return this.#call('ExecSync', { containerId, cmd, timeout }, (timeout + 1) * 1000);
  }

  /** CRI-O names a directory, which is empty where its mount is out of sight. containerd names a snapshot. */
  async #rootOf({ runtimeSpec, snapshotter, snapshotKey }: Info): Promise<Tree | null> {
    const { host } = this.#channel.options;
    if (snapshotter && snapshotKey)
      return openTree(
        host,
        await new Namespace(this.#channel, KUBERNETES_NAMESPACE).mountsOf({ snapshotter, snapshotKey }),
      );
    const path = runtimeSpec?.root?.path;
    const tree = path?.startsWith('/') ? await openHostTree(host, path).catch(() => null) : null;
    return (await tree?.list('/').catch(() => null))?.length ? tree : null;
  }

  async #imageIdOf({ imageRef }: Status): Promise<string | null> {
    if (!imageRef.includes('@')) return imageId.parse(imageRef) || null;
    if (!this.#imageIds.has(imageRef)) await this.listImages();
    // An image that is gone is not looked for again before the next list.
    if (!this.#imageIds.has(imageRef)) this.#imageIds.set(imageRef, null);
    return this.#imageIds.get(imageRef) ?? null;
  }

  async #states(): Promise<Map<string, string>> {
    const { containers } = await this.#call<{ containers: Pick<Status, 'id' | 'state'>[] }>(
      'ListContainers',
      {},
    );
    return new Map(containers.map(({ id, state }) => [id, state]));
  }

  async #status(id: string): Promise<{ status: Status; info: Info | undefined } | null> {
    const reply = await this.#call<Verbose<Status>>('ContainerStatus', { id, verbose: true }).catch(
      async (error: unknown) => {
        // Not every runtime answers NOT_FOUND for a container that is just going.
        if (error instanceof RpcFailure && (hasStatus(error, 'NOT_FOUND') || !(await this.#states()).has(id)))
          return null;
        throw error;
      },
    );
    return reply && { status: reply.status, info: infoIn(reply) };
  }

  #call<Reply>(name: string, request: object, timeoutMs?: number): Promise<Reply> {
    return this.#channel.call(CRI.methodOf(`RuntimeService.${name}`), request, { timeoutMs });
  }
}
