// A place where commands can be looked for: a container, or the server's host.
import { posix } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { mountAround, mountsOf } from '../derive/mount-mappings.js';
import type { Command, CommandResult, FileOrigin } from '../engines/engine.js';
import type { FileReader } from '../engines/files.js';
import { DEFAULT_PATH } from '../engines/readings.js';
import { containerFiles } from '../files/routes.js';
import { hostOf } from '../graph/inherited-state.js';
import { dependentsOfType } from '../graph/traversal.js';
import type { Writer } from '../changelog/changelog.js';
import { runOf } from '../model/facts.js';
import type { Container } from '../model/resource.js';
import type { Services } from '../registry/services.js';
import { runOnHost } from './host-command.js';

export interface ExecTarget {
  /** Changes whenever earlier answers stop being good, whatever their age. */
  readonly key: string;
  readonly host: string;
  /** Undefined for the host. */
  readonly container: Container | undefined;
  /** Absolute, in order. */
  readonly pathDirs: readonly string[];
  readonly files: FileReader;
  /** For what is read from it. */
  readonly writer: Writer;
  /** Null where nothing can be run there now. */
  readonly run: ((command: Command) => Promise<CommandResult>) | null;
  /** As they were asked for, so perhaps through links. */
  readonly mountTargets: readonly string[];
  /** `shared` is equal for environments of one image, and `own` for none. */
  readonly lineage: { readonly shared: string; readonly own: string };
  /** For a path outside all mounts. */
  readonly readFileOrigin: (realPath: string) => Promise<FileOrigin>;
}

const READS_AT_ONCE = 8;
/** Apart from the reads, so that probes which hang hold up none. */
const PROBES_AT_ONCE = 16;

/** Makes environments, and gives each runtime only a few calls at a time. */
export class ExecTargets {
  readonly #lanes = new Map<string | null, { reads: LimitFunction; probes: LimitFunction }>();

  constructor(
    readonly services: Services,
    readonly serverPath: string | undefined,
  ) {}

  /** Throws where the container cannot be read now. */
  of(container: Container | undefined): ExecTarget {
    const lanes = this.#lanes.get(container?.runtimeId ?? null) ?? {
      reads: pLimit(READS_AT_ONCE),
      probes: pLimit(PROBES_AT_ONCE),
    };
    this.#lanes.set(container?.runtimeId ?? null, lanes);
    const { files, run, readFileOrigin, ...rest } = container ? this.#inContainer(container) : this.#onHost();
    return {
      ...rest,
      files: inTurn(files, lanes.reads),
      readFileOrigin: (path) => lanes.reads(readFileOrigin, path),
      run: run && ((command) => lanes.probes(run, command)),
    };
  }

  #inContainer(container: Container): ExecTarget {
    const {
      changelog: { graph },
      watchers,
      cluster,
    } = this.services;
    const { state, imageId, workingDir } = container.facts;
    const containerId = container.facts.containerId ?? '';
    const files = containerFiles(watchers, container);
    const { engine } = watchers.connectionTo(container.runtimeId);
    const pathDirs = (dependentsOfType(graph, container.id, 'container-exec-env')[0]?.facts.pathDirs ?? [])
      .map((directory) => posix.resolve(workingDir ?? '/', directory))
      // Engines mount these `noexec`, and Docker shows what lies under one in place of what is in it.
      .filter((directory) => mountAround(graph, container, directory)?.facts.mountType !== 'tmpfs');
    return {
      key: [container.id, containerId, state, runOf(container.facts)].join(' '),
      host: hostOf(graph, container) ?? '',
      container,
      pathDirs: [...new Set(pathDirs)],
      files,
      writer: cluster.writerFor({ runtimeId: container.runtimeId }),
      run: (state === 'running' && engine.run?.bind(engine, containerId)) || null,
      mountTargets: mountsOf(graph, container).map(({ facts }) => facts.target),
      lineage: {
        shared: `${container.runtimeId} ${imageId ?? containerId}`,
        own: `${container.runtimeId} ${containerId}`,
      },
      readFileOrigin: async (path) => engine.readFileOrigin?.(containerId, path) ?? 'unknown',
    };
  }

  #onHost(): ExecTarget {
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
      lineage: { shared: host.name, own: host.name },
      readFileOrigin: async () => 'unknown',
    };
  }
}

function inTurn(files: FileReader, lane: LimitFunction): FileReader {
  return {
    stat: (path) => lane(() => files.stat(path)),
    list: (directory, range) => lane(() => files.list(directory, range)),
    read: (path, consume) => lane(() => files.read(path, consume)),
    gather: (directory, levels, visit) => lane(() => files.gather(directory, levels, visit)),
  };
}
