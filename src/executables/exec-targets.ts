// An exec target is where commands are looked up: a container, or the server's host.
import { posix } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { mountsOf } from '../derive/mount-mappings.js';
import type { Command, CommandResult } from '../engines/commands.js';
import type { FileOrigin } from '../engines/engine.js';
import { wrapCalls, type FileReader } from '../engines/files.js';
import { DEFAULT_PATH } from '../engines/readings.js';
import { openContainerFiles } from '../files/container-files.js';
import { hostOf } from '../graph/inherited-state.js';
import { dependentsOfType } from '../graph/traversal.js';
import type { Writer } from '../changelog/changelog.js';
import { PortolanError } from '../model/errors.js';
import { runIdOf } from '../model/facts.js';
import type { Container } from '../model/resource.js';
import type { Services } from '../registry/services.js';
import { runsNatively, runsOnThisHost } from './architectures.js';
import { runOnHost } from './host-command.js';
import { withTmpfs } from './tmpfs-files.js';
import type { UserSetting } from './users.js';

export interface ExecTarget {
  /** Changes whenever cached results become invalid, whatever their age. */
  readonly key: string;
  readonly host: string;
  /** Undefined for the host. */
  readonly container: Container | undefined;
  /** Absolute, in order. */
  readonly pathDirs: readonly string[];
  /** Whom commands run as. */
  readonly user: UserSetting;
  readonly home: string | null;
  readonly runsArchitecture: (architecture: string) => Promise<boolean>;
  readonly files: FileReader;
  /** Writes the results of lookups in this target. */
  readonly writer: Writer;
  /** Null where nothing can be run there now. */
  readonly run: ((command: Command) => Promise<CommandResult>) | null;
  /** As configured, so they may contain symbolic links. */
  readonly mountTargets: readonly string[];
  /** Those whose source has been replaced, so that a read would give other files than the container has. */
  readonly replacedTargets: readonly string[];
  /** Cache key prefixes: `shared` is the same for all targets of one image, and `own` is unique to this target. */
  readonly cacheScope: { readonly shared: string; readonly own: string };
  /** For a path outside all mounts. */
  readonly readFileOrigin: (realPath: string, sizeBytes: number) => Promise<FileOrigin>;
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
      files: wrapCalls(files, limits.reads),
      readFileOrigin: (path, sizeBytes) => limits.reads(readFileOrigin, path, sizeBytes),
      run: run && ((command) => limits.probes(run, command)),
    };
  }

  #containerTarget(container: Container): ExecTarget {
    const {
      changelog: { graph },
      watchers,
      cluster,
      host,
    } = this.services;
    const { state, imageId, workingDir } = container.facts;
    const containerId = container.facts.containerId ?? '';
    const files = openContainerFiles(this.services, container);
    const { engine } = watchers.connectionTo(container.runtimeId);
    const execEnv = dependentsOfType(graph, container.id, 'container-exec-env')[0]?.facts;
    const pathDirs = (execEnv?.pathDirs ?? []).map((directory) =>
      posix.resolve(workingDir ?? '/', directory),
    );
    const [mounts, run] = [
      mountsOf(graph, container),
      (state === 'running' && engine.run?.bind(engine, containerId)) || null,
    ];
    const runsArchitecture = async (architecture: string): Promise<boolean> => {
      const isOwn = !execEnv?.architecture || runsNatively(execEnv.architecture, architecture);
      // Elsewhere, only the image tells what the machine runs.
      if (!engine.sharesHostFiles && isOwn) return true;
      if (!engine.sharesHostFiles)
        throw new PortolanError(
          'UNSUPPORTED',
          `The command is built for ${architecture}, and it is not known whether its machine emulates that.`,
        );
      return (isOwn && !!execEnv?.architecture && state === 'running') || runsOnThisHost(host, architecture);
    };
    return {
      key: [container.id, containerId, state, runIdOf(container.facts)].join(' '),
      host: hostOf(graph, container) ?? '',
      container,
      pathDirs: [...new Set(pathDirs)],
      user: { user: execEnv?.user ?? '', extraGroups: execEnv?.extraGroups ?? [] },
      home: execEnv?.envVars.HOME ?? (execEnv?.user ? null : '/root'),
      runsArchitecture,
      files: withTmpfs(files, container, mounts, run),
      writer: cluster.writerFor({ runtimeId: container.runtimeId }),
      run,
      mountTargets: mounts.map(({ facts }) => facts.target),
      replacedTargets: mounts.flatMap(({ facts }) => (facts.site?.replaced ? facts.target : [])),
      cacheScope: {
        shared: `${container.runtimeId} ${imageId ?? containerId}`,
        own: `${container.runtimeId} ${containerId}`,
      },
      readFileOrigin: async (path, sizeBytes) =>
        engine.readFileOrigin?.(containerId, path, sizeBytes) ?? 'unknown',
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
      user: {
        user: `${process.geteuid?.()}:${process.getegid?.()}`,
        extraGroups: process.getgroups?.().map(String) ?? [],
      },
      home: isOwn ? host.home : null,
      runsArchitecture: (architecture) => runsOnThisHost(host, architecture),
      files: host.files,
      writer: cluster.writerFor({ host: host.name }),
      run: isOwn ? (command) => runOnHost(command, this.serverPath) : null,
      mountTargets: [],
      replacedTargets: [],
      cacheScope: { shared: host.name, own: host.name },
      readFileOrigin: async () => 'unknown',
    };
  }
}
