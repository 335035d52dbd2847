import { posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import { PortolanError } from '../model/errors.js';
import { runIdOf } from '../model/facts.js';
import type { ExecTarget } from './exec-targets.js';
import type { Fingerprint } from './fingerprint.js';
import type { Hit, LookupSession } from './lookup-session.js';
import { knownTool, type KnownTool } from './probe-table.js';
import { PromiseCache } from './promise-cache.js';
import { hasOwnName } from './wrappers.js';

export interface ProbeOptions {
  readonly probeVersions: 'auto' | 'never';
  readonly probeTimeout: number;
}

/** A version, or why there is none. */
export type Probed = { readonly version: string } | { readonly unknownReason: string };

const MAX_OUTPUT_BYTES = 64 * 1024;
/** Smaller binaries include stubs and version managers' shims, whose version is that of other files. */
const SELF_CONTAINED_BYTES = 32 * 1024 * 1024;
/** Keeps a tool from updating itself or sending telemetry. */
const PROBE_ENV = {
  LC_ALL: 'C',
  NO_COLOR: '1',
  COREPACK_ENABLE_NETWORK: '0',
  GOTOOLCHAIN: 'local',
  RUSTUP_AUTO_INSTALL: '0',
  CHECKPOINT_DISABLE: '1',
};

/** Runs the tools in the probe table to get their versions. */
export class Prober {
  readonly #selfContained = new PromiseCache<string>(1000);
  /** No engine can kill a hung command, so a retry would only leave another process behind. */
  readonly #hung = new LRUCache<string, Probed>({ max: 10_000 });

  constructor(readonly options: ProbeOptions) {}

  async probe(session: LookupSession, hit: Hit, fingerprint: Fingerprint): Promise<Probed> {
    const tool = knownTool(posix.basename(hit.path));
    if (!tool)
      return { unknownReason: 'no package claims it, and it is not a tool that Portolan may run to ask' };
    if (this.options.probeVersions === 'never')
      return { unknownReason: 'no package claims it, and probes are turned off' };
    const runProbe = (): Promise<Probed> => this.#runProbe(session.target, hit, tool, fingerprint);
    if (fingerprint.interpreter || fingerprint.sizeBytes < SELF_CONTAINED_BYTES || !hasOwnName(hit))
      return runProbe();

    let own: Probed | undefined;
    const key = [await session.resolveCacheScope(hit.realPath), hit.path, fingerprint.contentHash].join(' ');
    const shared = this.#selfContained.getOrRetry(key, async () => {
      own = await runProbe();
      if ('unknownReason' in own) throw new Error('A doubt is not shared.');
      return own.version;
    });
    return shared.then(
      (version) => ({ version }),
      () => own ?? runProbe(),
    );
  }

  async #runProbe(
    { key, run, container }: ExecTarget,
    { path }: Hit,
    tool: KnownTool,
    fingerprint: Fingerprint,
  ): Promise<Probed> {
    if (!run) return { unknownReason: 'no package claims it, and nothing can be run there now' };
    const attempt = [
      container?.id ?? key,
      container && runIdOf(container.facts),
      path,
      fingerprint.contentHash,
    ].join(' ');
    const earlier = this.#hung.get(attempt);
    if (earlier) return earlier;

    const argv = [path, ...tool.args];
    let problem = 'did not finish';
    try {
      const { exitCode, stdout, stderr, truncated } = await run({
        argv,
        env: PROBE_ENV,
        timeoutMs: this.options.probeTimeout,
        maxOutputBytes: MAX_OUTPUT_BYTES,
      });
      const version =
        exitCode === 0 && !truncated && tool.output.exec(`${stdout}\n${stderr}`.replaceAll('\r', ''))?.[1];
      if (version) return { version };
      if (exitCode !== null && truncated) problem = 'printed too much';
      else if (exitCode !== null)
        return { unknownReason: `\`${argv.join(' ')}\` ${exitCode === 0 ? 'printed none' : 'failed'}` };
    } catch (error) {
      if (!(error instanceof PortolanError)) throw error;
      return { unknownReason: `it could not be run (${error.message})` };
    }
    const hung = { unknownReason: `\`${argv.join(' ')}\` ${problem}` };
    if (container) this.#hung.set(attempt, hung);
    return hung;
  }
}
