import type { z } from 'zod';
import type { OnWarning } from '../model/replies.js';

/** Sends an operation with the caller's token, and throws its first error. The tools have no other way to the server. */
export type Request = <T>(query: string, variables?: object, onWarning?: OnWarning) => Promise<T>;

export interface Rights {
  readonly role: 'ADMIN' | 'READ' | 'SANDBOX';
  readonly mayReadLogs: boolean;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  /** For a model: when to use it, and what comes back. */
  readonly description: string;
  readonly input: Input;
  readonly effect: 'reads' | 'adds' | 'changes';
  isOffered(rights: Rights): boolean;
  run(input: z.infer<Input>, request: Request): Promise<string>;
}

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return tool;
}

export const toAll = (): boolean => true;
export const toWriters = ({ role }: Rights): boolean => role !== 'READ';
export const toAdmin = ({ role }: Rights): boolean => role === 'ADMIN';

/** About 4,000 tokens. */
export const MAX_RESULT_LENGTH = 16_000;

/** Keeps both ends, since a command's verdict is usually in its last lines. */
export function shorten(text: string, maxLength = MAX_RESULT_LENGTH): string {
  if (text.length <= maxLength) return text;
  const half = Math.floor(maxLength / 2) - 30;
  return `${text.slice(0, half)}\n[${text.length - 2 * half} characters left out]\n${text.slice(-half)}`.toWellFormed();
}

/** Leaves out the parts that are empty. */
export function joinParts(
  parts: readonly (string | false | null | undefined | 0)[],
  separator = '\n',
): string {
  return parts.filter(Boolean).join(separator);
}
