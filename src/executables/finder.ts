import { posix } from 'node:path';
import pLimit from 'p-limit';
import { compareNames } from '../engines/files.js';
import { containerOf, hostOf, runtimeOf } from '../graph/standing.js';
import type { Draft } from '../ledger/draft.js';
import { retire } from '../ledger/retire.js';
import { badInput } from '../model/errors.js';
import { isA, type Container, type Executable } from '../model/resource.js';
import { subjectsOf } from '../peers/subjects.js';
import type { Workplace } from '../registry/workplace.js';
import { AgedCache } from './aged-cache.js';
import { Describer } from './describer.js';
import { Environments, type Environment } from './environment.js';
import { Look, type Hit, type PathEntry } from './look.js';
import type { ProbeOptions } from './prober.js';
import { executablesIn, putExecutable } from './rows.js';

/** What a command would run, or why nothing. With an executable, `reason` says why it has no version. */
export interface Answer {
  readonly executable?: Executable;
  readonly reason?: string;
}

export interface PathPage {
  readonly items: readonly { readonly executable: Executable; readonly cursor: string }[];
  readonly hasMore: boolean;
  readonly total: number;
}

export const DEFAULT_MAX_AGE_SECONDS = 60;
const DESCRIBED_AT_ONCE = 8;

export function checkMaxAge(seconds: number | null | undefined): number {
  if (seconds != null && seconds < 0) throw badInput('maxAgeSeconds', 'maxAgeSeconds cannot be negative.');
  return seconds ?? DEFAULT_MAX_AGE_SECONDS;
}

/** Looks for commands in what this server holds, and writes what it finds. `container` is undefined for the server's host. */
export class Finder {
  readonly #environments: Environments;
  readonly #describer: Describer;
  readonly #answers = new AgedCache<Answer>(100_000);
  readonly #listings = new AgedCache<PathEntry[]>(100);

  constructor(
    readonly workplace: Workplace,
    options: ProbeOptions,
    serverPath: string | undefined,
  ) {
    this.#environments = new Environments(workplace, serverPath);
    this.#describer = new Describer(options);
  }

  async which(container: Container | undefined, command: string, maxAgeSeconds: number): Promise<Answer> {
    const { graph } = this.workplace.ledger;
    if (container && this.isDeclared(container)) {
      const executable = executablesIn(graph, { host: '', container }).find(
        ({ facts }) => facts.command === command,
      );
      return { executable, reason: executable ? 'none was declared' : `No ${command} was declared in it.` };
    }
    const environment = this.#environments.of(container);
    const search = (): Promise<Answer> => this.#search(environment, command, maxAgeSeconds === 0);
    const { executable, reason } = await this.#answers.get(
      `${environment.key} ${command}`,
      maxAgeSeconds,
      search,
    );
    const current = executable && graph.get(executable.id);
    if (!executable) return { reason };
    // A later listing or refresh may know better.
    const holds = isA(current, 'executable') && !current.missing && !current.facts.shadowed;
    return holds
      ? { executable: current, reason }
      : this.#answers.get(`${environment.key} ${command}`, 0, search);
  }

  /** Only the page is hashed. A cursor is a command and its directory's rank. */
  async page(
    container: Container | undefined,
    after: string,
    size: number,
    maxAgeSeconds: number,
  ): Promise<PathPage> {
    const environment = this.#environments.of(container);
    const all = await this.#listings.get(environment.key, maxAgeSeconds, () => this.#list(environment));
    const [command = '', rank] = after.split('/');
    const ahead = all.filter(
      (entry) => (compareNames(entry.command, command) || entry.rank - Number(rank)) > 0,
    );

    const look = new Look(environment);
    const items = await pLimit(DESCRIBED_AT_ONCE).map(ahead.slice(0, size), async (entry) => {
      const { executable } = await this.#answers.get(
        `${environment.key} ${entry.path} ${entry.shadowed}`,
        maxAgeSeconds,
        () => this.#readPath(look, entry.path, entry.shadowed, maxAgeSeconds === 0),
      );
      const current = this.workplace.ledger.graph.get(executable?.id ?? '');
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
    const look = new Look(this.#environments.of(container));
    const hit = await look.judge(path);
    if (!hit) await look.checkReadable();
    if (!hit || 'reason' in hit) return { reason: hit?.reason ?? null };
    const first =
      look.environment.pathDirs.includes(posix.dirname(path)) && (await look.search(posix.basename(path)));
    return this.#describe(look, hit, !!first && 'path' in first && first.path !== path, true);
  }

  async refresh(executable: Executable): Promise<void> {
    const { ledger, host, peers } = this.workplace;
    const container = containerOf(ledger.graph, executable);
    if (container ? this.isDeclared(container) : !host.is(hostOf(ledger.graph, executable))) return;
    const writer = peers.writerFor(...subjectsOf(ledger.graph, executable));
    const found = await this.read(container, executable.facts.path);
    await writer.write((draft) => ('write' in found ? found.write(draft) : retire(draft, executable.id)));
  }

  /** It has no files to read, only what users say. */
  isDeclared(container: Container): boolean {
    return runtimeOf(this.workplace.ledger.graph, container)?.facts.connection === 'unmanaged';
  }

  async #search(environment: Environment, command: string, distrust: boolean): Promise<Answer> {
    const { ledger } = this.workplace;
    const look = new Look(environment);
    const found = await look.search(command);
    const described = 'path' in found ? await this.#describe(look, found, false, distrust) : undefined;
    const executable = await environment.writer.write((draft) => {
      const written = described?.write(draft);
      settleNamesakes(draft, environment, command, written);
      return written;
    });
    if (executable) return { executable, reason: described?.doubt };

    const byHand = executablesIn(ledger.graph, environment).find(
      ({ origin, facts }) => origin === 'registered' && facts.command === command,
    );
    const answer = byHand && (await this.#readPath(look, byHand.facts.path, false, distrust));
    return answer?.executable ? answer : { reason: 'reason' in found ? found.reason : undefined };
  }

  async #list(environment: Environment): Promise<PathEntry[]> {
    const entries = await new Look(environment).listPath();
    const paths = new Set(entries.map(({ path }) => path));
    await environment.writer.write((draft) => {
      for (const { id, facts, origin } of executablesIn(draft, environment)) {
        if (origin === 'discovered' && !paths.has(facts.path)) retire(draft, id);
      }
    });
    return entries;
  }

  async #readPath(look: Look, path: string, shadowed: boolean, distrust: boolean): Promise<Answer> {
    const hit = await look.judge(path);
    if (!hit || 'reason' in hit) return { reason: hit?.reason };
    const { write, doubt } = await this.#describe(look, hit, shadowed, distrust);
    return { executable: await look.environment.writer.write(write), reason: doubt };
  }

  async #describe(
    look: Look,
    hit: Hit,
    shadowed: boolean,
    distrust: boolean,
  ): Promise<{ write: (draft: Draft) => Executable; doubt?: string }> {
    const { facts, doubt } = await this.#describer.describe(look, hit, distrust);
    const directory = look.environment.container ? undefined : await look.locate(posix.dirname(hit.path));
    return {
      doubt,
      write: (draft) => putExecutable(draft, look.environment, { ...facts, shadowed }, directory?.path),
    };
  }
}

/** A search has shown that those earlier on the PATH are gone, and that those later are shadowed. */
function settleNamesakes(
  draft: Draft,
  environment: Environment,
  command: string,
  found: Executable | undefined,
): void {
  const rankOf = ({ facts }: Executable): number =>
    environment.pathDirs.findIndex((each) => posix.join(each, command) === facts.path);
  for (const other of executablesIn(draft, environment)) {
    if (
      other.id === found?.id ||
      other.missing ||
      !other.facts.path.endsWith(`/${command}`) ||
      rankOf(other) < 0
    )
      continue;
    if (found && rankOf(other) > rankOf(found))
      draft.revise(other, { facts: { ...other.facts, shadowed: true } });
    else retire(draft, other.id);
  }
}
