// The operations that the page shows. They outlast a change of view, until they are dismissed.
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { create } from 'zustand';
import { ask } from '../api/client.js';
import type { TypedDocumentString } from '../api/generated.js';

/** Each one's title, by its id. */
export const useOperations = create<Readonly<Record<string, string>>>(() => ({}));

export function watch(id: string, title: string): void {
  useOperations.setState({ [id]: title });
}

export function dismiss(id: string): void {
  const { [id]: _dismissed, ...others } = useOperations.getState();
  useOperations.setState(others, true);
}

export function useStart<Variables extends object>(
  document: TypedDocumentString<{ operation: { id: string } }, Variables>,
  title: string,
  onStarted?: () => void,
): UseMutationResult<void, Error, Variables> {
  return useMutation({
    mutationFn: async (variables) => watch((await ask(document, variables)).operation.id, title),
    onSuccess: onStarted,
  });
}
