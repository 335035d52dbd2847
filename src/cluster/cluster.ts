import type { Logger } from 'pino';
import type { Changelog, Writer } from '../changelog/changelog.js';
import { PortolanError } from '../model/errors.js';
import type { Resource } from '../model/resource.js';
import type { ServerInfo } from '../store/cluster-store.js';
import { Heartbeat, type RecordCache } from './heartbeat-and-polling.js';
import { leaseKeysOf, scopeOf, type Scope } from './lease-keys.js';
import { Leases } from './leases.js';
import { RemoteCalls, type RemoteCall } from './remote-calls.js';

export type { Scope } from './lease-keys.js';

/** Its input and output must be plain data, and name resources by their ids. `name` is unique. */
export function defineRemoteCall<Context, Input, Output>(
  name: string,
  run: (context: Context, input: Input) => Promise<Output>,
): RemoteCall<Context, Input, Output> {
  return { name, run };
}

export interface Membership {
  /** Resolves on a fatal error, after which the server must stop. */
  readonly failed: Promise<Error>;
  /** Releases its leases, so that other servers take over at once. */
  readonly leave: () => Promise<void>;
}

/**
 * The interface to the servers that share a database. Each runtime and each host has at most one *holder*, the
 * server with its lease, and only that one reads it. On SQLite this server holds everything.
 */
export class Cluster {
  /** For the code that takes leases or hands them over. */
  readonly leases: Leases;
  readonly #changelog: Changelog;
  readonly #calls: RemoteCalls;
  readonly #logger: Logger;

  constructor(changelog: Changelog, self: ServerInfo, logger: Logger) {
    this.leases = new Leases(changelog, self);
    this.#changelog = changelog;
    this.#calls = new RemoteCalls(changelog, this.leases, logger);
    this.#logger = logger;
  }

  get self(): ServerInfo {
    return this.leases.self;
  }

  /** Why this server cannot reach the database, and so the other servers. */
  get problem(): PortolanError | null {
    return this.leases.problem;
  }

  /** The running servers, this one first. */
  get servers(): ServerInfo[] {
    return this.leases.liveServers();
  }

  /** Runs a call here or on the holder. Once it resolves, this server's graph has what the call wrote. */
  runOnHolder<Context, Input, Output>(
    scope: Scope | Resource,
    { name, run }: RemoteCall<Context, Input, Output>,
    context: Context,
    input: Input,
  ): Promise<Output> {
    const holder = this.otherHolderOf(scope);
    return holder ? (this.#calls.call(holder, name, input) as Promise<Output>) : run(context, input);
  }

  /** Lets other servers make these calls here. */
  serve<Context>(context: Context, calls: readonly RemoteCall<Context, never, unknown>[]): void {
    this.#calls.serve(context, calls);
  }

  /** Get it before reading: if the lease is lost meanwhile, what was read is not written. */
  writerFor(scope: Scope | Resource): Writer {
    return this.#changelog.writerWith({ fence: this.leases.fenceFor(this.#keysOf(scope)) });
  }

  holds(scope: Scope): boolean {
    return leaseKeysOf(scope).some((key) => this.leases.holds(key));
  }

  /** Undefined where the holder is this server, or none. */
  otherHolderOf(scope: Scope | Resource): ServerInfo | undefined {
    return this.leases.otherHolderOf(...this.#keysOf(scope));
  }

  /** True where another server was its last holder, and it has none now. */
  isAbandoned(scope: Scope): boolean {
    return leaseKeysOf(scope).some((key) => this.leases.isAbandoned(key));
  }

  /** Ends this server's lease at once, and gives it to `newHolder`. */
  async handOver(scope: Scope, newHolder: ServerInfo): Promise<void> {
    for (const key of leaseKeysOf(scope)) await this.leases.handOver(key, newHolder);
  }

  /** Starts the heartbeat, answers calls, and takes the leases on this server and its host. */
  async join(name: string, records: RecordCache): Promise<Membership> {
    const { leases } = this;
    const [changelog, logger] = [this.#changelog, this.#logger];
    const { clusterStore } = changelog.store;
    leases.self = { ...leases.self, name };

    let onFatal: (error: Error) => void = () => {};
    const failed = new Promise<Error>((resolve) => (onFatal = resolve));
    const heartbeat =
      clusterStore && new Heartbeat({ clusterStore, leases, changelog, records, logger, onFatal });
    await heartbeat?.beat();
    const stopped = new AbortController();
    const running = Promise.all([heartbeat?.run(stopped.signal), this.#calls.run(stopped.signal)]);
    const leave = async (): Promise<void> => {
      stopped.abort();
      await running;
      await leases.releaseAll();
    };
    await leases.acquireOwn().catch((error: unknown) => leave().then(() => Promise.reject(error)));
    return { failed, leave };
  }

  #keysOf(scope: Scope | Resource): string[] {
    return leaseKeysOf('type' in scope ? scopeOf(this.#changelog.graph, scope) : scope);
  }
}

export function heldByOtherServerError(what: string, { name }: ServerInfo): PortolanError {
  return new PortolanError('UNSUPPORTED', `${what} is held by the server ${name}. Ask that one.`, {
    holder: name,
  });
}
