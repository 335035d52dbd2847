// An exec target is where commands are looked up: a container, or the server's host.
import { posix } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { innermostMountAt, mountsOf } from '../derive/mount-mappings.js';
import type { Command, CommandResult, FileOrigin } from '../engines/engine.js';
import type { FileReader } from '../engines/files.js';
import { DEFAULT_PATH } from '../engines/readings.js';
import { openContainerFiles } from '../files/routes.js';
import { hostOf } from '../graph/inherited-state.js';
import { dependentsOfType } from '../graph/traversal.js';
import type { Writer } from '../changelog/changelog.js';
import { runIdOf } from '../model/facts.js';
import type { Container } from '../model/resource.js';
import type { Services } from '../registry/services.js';
import { runOnHost } from './host-command.js';

export interface ExecTarget {
  /** Changes whenever cached results become invalid, whatever their age. */
  readonly key: string;
  readonly host: string;
  /** Undefined for the host. */
  readonly container: Container | undefined;
  /** Absolute, in order. */
  readonly pathDirs: readonly string[];
  readonly files: FileReader;
  /** Writes the results of lookups in this target. */
  readonly writer: Writer;
  /** Null where nothing can be run there now. */
  readonly run: ((command: Command) => Promise<CommandResult>) | null;
  /** As configured, so they may contain symbolic links. */
  readonly mountTargets: readonly string[];
  /** Cache key prefixes: `shared` is the same for all targets of one image, and `own` is unique to this target. */
  readonly cacheScope: { readonly shared: string; readonly own: string };
  /** For a path outside all mounts. */
  readonly readFileOrigin: (realPath: string) => Promise<FileOrigin>;
}

const READS_AT_ONCE = 8;
/** Limited separately from reads, so that hung probes block no read. */
const PROBES_AT_ONCE = 16;

/** Creates exec targets, and limits the concurrent calls to each runtime. */
export class ExecTargets {
  readonly #limits = new Map<string | null, { reads: LimitFunction; probes: LimitFunction }>();

  constructor(
    readonly services: Services,
    readonly serverPath: string | undefined,
  ) {}

  /** Throws where the container cannot be read now. */
  open(container: Container | undefined): ExecTarget {
    const limits = this.#limits.get(container?.runtimeId ?? null) ?? {
      reads: pLimit(READS_AT_ONCE),
      probes: pLimit(PROBES_AT_ONCE),
    };
    this.#limits.set(container?.runtimeId ?? null, limits);
    const { files, run, readFileOrigin, ...rest } = container
      ? this.#containerTarget(container)
      : this.#hostTarget();
    return {
      ...rest,
      files: withConcurrencyLimit(files, limits.reads),
      readFileOrigin: (path) => limits.reads(readFileOrigin, path),
      run: run && ((command) => limits.probes(run, command)),
    };
  }

  #containerTarget(container: Container): ExecTarget {
    const {
      changelog: { graph },
      watchers,
      cluster,
    } = this.services;
    const { state, imageId, workingDir } = container.facts;
    const containerId = container.facts.containerId ?? '';
    const files = openContainerFiles(watchers, container);
    const { engine } = watchers.connectionTo(container.runtimeId);
    const pathDirs = (dependentsOfType(graph, container.id, 'container-exec-env')[0]?.facts.pathDirs ?? [])
      .map((directory) => posix.resolve(workingDir ?? '/', directory))
      // Engines mount a tmpfs `noexec`, and Docker returns the files underneath it instead of its contents.
      .filter((directory) => innermostMountAt(graph, container, directory)?.facts.mountType !== 'tmpfs');
    return {
      key: [container.id, containerId, state, runIdOf(container.facts)].join(' '),
      host: hostOf(graph, container) ?? '',
      container,
      pathDirs: [...new Set(pathDirs)],
      files,
      writer: cluster.writerFor({ runtimeId: container.runtimeId }),
      run: (state === 'running' && engine.run?.bind(engine, containerId)) || null,
      mountTargets: mountsOf(graph, container).map(({ facts }) => facts.target),
      cacheScope: {
        shared: `${container.runtimeId} ${imageId ?? containerId}`,
        own: `${container.runtimeId} ${containerId}`,
      },
      readFileOrigin: async (path) => engine.readFileOrigin?.(containerId, path) ?? 'unknown',
    };
  }

  #hostTarget(): ExecTarget {
    const { host, cluster } = this.services;
    // In a container, the server's PATH is not the host's, and neither are the libraries that a tool would load.
    const isOwn = host.root === '/';
    const directories = ((isOwn && this.serverPath) || DEFAULT_PATH)
      .split(':')
      .filter((each) => each.startsWith('/'));
    return {
      key: host.name,
      host: host.name,
      container: undefined,
      pathDirs: [...new Set(directories.map((each) => posix.resolve(each)))],
      files: host.files,
      writer: cluster.writerFor({ host: host.name }),
      run: isOwn ? (command) => runOnHost(command, this.serverPath) : null,
      mountTargets: [],
      cacheScope: { shared: host.name, own: host.name },
      readFileOrigin: async () => 'unknown',
    };
  }
}

function withConcurrencyLimit(files: FileReader, limit: LimitFunction): FileReader {
  return {
    stat: (path) => limit(() => files.stat(path)),
    list: (directory, range) => limit(() => files.list(directory, range)),
    read: (path, consume) => limit(() => files.read(path, consume)),
    readMatching: (directory, levels, visit) => limit(() => files.readMatching(directory, levels, visit)),
  };
}
