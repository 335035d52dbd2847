import { posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { ContainerReading, Engine } from '../engines/engine.js';
import { resolveLinks, type FileStat } from '../engines/files.js';
import type { LocalHost } from '../engines/local-host.js';
import { containerOf, hostOf } from '../graph/inherited-state.js';
import { dependentsOfType } from '../graph/traversal.js';
import type { Writer } from '../changelog/changelog.js';
import { runIdOf, type MountFacts, type MountSourceState, type VolumeFacts } from '../model/facts.js';
import type { Container } from '../model/resource.js';
import { findByLocalName } from './container-rows.js';
import { resolveSource, writableSince, type SourceResolution } from './redirected-sources.js';
import { VmSharedPaths, type MountedAt } from './vm-shared-paths.js';

interface ResolverOptions {
  readonly engine: Engine;
  readonly runtimeId: string;
  readonly changelog: Writer;
  readonly host: LocalHost;
}

type MountedContainer = Pick<ContainerReading, 'facts' | 'mounts'>;

/** Checks that run together share the `stat` calls for their common parents. */
const CHECK_CONCURRENCY = 32;
const DEFAULT_SOURCE_STATE = { isFile: false, inode: null, absent: false, replaced: false };

function hasSourceState({ mountType, subpath }: MountFacts): boolean {
  return mountType === 'bind' || Boolean(subpath);
}

function redirected(path: string): MountSourceState {
  return { ...DEFAULT_SOURCE_STATE, path, replaced: true, isRedirected: true };
}

/** Adds facts from the host's file system to an engine's readings: each mount source's resolved path and file status. */
export class MountSourceResolver {
  readonly #options: ResolverOptions;
  readonly #sharedPaths: VmSharedPaths;
  readonly #pendingStats = new Map<string, Promise<FileStat | null>>();

  constructor(options: ResolverOptions) {
    this.#options = options;
    this.#sharedPaths = new VmSharedPaths(options.engine, options.host);
  }

  async addVolumeHostFacts(volume: VolumeFacts): Promise<VolumeFacts> {
    const { backingPath } = volume;
    if (backingPath === null)
      return this.#isOnThisHost && !this.#options.engine.sharesHostFiles
        ? { ...volume, dataPath: null }
        : volume;
    if (await this.#isEngineOnly(volume, backingPath, this.#findMount(volume)))
      return {
        ...volume,
        dataPath: null,
        site: { ...DEFAULT_SOURCE_STATE, path: backingPath, isEngineOnly: true },
      };
    const resolved = await this.#resolveOnHost(backingPath);
    const { changelog, runtimeId } = this.#options;
    const earlier = findByLocalName(changelog.graph, runtimeId, 'container-volume', volume.volumeName)?.facts
      .site;
    if (resolved?.suspectLink && resolved.path !== earlier?.path)
      return { ...volume, dataPath: null, site: redirected(earlier?.path ?? backingPath) };
    const path = resolved?.path ?? backingPath;
    return {
      ...volume,
      dataPath: path,
      site: { ...DEFAULT_SOURCE_STATE, path, absent: resolved?.stat === null },
    };
  }

  async addHostFacts(reading: ContainerReading): Promise<ContainerReading> {
    const mounts = reading.mounts.map(async (mount) =>
      hasSourceState(mount) ? { ...mount, site: await this.#readSourceState(mount, reading) } : mount,
    );
    return { ...reading, mounts: await Promise.all(mounts) };
  }

  /** The containers whose mounts' sources are not as the graph has them. Those change on the host, unknown to the engine. */
  async findOutdated(containers: readonly Container[]): Promise<Container[]> {
    // Many containers mount the same source, and one check covers them all.
    const checks = new Map<string, { mount: MountFacts; first: MountedContainer; users: Container[] }>();
    for (const container of containers) {
      const { id, facts } = container;
      const mounts = dependentsOfType(this.#options.changelog.graph, id, 'container-mount').flatMap((each) =>
        each.missing ? [] : each.facts,
      );
      for (const mount of mounts.filter(hasSourceState)) {
        const key = JSON.stringify([facts.state, mount]);
        const check = checks.get(key) ?? {
          mount,
          first: { facts: { ...facts, containerId: facts.containerId ?? '' }, mounts },
          users: [],
        };
        checks.set(key, check);
        check.users.push(container);
      }
    }
    const outdated = await pLimit(CHECK_CONCURRENCY).map(checks.values(), async ({ mount, first, users }) =>
      isDeepStrictEqual(await this.#readSourceState(mount, first), mount.site) ? [] : users,
    );
    return outdated.flat();
  }

  async #readSourceState(mount: MountFacts, reading: MountedContainer): Promise<MountSourceState> {
    const { facts } = reading;
    const { engine, changelog, runtimeId } = this.#options;
    const known = findByLocalName(changelog.graph, runtimeId, 'container-instance', facts.containerId);
    const earlier =
      known && findByLocalName(changelog.graph, known.id, 'container-mount', mount.target)?.facts.site;
    const alive = facts.state === 'running' || facts.state === 'paused';
    // A running container keeps the file that its source resolved to at start, even if the path now resolves elsewhere.
    const siteAtStart =
      alive && earlier?.inode && known && runIdOf(known.facts) === runIdOf(facts) ? earlier : undefined;

    const isBind = mount.mountType === 'bind';
    const mountedAt = { containerId: facts.containerId, target: mount.target };
    const isEngineOnly = isBind && (await this.#isEngineOnly(mount, mount.source, mountedAt));
    const source = isBind ? mount.source : this.#hostPathOfSubpath(mount);
    const resolved =
      source && !isEngineOnly ? await this.#resolveOnHost(siteAtStart?.path ?? source, reading) : undefined;
    if (!resolved) {
      const isFileInContainer = async (): Promise<boolean> => {
        const stat = await engine
          .openFiles?.(facts.containerId)
          .stat(mount.target)
          .catch(() => null);
        return stat != null && stat.kind !== 'directory' && stat.kind !== 'link';
      };
      const isFile = earlier?.isFile ?? (await isFileInContainer());
      return { ...DEFAULT_SOURCE_STATE, path: mount.source, isFile, ...(isEngineOnly && { isEngineOnly }) };
    }
    const { path, stat, suspectLink } = resolved;
    if (siteAtStart)
      return {
        ...siteAtStart,
        absent: !stat,
        replaced: siteAtStart.replaced || stat?.inode !== siteAtStart.inode,
      };
    // A running container has really mounted what a link led to before it started.
    const isMounted = alive && (suspectLink?.changedAtMs ?? Infinity) < Date.parse(facts.startedAt ?? '');
    const isSuspect = async (): Promise<boolean> =>
      !!suspectLink || (!alive && !!earlier && (await this.#hasBecomeLink(earlier)));
    if (path !== earlier?.path && !isMounted && (await isSuspect()))
      return { ...redirected(earlier?.path ?? mount.source), isFile: earlier?.isFile ?? false };
    // Engines create a directory for a missing source.
    if (!stat) return { ...DEFAULT_SOURCE_STATE, path, absent: true, isFile: earlier?.isFile ?? false };
    const isFile = stat.kind !== 'directory';
    const replaced = alive && isFile && (stat.bornAtMs ?? 0) > Date.parse(facts.startedAt ?? '') + 1;
    return { path, isFile, inode: (alive && stat.inode) || null, absent: false, replaced };
  }

  #hostPathOfSubpath({ mountType, source, subpath }: MountFacts): string | undefined {
    const { changelog, runtimeId } = this.#options;
    const volume = findByLocalName(changelog.graph, runtimeId, 'container-volume', source);
    const dataPath = mountType === 'volume' && volume?.facts.dataPath;
    return dataPath ? posix.join(dataPath, subpath ?? '') : undefined;
  }

  get #isOnThisHost(): boolean {
    const { changelog, runtimeId, host } = this.#options;
    const runtime = changelog.graph.get(runtimeId);
    return runtime !== undefined && host.is(hostOf(changelog.graph, runtime));
  }

  async #isEngineOnly(
    { isHostPath }: MountFacts | VolumeFacts,
    source: string,
    mountedAt: MountedAt | undefined,
  ): Promise<boolean> {
    return this.#isOnThisHost && !isHostPath && !(await this.#sharedPaths.isShared(source, mountedAt));
  }

  /** A container that mounts the whole volume. */
  #findMount({ volumeName }: VolumeFacts): MountedAt | undefined {
    const {
      changelog: { graph },
      runtimeId,
    } = this.#options;
    const volume = findByLocalName(graph, runtimeId, 'container-volume', volumeName);
    const mount =
      volume && dependentsOfType(graph, volume.id, 'container-mount').find(({ facts }) => !facts.subpath);
    const containerId = mount && containerOf(graph, mount)?.facts.containerId;
    return mount && containerId ? { containerId, target: mount.facts.target } : undefined;
  }

  /** Undefined if the path is on another machine, or this user may not read it. */
  async #resolveOnHost(source: string, reading?: MountedContainer): Promise<SourceResolution | undefined> {
    if (!this.#isOnThisHost || !source.startsWith('/')) return undefined;
    const { changelog, host } = this.#options;
    const files = { stat: (path: string) => this.#stat(path) };
    const resolved = await resolveLinks(files, source).catch(() => undefined);
    if (!resolved || resolved.path === source) return resolved;
    // The container may not be in the graph yet.
    const ownSources = (reading?.mounts ?? []).filter(
      (each) => each.mountType === 'bind' && !each.readOnly && each.source !== source,
    );
    const own = await Promise.all(
      ownSources.map((each) => resolveLinks(files, each.source).catch(() => null)),
    );
    const findWritableSince = (directory: string): number =>
      Math.min(
        own.some((each) => each?.path === directory)
          ? Date.parse(reading?.facts.engineCreatedAt ?? '') || 0
          : Infinity,
        writableSince(changelog.graph, host.name, directory),
      );
    return resolveSource(files, source, findWritableSince).catch(() => undefined);
  }

  /** Of a path that had no link in it. Whoever made the link may have been removed since. */
  async #hasBecomeLink({ path, absent }: MountSourceState): Promise<boolean> {
    return !absent && ((await this.#resolveOnHost(path))?.path ?? path) !== path;
  }

  /** Shares `stat` calls for common parent directories. Only calls not yet started are shared, so no result is stale. */
  #stat(path: string): Promise<FileStat | null> {
    const stat =
      this.#pendingStats.get(path) ??
      setImmediate().then(() => {
        this.#pendingStats.delete(path);
        return this.#options.host.files.stat(path);
      });
    this.#pendingStats.set(path, stat);
    return stat;
  }
}
