import { posix } from 'node:path';
import pLimit from 'p-limit';
import { compareNames } from '../engines/files.js';
import { containerOf, hostOf, runtimeOf } from '../graph/inherited-state.js';
import type { Draft } from '../changelog/draft.js';
import { removeOrMarkMissing } from '../changelog/resource-removal.js';
import { badInput } from '../model/errors.js';
import { isA, type Container, type Executable } from '../model/resource.js';
import type { Services } from '../registry/services.js';
import { PromiseCache } from './promise-cache.js';
import { Describer, type Description } from './describer.js';
import { ExecTargets, type ExecTarget } from './exec-targets.js';
import { LookupSession, type Hit, type PathEntry } from './lookup-session.js';
import { Inventories, type Inventory } from './packages/inventory.js';
import type { ProbeOptions } from './prober.js';
import { executablesIn, putExecutable } from './rows.js';

/** The executable for a command, or why there is none. With an executable, `reason` says why it has no version. */
export interface LookupResult {
  readonly executable?: Executable;
  readonly reason?: string;
}

export interface PathPage {
  readonly items: readonly { readonly executable: Executable; readonly cursor: string }[];
  readonly hasMore: boolean;
  readonly total: number;
}

type Described = { readonly write: (draft: Draft) => Executable } & Omit<Description, 'facts'>;

export const DEFAULT_MAX_AGE_SECONDS = 60;
const DESCRIBED_AT_ONCE = 8;

export function checkMaxAge(seconds: number | null | undefined): number {
  if (seconds != null && seconds < 0) throw badInput('maxAgeSeconds', 'maxAgeSeconds cannot be negative.');
  return seconds ?? DEFAULT_MAX_AGE_SECONDS;
}

/** Looks up commands where this server holds the lease, and writes the results. An undefined `container` means the host. */
export class Finder {
  readonly #targets: ExecTargets;
  readonly #describer: Describer;
  readonly #inventories = new Inventories();
  readonly #answers = new PromiseCache<LookupResult>(100_000);
  readonly #listings = new PromiseCache<PathEntry[]>(100);

  constructor(
    readonly services: Services,
    options: ProbeOptions,
    serverPath: string | undefined,
  ) {
    this.#targets = new ExecTargets(services, serverPath);
    this.#describer = new Describer(options);
  }

  async which(
    container: Container | undefined,
    command: string,
    maxAgeSeconds: number,
  ): Promise<LookupResult> {
    const { graph } = this.services.changelog;
    if (container && this.isDeclared(container)) {
      const executable = executablesIn(graph, { host: '', container }).find(
        ({ facts }) => facts.command === command || facts.path === command,
      );
      return { executable, reason: executable ? 'none was declared' : `No ${command} was declared in it.` };
    }
    const target = this.#targets.open(container);
    const search = (): Promise<LookupResult> => this.#search(target, command, maxAgeSeconds === 0);
    const { executable, reason } = await this.#answers.get(`${target.key} ${command}`, search, maxAgeSeconds);
    const current = executable && graph.get(executable.id);
    if (!executable) return { reason };
    // A later listing or refresh may have invalidated the cached result.
    const isStillValid =
      isA(current, 'executable') && !current.missing && (!current.facts.shadowed || command.startsWith('/'));
    return isStillValid
      ? { executable: current, reason }
      : this.#answers.get(`${target.key} ${command}`, search, 0);
  }

  /** Only the page is hashed. A cursor is a command and its directory's rank. */
  async readPage(
    container: Container | undefined,
    after: string,
    size: number,
    maxAgeSeconds: number,
  ): Promise<PathPage> {
    const target = this.#targets.open(container);
    const all = await this.#listings.get(target.key, () => this.#list(target), maxAgeSeconds);
    const [command = '', rank] = after.split('/');
    const ahead = all.filter(
      (entry) => (compareNames(entry.command, command) || entry.rank - Number(rank)) > 0,
    );

    const session = new LookupSession(target);
    const items = await pLimit(DESCRIBED_AT_ONCE).map(ahead.slice(0, size), async (entry) => {
      const { executable } = await this.#answers.get(
        `${target.key} ${entry.path} ${entry.shadowed}`,
        () => this.#readPath(session, entry.path, entry.shadowed, maxAgeSeconds === 0),
        maxAgeSeconds,
      );
      const current = this.services.changelog.graph.get(executable?.id ?? '');
      return isA(current, 'executable')
        ? [{ executable: current, cursor: `${entry.command}/${entry.rank}` }]
        : [];
    });
    return { items: items.flat(), hasMore: ahead.length > size, total: all.length };
  }

  /** Reads one path, which need not be on the PATH. */
  async read(
    container: Container | undefined,
    path: string,
  ): Promise<{ write: (draft: Draft) => Executable } | { reason: string | null }> {
    const session = new LookupSession(this.#targets.open(container));
    const hit = await session.checkExecutable(path);
    if (!hit) await session.checkReadable();
    if (!hit || 'reason' in hit) return { reason: hit?.reason ?? null };
    const { write, startFailure } = await this.#describe(session, hit, await isShadowed(session, path), true);
    return startFailure ? { reason: startFailure } : { write };
  }

  readInventory(container: Container | undefined): Promise<Inventory> {
    return this.#inventories.read(new LookupSession(this.#targets.open(container)));
  }

  async refresh(executable: Executable): Promise<void> {
    const { changelog, host, cluster } = this.services;
    const container = containerOf(changelog.graph, executable);
    if (container ? this.isDeclared(container) : !host.is(hostOf(changelog.graph, executable))) return;
    const writer = cluster.writerFor(executable);
    const found = await this.read(container, executable.facts.path);
    await writer.write((draft) =>
      'write' in found ? found.write(draft) : removeOrMarkMissing(draft, executable.id),
    );
  }

  /** A container of an unmanaged runtime has no readable files, only what users declared. */
  isDeclared(container: Container): boolean {
    return runtimeOf(this.services.changelog.graph, container)?.facts.connection === 'unmanaged';
  }

  async #search(target: ExecTarget, command: string, bypassCache: boolean): Promise<LookupResult> {
    const { changelog } = this.services;
    const session = new LookupSession(target);
    const isPath = command.startsWith('/');
    const found = await session.search(command);
    const first =
      'path' in found
        ? await this.#describe(session, found, isPath && (await isShadowed(session, command)), bypassCache)
        : undefined;
    const later =
      'path' in found &&
      first?.lacksFile &&
      !isPath &&
      (await this.#searchPast(session, command, [found.path], bypassCache));
    const described = later || first;
    const executable = await target.writer.write((draft) => {
      const written = described?.startFailure ? undefined : described?.write(draft);
      if (!isPath) reconcileSameCommand(draft, target, command, written);
      else if (!written)
        for (const { id, facts } of executablesIn(draft, target))
          if (facts.path === command) removeOrMarkMissing(draft, id);
      return written;
    });
    if (described) return { executable, reason: described.startFailure ?? described.unknownReason };

    const registered = executablesIn(changelog.graph, target).find(
      ({ origin, facts }) => origin === 'registered' && facts.command === command,
    );
    const answer = registered && (await this.#readPath(session, registered.facts.path, false, bypassCache));
    return answer?.executable ? answer : { reason: 'reason' in found ? found.reason : undefined };
  }

  /** dash and BusyBox go on along the PATH if a file's interpreter or loader is missing. bash does not. */
  async #searchPast(
    session: LookupSession,
    command: string,
    skipped: readonly string[],
    bypassCache: boolean,
  ): Promise<Described | undefined> {
    const found = await session.search(command, skipped);
    if ('reason' in found || (await session.locate('/bin/sh'))?.path.endsWith('/bash')) return undefined;
    const described = await this.#describe(session, found, false, bypassCache);
    return described.lacksFile
      ? this.#searchPast(session, command, [...skipped, found.path], bypassCache)
      : described;
  }

  async #list(target: ExecTarget): Promise<PathEntry[]> {
    const entries = await new LookupSession(target).listPath();
    const paths = new Set(entries.map(({ path }) => path));
    await target.writer.write((draft) => {
      for (const { id, facts, origin } of executablesIn(draft, target)) {
        if (origin === 'discovered' && !paths.has(facts.path)) removeOrMarkMissing(draft, id);
      }
    });
    return entries;
  }

  async #readPath(
    session: LookupSession,
    path: string,
    shadowed: boolean,
    bypassCache: boolean,
  ): Promise<LookupResult> {
    const hit = await session.checkExecutable(path);
    if (!hit || 'reason' in hit) return { reason: hit?.reason };
    const { write, unknownReason, startFailure } = await this.#describe(session, hit, shadowed, bypassCache);
    if (startFailure) return { reason: startFailure };
    return { executable: await session.target.writer.write(write), reason: unknownReason };
  }

  async #describe(
    session: LookupSession,
    hit: Hit,
    shadowed: boolean,
    bypassCache: boolean,
  ): Promise<Described> {
    const { facts, ...reasons } = await this.#describer.describe(session, hit, bypassCache);
    const directory = session.target.container ? undefined : await session.locate(posix.dirname(hit.path));
    return {
      ...reasons,
      write: (draft) => putExecutable(draft, session.target, { ...facts, shadowed }, directory?.path),
    };
  }
}

async function isShadowed(session: LookupSession, path: string): Promise<boolean> {
  const first =
    session.target.pathDirs.includes(posix.dirname(path)) && (await session.search(posix.basename(path)));
  return !!first && 'path' in first && first.path !== path;
}

/** After a search, same-named executables earlier on the PATH are known to be gone, and later ones to be shadowed. */
function reconcileSameCommand(
  draft: Draft,
  target: ExecTarget,
  command: string,
  found: Executable | undefined,
): void {
  const rankOf = ({ facts }: Executable): number =>
    target.pathDirs.findIndex((each) => posix.join(each, command) === facts.path);
  for (const other of executablesIn(draft, target)) {
    if (
      other.id === found?.id ||
      other.missing ||
      !other.facts.path.endsWith(`/${command}`) ||
      rankOf(other) < 0
    )
      continue;
    if (found && rankOf(other) > rankOf(found))
      draft.revise(other, { facts: { ...other.facts, shadowed: true } });
    else removeOrMarkMissing(draft, other.id);
  }
}
