import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { ConnectionLost } from '../api/client.js';
import { refetchAll } from '../api/hooks.js';

/** A mutation that acts on a container. */
export function useControl<Input, Result>(
  send: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  return useMutation({
    mutationFn: (input) =>
      send(input).catch((error: unknown) => {
        throw error instanceof ConnectionLost
          ? new Error('The connection was lost before the answer came, so it may or may not have been done.')
          : error;
      }),
    // The request is recorded even where it changes nothing in the graph.
    onSettled: () => void refetchAll('graph'),
  });
}
