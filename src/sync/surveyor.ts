import { setImmediate } from 'node:timers/promises';
import type { ContainerReading, Engine } from '../engines/engine.js';
import { resolveLinks, type FileStat } from '../engines/files.js';
import type { LocalHost } from '../engines/local-host.js';
import { hostOf } from '../graph/standing.js';
import type { Writer } from '../ledger/ledger.js';
import { runOf, type MountFacts, type Site, type VolumeFacts } from '../model/facts.js';
import { findOwned } from './observe.js';

interface SurveyorOptions {
  readonly engine: Engine;
  readonly runtimeId: string;
  readonly ledger: Writer;
  readonly host: LocalHost;
}

const UNSEEN = { isFile: false, inode: null, absent: false, replaced: false };

/** Adds to an engine's readings what only the host's file system tells: where a source leads, and what is there. */
export class Surveyor {
  readonly #options: SurveyorOptions;
  readonly #aboutToStat = new Map<string, Promise<FileStat | null>>();

  constructor(options: SurveyorOptions) {
    this.#options = options;
  }

  async surveyVolume(volume: VolumeFacts): Promise<VolumeFacts> {
    if (volume.backingPath === null) return volume;
    const seen = await this.#look(volume.backingPath);
    const path = seen?.path ?? volume.backingPath;
    return { ...volume, dataPath: path, site: { ...UNSEEN, path, absent: seen?.stat === null } };
  }

  async surveyContainer(reading: ContainerReading): Promise<ContainerReading> {
    const mounts = reading.mounts.map(async (mount) =>
      mount.mountType === 'bind' || mount.subpath
        ? { ...mount, site: await this.#siteOf(mount, reading) }
        : mount,
    );
    return { ...reading, mounts: await Promise.all(mounts) };
  }

  async #siteOf(mount: MountFacts, { facts }: ContainerReading): Promise<Site> {
    const { engine, ledger, runtimeId } = this.#options;
    const known = findOwned(ledger.graph, runtimeId, 'container-instance', facts.containerId);
    const earlier = known && findOwned(ledger.graph, known.id, 'container-mount', mount.target)?.facts.site;
    const alive = facts.state === 'running' || facts.state === 'paused';
    // A container keeps what its source led to when it started, wherever that leads now.
    const held =
      alive && earlier?.inode && known && runOf(known.facts) === runOf(facts) ? earlier : undefined;

    const seen = mount.mountType === 'bind' ? await this.#look(held?.path ?? mount.source) : undefined;
    if (!seen) {
      const askEngine = async (): Promise<boolean> => {
        const stat = await engine
          .filesOf?.(facts.containerId)
          .stat(mount.target)
          .catch(() => null);
        return stat != null && stat.kind !== 'directory' && stat.kind !== 'link';
      };
      return { ...UNSEEN, path: mount.source, isFile: earlier?.isFile ?? (await askEngine()) };
    }
    const { path, stat } = seen;
    if (held) return { ...held, absent: !stat, replaced: held.replaced || stat?.inode !== held.inode };
    // Engines make a directory for a source that is not there.
    if (!stat) return { ...UNSEEN, path, absent: true, isFile: earlier?.isFile ?? false };
    const isFile = stat.kind !== 'directory';
    const replaced = alive && isFile && (stat.bornAtMs ?? 0) > Date.parse(facts.startedAt ?? '') + 1;
    return { path, isFile, inode: (alive && stat.inode) || null, absent: false, replaced };
  }

  /** Undefined where the path is on another machine, or closed to this user. */
  async #look(source: string): Promise<{ path: string; stat: FileStat | null } | undefined> {
    const { ledger, runtimeId, host } = this.#options;
    const runtime = ledger.graph.get(runtimeId);
    if (!runtime || !host.is(hostOf(ledger.graph, runtime)) || !source.startsWith('/')) return undefined;
    return resolveLinks({ stat: (path) => this.#stat(path) }, source).catch(() => undefined);
  }

  /** Sources share most of their way. A call is shared only until it begins, so no answer is older than its question. */
  #stat(path: string): Promise<FileStat | null> {
    const stat =
      this.#aboutToStat.get(path) ??
      setImmediate().then(() => {
        this.#aboutToStat.delete(path);
        return this.#options.host.files.stat(path);
      });
    this.#aboutToStat.set(path, stat);
    return stat;
  }
}
