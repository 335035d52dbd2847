export type ErrorCode =
  | 'BAD_INPUT'
  | 'NOT_FOUND'
  | 'AMBIGUOUS'
  | 'CONFLICT'
  | 'UNSUPPORTED'
  | 'ENGINE_UNREACHABLE'
  | 'DATABASE_UNAVAILABLE'
  | 'UNAUTHENTICATED'
  | 'FORBIDDEN'
  | 'LIMIT_EXCEEDED'
  | 'REVISION_EXPIRED';

/** A failure that the user can act on. Its message is shown as it is; any other error is masked as a bug. */
export class PortolanError extends Error {
  readonly extensions: Readonly<Record<string, unknown>>;

  constructor(
    readonly code: ErrorCode,
    message: string,
    details: Record<string, unknown> = {},
  ) {
    super(message);
    this.extensions = { code, ...details };
  }
}

export function badInput(field: string, message: string): PortolanError {
  return new PortolanError('BAD_INPUT', message, { field });
}

export function hasCode(error: unknown, code: ErrorCode): error is PortolanError {
  return error instanceof PortolanError && error.code === code;
}

/** For callers where one unreadable file or directory must not fail the others. */
export function nullIfUnreadable(error: unknown): null {
  if (hasCode(error, 'FORBIDDEN') || hasCode(error, 'UNSUPPORTED')) return null;
  throw error;
}

/** For work that is optional. Any other error is a bug, and is thrown on. */
export function nullIfPortolanError(error: unknown): null {
  if (error instanceof PortolanError) return null;
  throw error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Prisma puts the cause on the last line, below an excerpt of the call. */
export function lastLineOf(error: unknown): string {
  return messageOf(error).trim().split('\n').at(-1) || codeOf(error) || 'no answer';
}

/** The `code` of a system or driver error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** From the kernel, SQLite or an engine. */
export function isDiskFull(error: unknown): boolean {
  return /ENOSPC|EDQUOT|SQLITE_FULL|no space left|disk is full/i.test(`${codeOf(error)} ${messageOf(error)}`);
}
