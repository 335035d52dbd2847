import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { execute } from '../api/client.js';
import { HealthProbesDocument, type ProbeFragment } from '../api/generated.js';
import { useMayReadLogs } from '../logs/use-may-read-logs.js';

/** A probe that fails like the one before changes nothing in the graph. This is half of Docker's default interval. */
const REFETCH_MS = 15_000;

/** Oldest first. It has no data for a role that may not read logs. */
export function useHealthProbes(id: string): UseQueryResult<readonly ProbeFragment[]> {
  return useQuery({
    queryKey: ['never', 'health probes', id],
    queryFn: async ({ signal }) =>
      (await execute(HealthProbesDocument, { ref: id }, signal)).container?.healthProbes ?? [],
    enabled: useMayReadLogs() === true,
    refetchInterval: REFETCH_MS,
  });
}
