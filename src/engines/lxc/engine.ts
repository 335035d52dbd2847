import { realpath } from 'node:fs/promises';
import { nullIfUnreadable } from '../../model/errors.js';
import type { VolumeFacts } from '../../model/facts.js';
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
import { EngineFailure } from '../failures.js';
import type { FileReader } from '../files.js';
import type { SnapshotDriver } from '../snapshot-driver.js';
import { assignmentsOf } from '../readings.js';
import { ShellTree } from '../trees/shell-tree.js';
import { openHostTree, readerOf, unreadable, withMounts } from '../trees/tree.js';
import {
  environmentOf,
  listConfigs,
  listMonitored,
  readContainer,
  readingOf,
  type Container,
} from './containers.js';
import { watch } from './events.js';
import { LxcSnapshotDriver } from './snapshots.js';
import { Tools } from './client.js';

export async function connectLxc({ endpoint }: EngineAddress, options: ConnectOptions): Promise<Engine> {
  const tools = new Tools(socketPathOf(endpoint) ?? '', options);
  if (options.host.root !== '/')
    throw new EngineFailure(
      'failed',
      "LXC's commands cannot be run from a container. Run Portolan on the host.",
    );
  await listConfigs(tools);
  const version = (await tools.run(['lxc-info', '--version'])).trim();
  const engine = new LxcEngine(tools, {
    engineType: 'lxc',
    fingerprint: `lxc ${options.host.name} ${await realpath(tools.directory)}`,
    version,
    apiVersion: version,
  });
  // Now, so that a server which is out of their reach does not pass for live.
  for (const name of await listMonitored(tools)) await engine.inspectContainer(name);
  return engine;
}

class LxcEngine implements Engine {
  readonly sharesHostFiles = true;
  readonly snapshotDriver: SnapshotDriver;
  readonly #tools: Tools;
  /** One look at the processes serves all that ask meanwhile. */
  #monitored: Promise<string[]> | undefined;
  #outOfReach: EngineFailure | undefined;

  constructor(
    tools: Tools,
    readonly identity: EngineIdentity,
  ) {
    this.#tools = tools;
    this.snapshotDriver = new LxcSnapshotDriver(tools, (name) => this.#read(name));
  }

  watch(onEvent: (event: EngineEvent) => void, onEnd: (reason: Error) => void): Promise<void> {
    return watch(this.#tools, onEvent, onEnd);
  }

  async ping(): Promise<void> {
    if (this.#outOfReach) throw this.#outOfReach;
    await listConfigs(this.#tools);
  }

  async listContainerIds(): Promise<string[]> {
    return [...(await listConfigs(this.#tools)).keys()];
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
    const { host } = this.#tools.options;
    return readerOf(async () => {
      const container = await this.#read(name);
      const root = container?.root && (await openHostTree(host, container.root).catch(nullIfUnreadable));
      if (root) return withMounts(root, container.mounts, host);
      if (container?.state !== 'running')
        throw unreadable('its root is no directory that the server can reach, and it does not run');
      return new ShellTree(async (argv) => {
        const { exitCode, stdout } = await this.#tools.attempt(this.#attach(name, argv, {}));
        return exitCode === 0 ? stdout : null;
      });
    });
  }

  async run(name: string, command: Command): Promise<CommandResult> {
    const { exitCode, stdout, stderr } = await this.#tools.attempt(
      this.#attach(name, command.argv, command.env),
      command,
    );
    return { exitCode, output: `${stdout.toString()}\n${stderr}` };
  }

  #attach(name: string, argv: readonly string[], env: Command['env']): string[] {
    return this.#tools.argvOf(
      'attach',
      name,
      '--clear-env',
      ...assignmentsOf(env).map((each) => `--set-var=${each}`),
      '--',
      ...argv,
    );
  }

  async #read(name: string): Promise<Container | null> {
    const monitored = (): Promise<string[]> =>
      (this.#monitored ??= listMonitored(this.#tools).finally(() => (this.#monitored = undefined)));
    try {
      return await readContainer(this.#tools, name, monitored);
    } catch (error) {
      if (error instanceof EngineFailure && error.kind === 'denied') this.#outOfReach = error;
      throw error;
    }
  }
}
