import { realpath } from 'node:fs/promises';
import type { VolumeFacts } from '../../model/facts.js';
import { socketPathOf } from '../endpoint.js';
import type { Command, CommandResult } from '../commands.js';
import type {
  ConnectOptions,
  ContainerReading,
  Engine,
  EngineEvent,
  EngineIdentity,
  ImageReading,
  NetworkReading,
} from '../engine.js';
import { unsupported, type ContainerControl } from '../control.js';
import type { DiskMeasurer } from '../disk.js';
import type { EngineAddress } from '../endpoint.js';
import type { FileReader } from '../files.js';
import { Channel, rethrowAsWrongService } from '../grpc.js';
import { environmentOf } from '../oci.js';
import { isNativeSocket } from '../same-machine.js';
import { CriClient } from './client.js';
import { readContainer } from './containers.js';
import { watch } from './events.js';
import { exec } from './exec.js';
import { openFiles } from './files.js';
import { Images } from './inventory.js';
import { changeState } from './lifecycle.js';
import { readLog } from './logs.js';

export async function connectCri(address: EngineAddress, options: ConnectOptions): Promise<Engine> {
  const client = new CriClient(await Channel.open(address, options));
  const { runtimeName, runtimeVersion } = await client
    .readVersion()
    .catch(rethrowAsWrongService(address, 'does not serve CRI v1'));
  return new CriEngine(client, await isNativeSocket(address.endpoint, options.host), {
    engineType: 'cri-o',
    // CRI exposes no runtime id.
    fingerprint: `cri ${options.host.name} ${await realpath(socketPathOf(address.endpoint) ?? '')}`,
    version: runtimeName === 'cri-o' ? runtimeVersion : `${runtimeName} ${runtimeVersion}`,
    apiVersion: 'v1',
  });
}

/** CRI-O, and any other runtime that serves the Kubernetes Container Runtime Interface. */
class CriEngine implements Engine {
  readonly control: ContainerControl;
  readonly disk: DiskMeasurer;
  readonly #client: CriClient;
  readonly #images: Images;

  constructor(
    client: CriClient,
    readonly sharesHostFiles: boolean,
    readonly identity: EngineIdentity,
  ) {
    this.control = {
      changeState: (...args) => changeState(client, ...args),
      canTailLog: () => false,
      readLog(...args) {
        if (sharesHostFiles) return readLog(client, ...args);
        throw unsupported("CRI's logs are files, and its engine is not on this machine.");
      },
      readUsage: (id) => client.readUsage(id),
    };
    this.disk = { readContainerBytes: (id) => client.readLayerBytes(id) };
    this.#client = client;
    this.#images = new Images(client);
  }

  watch(onEvent: (event: EngineEvent) => void, onEnd: (reason: Error) => void): Promise<void> {
    return watch(this.#client, onEvent, onEnd);
  }

  async ping(): Promise<void> {
    await this.#client.readVersion();
  }

  async listContainerIds(): Promise<string[]> {
    return [...(await this.#client.listStates()).keys()];
  }

  async inspectContainer(containerId: string): Promise<ContainerReading | null> {
    const found = await this.#client.findContainer(containerId);
    if (!found) return null;
    const { status, info } = found;
    const pod = info?.sandboxID ? await this.#client.findPod(info.sandboxID) : null;
    return readContainer(status, info, pod, await this.#images.findImageId(status));
  }

  listImages(): Promise<ImageReading[]> {
    return this.#images.list();
  }

  async listVolumes(): Promise<VolumeFacts[]> {
    return [];
  }

  async listNetworks(): Promise<NetworkReading[]> {
    return [];
  }

  async revealEnvironment(containerId: string): Promise<ReadonlyMap<string, string> | null> {
    const found = await this.#client.findContainer(containerId);
    return found && environmentOf(found.info?.runtimeSpec ?? undefined);
  }

  openFiles(containerId: string): FileReader {
    return openFiles(this.#client, containerId, this.sharesHostFiles);
  }

  run(containerId: string, command: Command): Promise<CommandResult> {
    return exec(this.#client, containerId, command);
  }
}
