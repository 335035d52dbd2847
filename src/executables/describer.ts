import { posix } from 'node:path';
import { nullIfUnreadable } from '../model/errors.js';
import type { ExecutableFacts } from '../model/facts.js';
import { Fingerprinter, type Fingerprint } from './fingerprint.js';
import type { Hit, LookupSession } from './lookup-session.js';
import { Metadata } from './metadata.js';
import { CondaEnvironments } from './packages/conda.js';
import type { Claim } from './packages/package-index.js';
import { Packages } from './packages/packages.js';
import { knownTool } from './probe-table.js';
import { Prober, type ProbeOptions } from './prober.js';
import { findStartBlocker } from './start-check.js';
import { isWrapper } from './wrappers.js';

export interface Description {
  readonly facts: Omit<ExecutableFacts, 'host' | 'shadowed'>;
  /** Why it has no version. */
  readonly unknownReason?: string;
  /** Why it would fail to start, as a sentence. */
  readonly startFailure?: string;
  readonly lacksFile?: boolean;
}

type Versioned = Pick<ExecutableFacts, 'version' | 'versionSource'> & Pick<Description, 'unknownReason'>;

/** Determines an executable's hash, interpreter and version. */
export class Describer {
  readonly #fingerprinter = new Fingerprinter();
  readonly #packages = new Packages();
  readonly #conda = new CondaEnvironments();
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
    const blocker = fingerprint && (await findStartBlocker(session, hit, fingerprint));
    const { unknownReason, ...version } = fingerprint
      ? await this.#findVersion(session, hit, fingerprint, claims)
      : unknown('it cannot be read');
    return {
      unknownReason,
      startFailure: blocker ? `${path} cannot start: ${blocker.clause}.` : undefined,
      lacksFile: blocker?.lacksFile,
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

    const command = posix.basename(hit.path);
    const isTool = ({ packageName }: Claim): boolean =>
      knownTool(command)?.packages.test(packageName) ??
      !isWrapper(hit, !!fingerprint.interpreter, packageName);
    const claim = claims.find(({ digest }) => digest === fingerprint.packageDigest);
    if (claim && isTool(claim)) return { version: claim.version, versionSource: 'package' };

    // conda records no hash for the scripts that it generates.
    const condaClaims = claim
      ? []
      : await this.#conda.readClaims(session, hit.realPath).catch(nullIfUnreadable);
    const condaClaim = condaClaims?.find(({ digest }) =>
      digest ? digest === fingerprint.contentHash : !!fingerprint.interpreter,
    );
    if (condaClaim && isTool(condaClaim)) return { version: condaClaim.version, versionSource: 'metadata' };

    const probed = await this.#prober.probe(session, hit, fingerprint);
    if ('version' in probed) return { version: probed.version, versionSource: 'probe' };
    return unknown(
      (claim ?? condaClaim) && !knownTool(command)
        ? `it is only a name for the wrapper ${hit.realPath}`
        : probed.unknownReason,
    );
  }
}

function unknown(unknownReason: string): Versioned {
  return { version: null, versionSource: null, unknownReason };
}
