import { useQuery } from '@tanstack/react-query';
import { execute } from '../api/client.js';
import { LogAccessDocument } from '../api/generated.js';

export const NO_LOG_ACCESS = 'Logs can hold secrets, so this server shows them only to the admin token.';

/** Undefined until the server has answered. It is asked once for each connection, however many rows need it. */
export function useMayReadLogs(): boolean | undefined {
  return useQuery({
    queryKey: ['never', 'log access'],
    queryFn: ({ signal }) => execute(LogAccessDocument, {}, signal),
    staleTime: Infinity,
    refetchOnReconnect: 'always',
  }).data?.mayReadLogs;
}
