// Reads a GraphQL reply, for the clients that are part of this package.
import { PortolanError, type ErrorCode } from './errors.js';

interface ReplyError {
  readonly message: string;
  readonly extensions?: { readonly code?: string };
}

export interface Reply<T> {
  readonly data?: T | null;
  readonly errors?: readonly ReplyError[];
  readonly extensions?: { readonly warning?: string };
}

export type OnWarning = (warning: string) => void;

/** Throws the reply's first error. */
export function dataOf<T>({ data, errors, extensions }: Reply<T>, onWarning?: OnWarning): T {
  if (extensions?.warning) onWarning?.(extensions.warning);
  const [error] = errors ?? [];
  if (!error && data) return data;
  throw errorOf(error ?? { message: 'The server sent no data.' });
}

export function errorOf({ message, extensions }: ReplyError): PortolanError {
  const { code, ...details } = extensions ?? {};
  return new PortolanError(code as ErrorCode, message, details);
}
