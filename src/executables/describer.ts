import { posix } from 'node:path';
import { nullIfUnreadable } from '../model/errors.js';
import type { ExecutableFacts } from '../model/facts.js';
import { Fingerprinter, type Fingerprint } from './fingerprint.js';
import type { Hit, LookupSession } from './lookup-session.js';
import { Metadata } from './metadata.js';
import type { Claim } from './packages/package-index.js';
import { Packages } from './packages/packages.js';
import { speaksFor } from './probe-table.js';
import { Prober, type ProbeOptions } from './prober.js';

export interface Description {
  readonly facts: Omit<ExecutableFacts, 'host' | 'shadowed'>;
  /** Why it has no version. */
  readonly doubt?: string;
}

type Versioned = Pick<ExecutableFacts, 'version' | 'versionSource'> & Pick<Description, 'doubt'>;

/** Finds out what a file that would run is: its hash, its interpreter and its version. */
export class Describer {
  readonly #fingerprinter = new Fingerprinter();
  readonly #packages = new Packages();
  readonly #metadata = new Metadata();
  readonly #prober: Prober;

  constructor(options: ProbeOptions) {
    this.#prober = new Prober(options);
  }

  async describe(session: LookupSession, hit: Hit, distrust: boolean): Promise<Description> {
    const { path, realPath, stat } = hit;
    const claims = (await this.#packages.of(session)).claimsOn(realPath);
    const print = await this.#fingerprinter
      .of(session, hit, claims[0]?.algorithm, distrust)
      .catch(nullIfUnreadable);
    const { doubt, ...version } = print
      ? await this.#versionOf(session, hit, print, claims)
      : unknown('it cannot be read');
    return {
      doubt,
      facts: {
        command: posix.basename(path),
        path,
        realPath,
        sizeBytes: print?.sizeBytes ?? stat.size,
        contentHash: print?.contentHash ?? null,
        interpreter: print?.interpreter ?? null,
        ...version,
      },
    };
  }

  /** A tool is run only where nothing else tells. Metadata comes first, since a package may bundle another. */
  async #versionOf(
    session: LookupSession,
    hit: Hit,
    print: Fingerprint,
    claims: readonly Claim[],
  ): Promise<Versioned> {
    const beside = await this.#metadata.versionOf(session, hit, print).catch(nullIfUnreadable);
    if (beside) return { version: beside, versionSource: 'metadata' };

    const claim = claims.find(({ digest }) => digest === print.packageDigest);
    if (claim && speaksFor(claim.packageName, posix.basename(hit.path)))
      return { version: claim.version, versionSource: 'package' };

    const probed = await this.#prober.probe(session, hit, print);
    return 'version' in probed ? { version: probed.version, versionSource: 'probe' } : unknown(probed.doubt);
  }
}

function unknown(doubt: string): Versioned {
  return { version: null, versionSource: null, doubt };
}
