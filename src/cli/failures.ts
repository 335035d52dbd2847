import type { ErrorCode, PortolanError } from '../model/errors.js';
import { printable, printStderr } from './terminal.js';

export const USAGE_ERROR = 2;

/** 1 is reserved for a negative result, such as `where` finding nowhere to run a tool. */
const EXIT_CODES: Readonly<Record<ErrorCode, number>> = {
  BAD_INPUT: USAGE_ERROR,
  LIMIT_EXCEEDED: USAGE_ERROR,
  NOT_FOUND: 3,
  AMBIGUOUS: 4,
  CONFLICT: 5,
  REVISION_EXPIRED: 5,
  UNSUPPORTED: 6,
  ENGINE_UNREACHABLE: 7,
  DATABASE_UNAVAILABLE: 7,
  UNAUTHENTICATED: 8,
  FORBIDDEN: 8,
};

const UNEXPECTED = 9;

export function exitCodeOf({ code }: Pick<PortolanError, 'code'>): number {
  return EXIT_CODES[code] ?? UNEXPECTED;
}

export function printFailure(error: PortolanError): void {
  printStderr(error.message);
  for (const line of candidatesOf(error)) process.stderr.write(`  ${printable(line)}\n`);
}

/** One line for each resource that an ambiguous ref matches. */
function candidatesOf({ extensions }: PortolanError): string[] {
  const candidates = (extensions.candidates ?? []) as Record<string, string | null>[];
  return candidates.map(({ id, type, displayName, engineName }) =>
    [id, type, displayName, engineName].filter(Boolean).join('  '),
  );
}
