// Answers for components. Each is asked for again when the connection is back.
import {
  onlineManager,
  QueryClient,
  useInfiniteQuery,
  useQuery,
  type Query,
  type UseQueryResult,
} from '@tanstack/react-query';
import { ask } from './client.js';
import type { PagingFragment, TypedDocumentString } from './generated.js';
import { useSession } from './session.js';

/** When an answer is asked for again: as the graph changes, on a timer, or only when it is shown anew. */
export type Renewal = 'graph' | 'timer' | 'never';

/** Snapshots and sandboxes are not in the graph, and have no subscription. */
const POLL_MS = 2000;

export const queries = new QueryClient({
  defaultOptions: {
    // Nothing is kept once it is out of sight, so an old diff never passes for a new one.
    queries: { gcTime: 0, retry: false, refetchOnWindowFocus: false },
    // By default one that is made offline would run later, unasked.
    mutations: { networkMode: 'always' },
  },
});

const awaitingRenewal = new WeakSet<Query>();

/** Each waits for the answer that is on its way. That one may be too old, and cancelling it could starve the query. */
export async function renew(renewal: Renewal): Promise<void> {
  const due = queries
    .getQueryCache()
    .findAll({ queryKey: [renewal], predicate: (query) => !awaitingRenewal.has(query) });
  await Promise.all(
    due.map(async (query) => {
      awaitingRenewal.add(query);
      await query.promise?.catch(() => {});
      awaitingRenewal.delete(query);
      await queries.refetchQueries({ queryKey: query.queryKey, exact: true }, { cancelRefetch: false });
    }),
  );
}

useSession.subscribe(({ status, graph }, before) => {
  onlineManager.setOnline(status === 'live');
  if (graph !== before.graph) void renew('graph');
});

function optionsOf(renewal: Renewal, ...key: unknown[]): { queryKey: unknown[]; refetchInterval?: number } {
  return { queryKey: [renewal, ...key], refetchInterval: renewal === 'timer' ? POLL_MS : undefined };
}

export function useAnswer<Data, Variables extends object>(
  document: TypedDocumentString<Data, Variables>,
  variables: Variables,
  renewal: Renewal,
): UseQueryResult<Data> {
  return useQuery({
    ...optionsOf(renewal, document.toString(), variables),
    queryFn: ({ signal }) => ask(document, variables, signal),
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
  /** The items are those of an earlier answer. */
  readonly isRenewing: boolean;
  /** When the first page came. */
  readonly answeredAt: string;
  /** Undefined after the last page. */
  readonly more: (() => void) | undefined;
}

export function usePages<Data, Variables extends { after?: string | null }, Item>(
  document: TypedDocumentString<Data, Variables>,
  variables: Variables,
  renewal: Renewal,
  connectionIn: (data: Data) => Connection<Item> | null | undefined,
): Pages<Item> {
  const { data, error, hasNextPage, fetchNextPage, isFetchingNextPage, isRefetching } = useInfiniteQuery({
    ...optionsOf(renewal, document.toString(), variables),
    initialPageParam: null as string | null,
    async queryFn({ pageParam: after, signal }) {
      const connection = connectionIn(await ask(document, { ...variables, after }, signal));
      if (!connection) throw new Error('It no longer exists.');
      return { ...connection, answeredAt: new Date().toISOString() };
    },
    getNextPageParam: ({ pageInfo }) => (pageInfo.hasNextPage ? pageInfo.endCursor : null),
  });
  const items = data?.pages.flatMap(({ nodes }) => nodes);
  return {
    items,
    total: data?.pages[0]?.totalCount ?? items?.length ?? 0,
    error,
    isLoadingMore: isFetchingNextPage,
    isRenewing: isRefetching,
    answeredAt: data?.pages[0]?.answeredAt ?? '',
    // It takes the place of a renewal that is on its way.
    more: hasNextPage
      ? () => void fetchNextPage().then(() => (renewal === 'graph' ? renew(renewal) : undefined))
      : undefined,
  };
}

/** Every page of a list that is not in the graph. */
export function useWholeList<Data, Item>(
  document: TypedDocumentString<Data, { after?: string | null }>,
  connectionIn: (data: Data) => Connection<Item>,
): UseQueryResult<Item[]> {
  return useQuery({
    ...optionsOf('timer', document.toString()),
    async queryFn({ signal }) {
      const items: Item[] = [];
      let after: string | null = null;
      do {
        const { nodes, pageInfo }: Connection<Item> = connectionIn(await ask(document, { after }, signal));
        items.push(...nodes);
        after = pageInfo.hasNextPage ? pageInfo.endCursor : null;
      } while (after !== null);
      return items;
    },
  });
}
