import { pipeline } from 'node:stream';
import { LRUCache } from 'lru-cache';
import split from 'split2';
import type { VolumeFacts } from '../../model/facts.js';
import type { Command, CommandResult } from '../commands.js';
import type {
  ConnectOptions,
  ContainerReading,
  ContainerSummary,
  Engine,
  EngineEvent,
  EngineIdentity,
  FileOrigin,
  ImageReading,
  NetworkReading,
} from '../engine.js';
import type { ContainerControl } from '../control.js';
import type { DiskMeasurer } from '../disk.js';
import type { EngineAddress } from '../endpoint.js';
import { EngineFailure, LIVENESS_TIMEOUT_MS } from '../failures.js';
import type { FileReader } from '../files.js';
import type { SnapshotDriver } from '../snapshot-driver.js';
import type { LocalHost } from '../local-host.js';
import { ArchiveReader } from './files.js';
import { nullIfMissing } from '../http.js';
import { DockerApi, nullIfRefused } from './client.js';
import { ContainerList, summaryOf } from './container-list.js';
import { ContainerInspect, environmentOf, readContainer } from './containers.js';
import { DockerSnapshotDriver } from './snapshots.js';
import { readDisk } from './disk.js';
import { DockerEvent, timeOf, translateEvent } from './events.js';
import { exec } from './exec.js';
import { handshake, type Dialect } from './handshake.js';
import { ImageLister, listNetworks, listVolumes } from './inventory.js';
import { changeState } from './lifecycle.js';
import { readHealthProbes, readLog } from './logs.js';
import { confirmOutOfMemory } from './podman-inspect.js';
import { wrapToReadAllInput } from './podman-stdin.js';
import { SubpathIndex } from './podman-subpaths.js';
import { PodIndex } from './pods.js';
import { parseJson } from '../reply-schemas.js';
import { PrivilegeReader } from './privileges.js';
import { readUsage } from './usage.js';
import { isLargerThanLayer, readFileOrigin } from './writable-layer.js';

/** Far above any real event, whose size is that of its container's labels. */
const MAX_EVENT_LENGTH = 16 * 1024 * 1024;

/** An exit this soon after a signal counts as its result. */
const STOP_DELAY_MS = 15_000;

export async function connectDocker(
  address: EngineAddress,
  { host, timeoutMs, signal }: ConnectOptions,
): Promise<Engine> {
  const api = new DockerApi(address, timeoutMs);
  signal.addEventListener('abort', () => api.close(), { once: true });
  try {
    const { identity, dialect, sharesHostFiles } = await handshake(
      api,
      host,
      Math.min(timeoutMs, LIVENESS_TIMEOUT_MS),
    );
    return new DockerEngine(api, identity, sharesHostFiles, dialect, host);
  } catch (error) {
    api.close();
    throw error;
  }
}

/** Docker, and Podman through its Docker-compatible API. */
class DockerEngine implements Engine {
  readonly snapshotDriver: SnapshotDriver;
  readonly control: ContainerControl;
  readonly disk: DiskMeasurer;
  readonly #api: DockerApi;
  readonly #dialect: Dialect;
  readonly #images: ImageLister;
  readonly #pods: PodIndex | null;
  readonly #subpaths: SubpathIndex | null;
  /** When each container last got a signal from a user. */
  readonly #killedAt = new LRUCache<string, number>({ max: 10_000 });

  constructor(
    api: DockerApi,
    readonly identity: EngineIdentity,
    readonly sharesHostFiles: boolean,
    dialect: Dialect,
    readonly host: LocalHost,
  ) {
    this.snapshotDriver = new DockerSnapshotDriver(api, dialect);
    const privileges = new PrivilegeReader(api, dialect);
    this.control = {
      changeState: (...args) => changeState(api, dialect, ...args),
      // Podman reads the tail and then seeks to the end, and so loses what is written in between. The tail of an old one
      // drops and reorders the pieces of a split line.
      canTailLog: (follows) => !dialect.isOldPodman && !(follows && dialect.podman),
      readLog: (...args) => readLog(api, dialect, ...args),
      readUsage: (id) => readUsage(api, id),
      readHealthProbes: (id) => readHealthProbes(api, id),
      readPrivileges: (...args) => privileges.read(...args),
    };
    this.disk = { readAll: () => readDisk(api, identity.apiVersion) };
    this.#api = api;
    this.#dialect = dialect;
    this.#images = new ImageLister(api);
    this.#pods = dialect.podman ? new PodIndex(api) : null;
    this.#subpaths = dialect.podman && dialect.hasSubpaths ? new SubpathIndex(api) : null;
  }

  get notice(): string | undefined {
    return this.#subpaths?.notice;
  }

  // No `since`: it replays at most 256 events and does not signal a gap, so callers relist instead.
  async watch(onEvent: (event: EngineEvent) => void, onEnd: (reason: Error) => void): Promise<void> {
    const { endpoint } = this.#api.address;
    const stream = await this.#api.open((docker) => docker.getEvents());
    const lines = split({ maxLength: MAX_EVENT_LENGTH });
    lines.on('data', (line: string) => {
      if (!line.trim()) return;
      const { data } = DockerEvent.safeParse(parseJson(line));
      // It may have been an event that mattered. Ending the stream makes the caller relist.
      if (!data) return void lines.destroy(new Error('unreadable event'));
      if (data.Type === 'container' && data.Action === 'kill' && data.Actor.ID)
        this.#killedAt.set(data.Actor.ID, timeOf(data));
      const event = translateEvent(data);
      if (event) onEvent(event);
    });
    pipeline(stream, lines, () =>
      onEnd(new EngineFailure('failed', `The event stream of ${endpoint} broke off.`)),
    );
  }

  async ping(): Promise<void> {
    const timeoutMs = Math.min(this.#api.timeoutMs, LIVENESS_TIMEOUT_MS);
    await nullIfRefused(this.#api.send((docker) => docker.ping(), { timeoutMs }));
  }

  async listContainerIds(): Promise<string[]> {
    return [...(await this.listContainerSummaries()).keys()];
  }

  async listContainerSummaries(): Promise<Map<string, ContainerSummary>> {
    const requestedAt = Date.now();
    const listed = await this.#api.requestJson(ContainerList, (docker) =>
      docker.listContainers({ all: true }),
    );
    const summaries = new Map(listed?.map((each) => [each.Id, summaryOf(each, requestedAt)]));
    await this.#pods?.sync([...summaries.keys()]);
    return summaries;
  }

  async inspectContainer(containerId: string): Promise<ContainerReading | null> {
    const inspect = await this.#inspect(containerId);
    if (!inspect) return null;
    if (inspect.State.OOMKilled)
      inspect.State.OOMKilled = this.#dialect.podman
        ? await confirmOutOfMemory(this.#api, containerId)
        : !this.#wasStopped(inspect);
    await this.#subpaths?.addTo(inspect);
    return readContainer(inspect, this.#dialect, (await this.#pods?.findPod(containerId)) ?? null);
  }

  listImages(): Promise<ImageReading[]> {
    return this.#images.list();
  }

  listVolumes(): Promise<VolumeFacts[]> {
    return listVolumes(this.#api, this.#dialect);
  }

  listNetworks(): Promise<NetworkReading[]> {
    return listNetworks(this.#api, this.#dialect);
  }

  async revealEnvironment(containerId: string): Promise<ReadonlyMap<string, string> | null> {
    const inspect = await this.#inspect(containerId);
    return inspect && environmentOf(inspect);
  }

  openFiles(containerId: string): FileReader {
    return new ArchiveReader(this.#api, this.#dialect, containerId, this.#subpaths);
  }

  async readFileOrigin(containerId: string, path: string, sizeBytes: number): Promise<FileOrigin> {
    const origin = await readFileOrigin(this.#api, this.host, containerId, path);
    return origin === 'unknown' && (await isLargerThanLayer(this.#api, this.#dialect, containerId, sizeBytes))
      ? 'image'
      : origin;
  }

  async run(containerId: string, command: Command): Promise<CommandResult> {
    const wrapped = this.#dialect.podman ? await wrapToReadAllInput(this, containerId, command) : command;
    return exec(this.#api, containerId, wrapped);
  }

  /** Docker's flag stays set for the whole run once any of its processes was killed, also where a user then ends it. */
  #wasStopped({ Id, State }: ContainerInspect): boolean {
    const delayMs = Date.parse(State.FinishedAt ?? '') - (this.#killedAt.get(Id) ?? 0);
    return (
      !State.Pid &&
      Math.abs(delayMs) < STOP_DELAY_MS &&
      (this.#killedAt.get(Id) ?? 0) > Date.parse(State.StartedAt ?? '')
    );
  }

  async #inspect(containerId: string): Promise<ContainerInspect | null> {
    const inspect = await nullIfMissing(
      this.#api.requestJson(ContainerInspect, (docker) => docker.getContainer(containerId).inspect()),
    );
    // The engine also takes a name, and another container may be named like this one's id.
    return inspect?.Id === containerId ? inspect : null;
  }
}
