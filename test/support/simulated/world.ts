// The state of a simulated engine, and the events that its changes emit. Nothing here runs a process.
import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';

export const IMAGE = 'lab/busybox:1';
const NEVER = '0001-01-01T00:00:00Z';

export const newEngineId = () => randomBytes(32).toString('hex');
const now = () => new Date().toISOString();

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function refuse(status: number, message: string): never {
  throw new Refusal(status, message);
}

export interface LogRecord {
  timeUs: number;
  stream: 1 | 2;
  bytes: Buffer;
}

export class World extends EventEmitter {
  readonly containers = new Map<string, any>();
  readonly images = new Map<string, any>();
  readonly volumes = new Map<string, any>();
  readonly networks = new Map<string, any>();
  readonly #containersByName = new Map<string, any>();
  #serial = 1;

  constructor() {
    super();
    this.setMaxListeners(0);
    this.addImage(IMAGE);
    this.createNetwork({ Name: 'bridge' });
    this.createNetwork({ Name: 'host', Driver: 'host', IPAM: { Config: [] } });
    this.createNetwork({ Name: 'none', Driver: 'null', IPAM: { Config: null } });
  }

  emitEvent(Type: string, Action: string, ID: string, Attributes = {}) {
    this.emit('event', { Type, Action, Actor: { ID, Attributes } });
  }

  addImage(tag: string | null, details = {}) {
    const image = {
      Id: `sha256:${newEngineId()}`,
      RepoTags: tag ? [tag] : [],
      RepoDigests: [],
      Size: 2_000_000,
      RootFS: { Layers: [] },
      Labels: null,
      Created: now(),
      Architecture: 'amd64',
      Os: 'linux',
      Env: ['PATH=/usr/local/bin:/usr/bin:/bin'],
      ...details,
    };
    this.images.set(image.Id, image);
    this.emitEvent('image', 'import', image.Id);
    return image;
  }

  image(ref: string) {
    const tagged = [...this.images.values()].find((image) => image.RepoTags?.includes(ref));
    return this.images.get(ref) ?? tagged ?? refuse(404, `No such image: ${ref}`);
  }

  tagImage(ref: string, tag: string) {
    const image = this.image(ref);
    image.RepoTags.push(tag);
    this.emitEvent('image', 'tag', image.Id, { name: tag });
  }

  removeImage(ref: string) {
    const image = this.image(ref);
    image.RepoTags = image.RepoTags.filter((tag) => tag !== ref && ref !== image.Id);
    if (image.RepoTags.length === 0) this.images.delete(image.Id);
    this.emitEvent('image', image.RepoTags.length === 0 ? 'delete' : 'untag', image.Id);
  }

  createVolume({ Name = newEngineId(), Driver = 'local', DriverOpts = null, Labels = null }: any = {}) {
    if (!this.volumes.has(Name)) {
      const Mountpoint = `/var/lib/simulated/volumes/${Name}/_data`;
      this.volumes.set(Name, { Name, Driver, Mountpoint, Labels, Options: DriverOpts, Scope: 'local' });
      this.emitEvent('volume', 'create', Name, { driver: Driver });
    }
    return this.volumes.get(Name);
  }

  removeVolume(name: string) {
    const used = [...this.containers.values()].some(({ mounts }) => mounts.some(({ Name }) => Name === name));
    if (used) refuse(409, `remove ${name}: volume is in use`);
    if (!this.volumes.delete(name)) refuse(404, `get ${name}: no such volume`);
    this.emitEvent('volume', 'destroy', name);
  }

  createNetwork({ Name, Driver = 'bridge', Labels = {}, IPAM }: any) {
    const prefix = `172.${17 + this.networks.size}.0`;
    const ranges = IPAM ?? { Config: [{ Subnet: `${prefix}.0/16`, Gateway: `${prefix}.1` }] };
    const network = { Id: newEngineId(), Name, Driver, Scope: 'local', Labels, IPAM: ranges };
    this.networks.set(Name, network);
    this.emitEvent('network', 'create', network.Id, { name: Name });
    return network;
  }

  network(ref: string) {
    const byId = [...this.networks.values()].find(({ Id }) => Id === ref);
    return this.networks.get(ref) ?? byId ?? refuse(404, `network ${ref} not found`);
  }

  removeNetwork(ref: string) {
    const { Id, Name } = this.network(ref);
    this.networks.delete(Name);
    this.emitEvent('network', 'destroy', Id, { name: Name });
  }

  connect(networkRef: string, containerRef: string, aliases: string[] | null = null) {
    const [network, container] = [this.network(networkRef), this.container(containerRef)];
    container.networks.set(network.Name, { aliases });
    this.emitEvent('network', 'connect', network.Id, { container: container.id, name: network.Name });
  }

  disconnect(networkRef: string, containerRef: string) {
    const [network, container] = [this.network(networkRef), this.container(containerRef)];
    container.networks.delete(network.Name);
    this.emitEvent('network', 'disconnect', network.Id, { container: container.id, name: network.Name });
  }

  container(ref: string) {
    return (
      this.containers.get(ref) ?? this.#containersByName.get(ref) ?? refuse(404, `No such container: ${ref}`)
    );
  }

  /** Takes the body of `POST /containers/create`. */
  create(name: string, { HostConfig = {}, Image = IMAGE, NetworkingConfig, ...config }: any = {}) {
    this.#claimName(name);
    const image = this.image(Image);
    const hostConfig = { NetworkMode: 'bridge', PortBindings: {}, ...HostConfig };
    const container = {
      id: newEngineId(),
      serial: ++this.#serial,
      name,
      imageId: image.Id,
      created: now(),
      config: {
        Labels: {},
        User: '',
        WorkingDir: '',
        ...config,
        Image,
        Env: [...new Set([...(config.Env ?? []), ...image.Env])],
      },
      hostConfig,
      mounts: this.#mountsOf(hostConfig, config.Volumes),
      networks: new Map([
        [
          hostConfig.NetworkMode,
          { aliases: NetworkingConfig?.EndpointsConfig[hostConfig.NetworkMode]?.Aliases ?? null },
        ],
      ]),
      restartCount: 0,
      usage: { cores: 0.02, memoryBytes: 20_000_000 },
      log: [] as LogRecord[],
      state: { Status: 'created', Pid: 0, ExitCode: 0, StartedAt: NEVER, FinishedAt: NEVER },
    };
    this.containers.set(container.id, container);
    this.#containersByName.set(name, container);
    this.tell(container, 'create');
    return container;
  }

  run(name: string, config = {}) {
    const container = this.create(name, config);
    this.start(container.id);
    return container;
  }

  /** The command `/nope` does not start, and one that ends in `exit N` does so at once. Any other runs until it is stopped. */
  start(ref: string) {
    const container = this.#inState(ref, ['created', 'exited'], 304);
    if (container.config.Cmd?.[0] === '/nope') {
      this.failToStart(ref, 'exec: "/nope": stat /nope: no such file or directory');
      refuse(400, container.state.Error);
    }
    Object.assign(container.state, {
      Status: 'running',
      Pid: ++this.#serial + 1000,
      ExitCode: 0,
      Error: '',
      OOMKilled: false,
      StartedAt: now(),
    });
    this.tell(container, 'start');
    const code = /^exit (\d+)$/.exec(container.config.Cmd?.at(-1) ?? '')?.[1];
    if (code) this.stop(container.id, Number(code));
  }

  stop(ref: string, exitCode = 137) {
    const container = this.#inState(ref, ['running', 'paused'], 304);
    this.#exit(container, exitCode);
    if (container.hostConfig.AutoRemove) this.remove(container.id);
  }

  failToStart(ref: string, reason: string, exitCode = 127) {
    const container = this.container(ref);
    Object.assign(container.state, { Error: reason, ExitCode: exitCode });
    this.emitEvent('network', 'disconnect', this.network('bridge').Id, { container: container.id });
  }

  restart(ref: string) {
    const container = this.container(ref);
    if (container.state.Pid) this.#exit(container, 137);
    this.start(ref);
  }

  /** It exits, and its restart policy starts it again. */
  crashAndRestart(ref: string, exitCode = 1) {
    this.#exit(this.container(ref), exitCode);
    this.container(ref).restartCount++;
    this.start(ref);
  }

  runOutOfMemory(ref: string) {
    const container = this.container(ref);
    container.state.OOMKilled = true;
    this.tell(container, 'oom');
    this.stop(ref, 137);
  }

  /** Adds a record to its log for each line. One without a line end goes on in the next. */
  print(ref: string, text: string | Buffer, { stream = 1 as 1 | 2, timeUs = Date.now() * 1000 } = {}) {
    const container = this.container(ref);
    const records = (
      Buffer.from(text)
        .toString('latin1')
        .match(/[^\n]*\n|[^\n]+/g) ?? []
    ).map((line) => ({ timeUs, stream, bytes: Buffer.from(line, 'latin1') }));
    for (const record of records) container.log.push(record);
    this.emit('log', container);
  }

  pause(ref: string) {
    const container = this.#inState(ref, ['running']);
    container.state.Status = 'paused';
    this.tell(container, 'pause');
  }

  unpause(ref: string) {
    const container = this.#inState(ref, ['paused']);
    container.state.Status = 'running';
    this.tell(container, 'unpause');
  }

  rename(ref: string, name: string) {
    const container = this.container(ref);
    const oldName = container.name;
    this.#claimName(name);
    this.#containersByName.delete(oldName);
    this.#containersByName.set(name, Object.assign(container, { name }));
    this.tell(container, 'rename', { oldName: `/${oldName}` });
  }

  setHealth(ref: string, status: string, output = '') {
    const container = this.container(ref);
    const probe = { Start: now(), End: now(), ExitCode: Number(status === 'unhealthy'), Output: output };
    container.state.Health = {
      Status: status,
      Log: [...(container.state.Health?.Log ?? []), probe].slice(-5),
    };
    this.tell(container, `health_status: ${status}`);
  }

  remove(ref: string) {
    const container = this.container(ref);
    if (container.state.Pid) this.#exit(container, 137);
    this.containers.delete(container.id);
    this.#containersByName.delete(container.name);
    this.tell(container, 'destroy');
  }

  tell({ id, name, config }, action: string, attributes = {}) {
    this.emitEvent('container', action, id, { ...config.Labels, image: config.Image, name, ...attributes });
  }

  #exit(container, exitCode: number) {
    Object.assign(container.state, { Status: 'exited', Pid: 0, ExitCode: exitCode, FinishedAt: now() });
    this.tell(container, 'die', { exitCode: String(exitCode) });
  }

  #claimName(name: string) {
    if (this.#containersByName.has(name)) refuse(409, `The container name "/${name}" is already in use`);
  }

  #inState(ref: string, states: string[], status = 409) {
    const container = this.container(ref);
    return states.includes(container.state.Status)
      ? container
      : refuse(status, `${ref} is ${container.state.Status}`);
  }

  #mountsOf({ Binds, Mounts }, anonymous) {
    const wanted = [
      ...(Binds ?? []).map((bind: string) => {
        const [Source, Target, mode] = bind.split(':');
        return { Type: Source.startsWith('/') ? 'bind' : 'volume', Source, Target, ReadOnly: mode === 'ro' };
      }),
      ...(Mounts ?? []),
    ];
    for (const Target of Object.keys(anonymous ?? {}))
      if (!wanted.some((mount) => mount.Target === Target)) wanted.push({ Type: 'volume', Target });
    return wanted.map(({ Type, Source, Target, ReadOnly }) => {
      const mount = {
        Type,
        Source,
        Destination: Target,
        RW: !ReadOnly,
        Propagation: Type === 'bind' ? 'rprivate' : '',
      };
      const volume = Type === 'volume' && this.createVolume({ Name: Source });
      return volume
        ? { ...mount, Name: volume.Name, Source: volume.Mountpoint, Driver: volume.Driver }
        : mount;
    });
  }
}
