import { posix } from 'node:path';
import { nullIfUnreadable } from '../model/errors.js';
import type { ExecutableFacts } from '../model/facts.js';
import { Fingerprinter, type Fingerprint } from './fingerprint.js';
import type { Hit, LookupSession } from './lookup-session.js';
import { Metadata } from './metadata.js';
import type { Claim } from './packages/package-index.js';
import { Packages } from './packages/packages.js';
import { isVersionSourceFor } from './probe-table.js';
import { Prober, type ProbeOptions } from './prober.js';

export interface Description {
  readonly facts: Omit<ExecutableFacts, 'host' | 'shadowed'>;
  /** Why it has no version. */
  readonly unknownReason?: string;
}

type Versioned = Pick<ExecutableFacts, 'version' | 'versionSource'> & Pick<Description, 'unknownReason'>;

/** Determines an executable's hash, interpreter and version. */
export class Describer {
  readonly #fingerprinter = new Fingerprinter();
  readonly #packages = new Packages();
  readonly #metadata = new Metadata();
  readonly #prober: Prober;

  constructor(options: ProbeOptions) {
    this.#prober = new Prober(options);
  }

  async describe(session: LookupSession, hit: Hit, bypassCache: boolean): Promise<Description> {
    const { path, realPath, stat } = hit;
    const claims = (await this.#packages.readIndex(session)).claimsOn(realPath);
    const fingerprint = await this.#fingerprinter
      .read(session, hit, claims[0]?.algorithm, bypassCache)
      .catch(nullIfUnreadable);
    const { unknownReason, ...version } = fingerprint
      ? await this.#findVersion(session, hit, fingerprint, claims)
      : unknown('it cannot be read');
    return {
      unknownReason,
      facts: {
        command: posix.basename(path),
        path,
        realPath,
        sizeBytes: fingerprint?.sizeBytes ?? stat.size,
        contentHash: fingerprint?.contentHash ?? null,
        interpreter: fingerprint?.interpreter ?? null,
        ...version,
      },
    };
  }

  /** Running the tool is the last resort. Metadata comes first, since a package may bundle another. */
  async #findVersion(
    session: LookupSession,
    hit: Hit,
    fingerprint: Fingerprint,
    claims: readonly Claim[],
  ): Promise<Versioned> {
    const metadataVersion = await this.#metadata
      .readVersion(session, hit, fingerprint)
      .catch(nullIfUnreadable);
    if (metadataVersion) return { version: metadataVersion, versionSource: 'metadata' };

    const claim = claims.find(({ digest }) => digest === fingerprint.packageDigest);
    if (claim && isVersionSourceFor(claim.packageName, posix.basename(hit.path)))
      return { version: claim.version, versionSource: 'package' };

    const probed = await this.#prober.probe(session, hit, fingerprint);
    return 'version' in probed
      ? { version: probed.version, versionSource: 'probe' }
      : unknown(probed.unknownReason);
  }
}

function unknown(unknownReason: string): Versioned {
  return { version: null, versionSource: null, unknownReason };
}
