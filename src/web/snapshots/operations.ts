// The operations that the page shows. They persist across view changes.
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { create } from 'zustand';
import { execute, ConnectionLost } from '../api/client.js';
import type { TypedDocumentString } from '../api/generated.js';

export interface WatchedOperation {
  readonly id: string;
  readonly title: string;
  /** It was started on this page. */
  readonly isOwn: boolean;
  readonly hasSucceeded?: boolean;
}

/** Newest first. */
export const useOperations = create<readonly WatchedOperation[]>(() => []);

const update = (change: (all: readonly WatchedOperation[]) => readonly WatchedOperation[]): void =>
  useOperations.setState(change, true);

/** A new operation replaces succeeded ones with the same `isOwn`. A failed one stays until it is dismissed. */
export function watch(next: WatchedOperation): void {
  if (!next.isOwn && useOperations.getState().some(({ id }) => id === next.id)) return;
  update((all) => [
    next,
    ...all.filter(({ id, isOwn, hasSucceeded }) => id !== next.id && !(hasSucceeded && isOwn === next.isOwn)),
  ]);
}

export function markSucceeded(id: string): void {
  update((all) => all.map((each) => (each.id === id ? { ...each, hasSucceeded: true } : each)));
}

export function dismiss(id: string): void {
  update((all) => all.filter((each) => each.id !== id));
}

export class OutcomeUnknown extends Error {
  override readonly message =
    'The connection was lost before the answer came, so it may have started. Look at the snapshots before you try again.';
}

export function useStartOperation<Variables extends object>(
  document: TypedDocumentString<{ operation: { id: string } }, Variables>,
  title: string,
  onStarted?: () => void,
): UseMutationResult<void, Error, Variables> {
  return useMutation({
    async mutationFn(variables) {
      const { operation } = await execute(document, variables).catch((error: unknown) => {
        throw error instanceof ConnectionLost ? new OutcomeUnknown() : error;
      });
      watch({ id: operation.id, title, isOwn: true });
    },
    onSuccess: onStarted,
  });
}
