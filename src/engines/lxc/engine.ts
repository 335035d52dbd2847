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
import type { EngineAddress } from '../endpoint.js';
import { EngineFailure } from '../failures.js';
import type { FileReader } from '../files.js';
import type { SnapshotDriver } from '../snapshot-driver.js';
import {
  environmentOf,
  listConfigs,
  listMonitored,
  readContainer,
  readingOf,
  type Container,
} from './containers.js';
import { watch } from './events.js';
import { exec } from './exec.js';
import { openFiles } from './files.js';
import { LxcSnapshotDriver } from './snapshots.js';
import { LxcClient } from './client.js';
import { changeState } from './lifecycle.js';
import { readUsage } from './usage.js';

export async function connectLxc({ endpoint }: EngineAddress, options: ConnectOptions): Promise<Engine> {
  const client = new LxcClient(socketPathOf(endpoint) ?? '', options);
  if (options.host.root !== '/')
    throw new EngineFailure(
      'failed',
      "LXC's commands cannot be run from a container. Run Portolan on the host.",
    );
  await listConfigs(client);
  const version = (await client.run(['lxc-info', '--version'])).trim();
  const engine = new LxcEngine(client, {
    engineType: 'lxc',
    fingerprint: `lxc ${options.host.name} ${await realpath(client.directory)}`,
    version,
    apiVersion: version,
  });
  // Fail while connecting if the running containers are unreachable, so that the runtime is not reported as live.
  for (const name of await listMonitored(client)) await engine.inspectContainer(name);
  return engine;
}

class LxcEngine implements Engine {
  readonly sharesHostFiles = true;
  readonly snapshotDriver: SnapshotDriver;
  readonly control: ContainerControl;
  readonly #client: LxcClient;
  /** Concurrent callers share one scan of the process list. */
  #monitored: Promise<string[]> | undefined;
  #unreachableError: EngineFailure | undefined;

  constructor(
    client: LxcClient,
    readonly identity: EngineIdentity,
  ) {
    this.#client = client;
    this.control = {
      changeState: async (name, ...rest) => changeState(client, name, await this.#read(name), ...rest),
      canTailLog: () => false,
      readLog() {
        throw unsupported("LXC's commands do not return a container's output.");
      },
      readUsage: (name) => readUsage(client, name),
    };
    this.snapshotDriver = new LxcSnapshotDriver(client, (name) => this.#read(name));
  }

  watch(onEvent: (event: EngineEvent) => void, onEnd: (reason: Error) => void): Promise<void> {
    return watch(this.#client, onEvent, onEnd);
  }

  async ping(): Promise<void> {
    if (this.#unreachableError) throw this.#unreachableError;
    await listConfigs(this.#client);
  }

  async listContainerIds(): Promise<string[]> {
    return [...(await listConfigs(this.#client)).keys()];
  }

  async inspectContainer(name: string): Promise<ContainerReading | null> {
    const container = await this.#read(name);
    return container && readingOf(container);
  }

  async listImages(): Promise<ImageReading[]> {
    return [];
  }

  async listVolumes(): Promise<VolumeFacts[]> {
    return [];
  }

  async listNetworks(): Promise<NetworkReading[]> {
    return [];
  }

  async revealEnvironment(name: string): Promise<ReadonlyMap<string, string> | null> {
    const container = await this.#read(name);
    return container && environmentOf(container);
  }

  openFiles(name: string): FileReader {
    return openFiles(this.#client, name, () => this.#read(name));
  }

  run(name: string, command: Command): Promise<CommandResult> {
    return exec(this.#client, name, command);
  }

  async #read(name: string): Promise<Container | null> {
    const monitored = (): Promise<string[]> =>
      (this.#monitored ??= listMonitored(this.#client).finally(() => (this.#monitored = undefined)));
    try {
      return await readContainer(this.#client, name, monitored);
    } catch (error) {
      if (error instanceof EngineFailure && error.kind === 'denied') this.#unreachableError = error;
      throw error;
    }
  }
}
