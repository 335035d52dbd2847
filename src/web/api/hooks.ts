// Query hooks. Each query is refetched after a reconnect.
import {
  onlineManager,
  QueryClient,
  useInfiniteQuery,
  useQuery,
  type Query,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useMemo } from 'react';
import { execute } from './client.js';
import type { PagingFragment, TypedDocumentString } from './generated.js';
import { asOf, useMoment } from './moment.js';
import { useSession } from './session.js';

/** When a query is refetched: on graph changes, on `snapshotChanges`, or only when its component mounts again. */
export type RefetchTrigger = 'graph' | 'snapshots' | 'never';

export const queries = new QueryClient({
  defaultOptions: {
    // Nothing stays cached after unmount, so an old diff is never shown as current.
    queries: { gcTime: 0, retry: false, refetchOnWindowFocus: false },
    // By default a mutation made offline would be queued and run after a reconnect.
    mutations: { networkMode: 'always' },
  },
});

const awaitingRefetch = new WeakSet<Query>();

/** Each refetch waits for the request in flight. Its result may be stale, but cancelling it could starve the query. */
export async function refetchAll(trigger: RefetchTrigger): Promise<void> {
  const due = queries
    .getQueryCache()
    .findAll({ queryKey: [trigger], predicate: (query) => !awaitingRefetch.has(query) });
  await Promise.all(
    due.map(async (query) => {
      awaitingRefetch.add(query);
      await query.promise?.catch(() => {});
      awaitingRefetch.delete(query);
      await queries.refetchQueries({ queryKey: query.queryKey, exact: true }, { cancelRefetch: false });
    }),
  );
}

useSession.subscribe(({ status, graph, epoch }, before) => {
  onlineManager.setOnline(status === 'live');
  if (graph !== before.graph || epoch !== before.epoch) void refetchAll('graph');
});

export function useGraphQLQuery<Data, Variables extends object>(
  document: TypedDocumentString<Data, Variables>,
  variables: Variables,
  trigger: RefetchTrigger,
): UseQueryResult<Data> {
  const time = useMoment()?.time;
  return useQuery({
    queryKey: [time ? 'never' : trigger, document.toString(), variables, time],
    queryFn: ({ signal }) => execute(asOf(document, time), variables, signal),
  });
}

interface Connection<Item> {
  readonly nodes: readonly Item[];
  readonly pageInfo: PagingFragment;
  readonly totalCount?: number;
}

export interface Pages<Item> {
  /** Undefined until the first page has come. */
  readonly items: readonly Item[] | undefined;
  readonly total: number;
  readonly error: Error | null;
  readonly isLoadingMore: boolean;
  /** A refetch is in flight, and the items are from the previous response. */
  readonly isRefetching: boolean;
  /** When the first page came. */
  readonly fetchedAt: string;
  /** Undefined after the last page. */
  readonly more: (() => void) | undefined;
}

export function usePages<Data, Variables extends { after?: string | null }, Item>(
  document: TypedDocumentString<Data, Variables>,
  variables: Variables,
  trigger: RefetchTrigger,
  selectConnection: (data: Data) => Connection<Item> | null | undefined,
  fetchPage: typeof execute<Data, Variables> = execute,
): Pages<Item> {
  const time = useMoment()?.time;
  const { data, error, hasNextPage, fetchNextPage, isFetchingNextPage, isRefetching } = useInfiniteQuery({
    queryKey: [time ? 'never' : trigger, document.toString(), variables, time],
    initialPageParam: null as string | null,
    async queryFn({ pageParam: after, signal }) {
      const connection = selectConnection(
        await fetchPage(asOf(document, time), { ...variables, after }, signal),
      );
      if (!connection) throw new Error('It no longer exists.');
      return { ...connection, fetchedAt: new Date().toISOString() };
    },
    getNextPageParam: ({ pageInfo }) => (pageInfo.hasNextPage ? pageInfo.endCursor : null),
  });
  const items = useMemo(() => data?.pages.flatMap(({ nodes }) => nodes), [data]);
  return {
    items,
    total: data?.pages[0]?.totalCount ?? items?.length ?? 0,
    error,
    isLoadingMore: isFetchingNextPage,
    isRefetching,
    fetchedAt: data?.pages[0]?.fetchedAt ?? '',
    // Fetching the next page cancels a refetch in flight, so refetch afterwards.
    more: hasNextPage
      ? () => void fetchNextPage().then(() => (trigger === 'graph' ? refetchAll(trigger) : undefined))
      : undefined,
  };
}

/** Every page of a list of snapshots or sandboxes. */
export function useWholeList<Data, Item>(
  document: TypedDocumentString<Data, { after?: string | null }>,
  selectConnection: (data: Data) => Connection<Item>,
): UseQueryResult<Item[]> {
  return useQuery({
    queryKey: ['snapshots', document.toString()],
    async queryFn({ signal }) {
      const items: Item[] = [];
      let after: string | null = null;
      do {
        const { nodes, pageInfo }: Connection<Item> = selectConnection(
          await execute(document, { after }, signal),
        );
        items.push(...nodes);
        after = pageInfo.hasNextPage ? pageInfo.endCursor : null;
      } while (after !== null);
      return items;
    },
  });
}
