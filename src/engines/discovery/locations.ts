import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import type { z } from 'zod';
import { codeOf } from '../../model/errors.js';
import type { EngineType } from '../../model/vocabulary.js';
import { parseEndpoint } from '../endpoint.js';
import type { EngineAddress } from '../endpoint.js';

/** What discovery may look at. Tests pass a fake. */
export interface Machine {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly home: string;
  /** The directory that contains /run and /var/run. */
  readonly root: string;
}

/** A place where an engine may be. */
export interface Location {
  readonly address: EngineAddress;
  /** The setting that names it, such as DOCKER_HOST. */
  readonly source: string;
  /** True if a setting names this location; false for a default location. */
  readonly expected: boolean;
  /** True if another engine installs this one as a dependency, so that denied access is not an error. */
  readonly incidental?: boolean;
}

/** The `source` of a runtime that a user has registered. */
export const REGISTRY = 'the registry';

export function thisMachine(): Machine {
  return { env: { ...process.env }, home: homedir(), root: '/' };
}

export function configuredLocation(address: EngineAddress): Location {
  return { address, source: '--runtime', expected: true };
}

export function namedLocation(
  engineType: EngineType,
  url: string,
  source: string,
  more: Partial<EngineAddress> = {},
): Location {
  const endpoint = parseEndpoint(url, source, engineType);
  return { address: { engineType, endpoint, tlsDirectory: null, ...more }, source, expected: true };
}

/** Reads a settings file of an engine's client. Undefined where it is absent or empty. */
export async function readClientFile<T>(
  file: string,
  shape: z.ZodType<T>,
  parse: (text: string) => unknown = JSON.parse,
): Promise<T | undefined> {
  try {
    const text = new TextDecoder().decode(await readFile(file)).trim();
    return text ? shape.parse(parse(text)) : undefined;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    // Without the parser's message, which quotes the file and so could show a registry's password.
    throw new Error(`Cannot read ${file} (${codeOf(error) ?? 'not in the format that its engine writes'}).`, {
      cause: error,
    });
  }
}
