import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { useEffect, useMemo } from 'react';
import { execute, subscribe } from '../api/client.js';
import {
  EventsDocument,
  PastEventsDocument,
  type ContainerAction,
  type EventFragment,
} from '../api/generated.js';
import { useStream } from '../api/streams.js';
import { mergeEvents } from './event-order.js';

/** After this many live events the pages are read again, so that the list does not grow without end. */
const MAX_LIVE = 200;
/** The server cannot leave helpers out, so pages are read until this many other events have come, up to `MAX_PAGES`. */
const MIN_SHOWN = 20;
const MAX_PAGES = 10;

export interface EventFilter {
  readonly action: ContainerAction | null;
  readonly search: string;
  readonly hasHelpers: boolean;
}

export interface Events {
  /** Newest first. Undefined until the first page has come. */
  readonly events: readonly EventFragment[] | undefined;
  readonly error: Error | undefined;
  readonly retry: () => void;
  readonly isLoadingMore: boolean;
  /** Undefined after the last page. */
  readonly more: (() => void) | undefined;
}

/** Subscribing after the first page's revision leaves no gap between the two. */
async function* streamEvents(
  after: string | undefined,
  { action, search }: EventFilter,
  signal: AbortSignal,
): AsyncGenerator<EventFragment[], void> {
  if (after === undefined) return;
  let events: EventFragment[] = [];
  const variables = { after, actions: action && [action] };
  for await (const { containerEvents: event } of subscribe(EventsDocument, variables, signal)) {
    if (event.containerName.toLowerCase().includes(search.toLowerCase())) yield (events = [...events, event]);
  }
}

export function useEvents(filter: EventFilter): Events {
  const { action, search, hasHelpers } = filter;
  const past = useInfiniteQuery({
    queryKey: ['never', 'events', action, search],
    initialPageParam: null as string | null,
    queryFn: ({ pageParam: after, signal }) =>
      execute(PastEventsDocument, { after, actions: action && [action], search: search || null }, signal),
    getNextPageParam: ({ containerEvents: { pageInfo } }) =>
      pageInfo.hasNextPage ? pageInfo.endCursor : null,
    placeholderData: keepPreviousData,
  });
  const { data, hasNextPage, isFetching, isError, fetchNextPage, refetch } = past;
  const revision = past.isPlaceholderData ? undefined : data?.pages[0]?.revision;
  const live = useStream(JSON.stringify([revision, action, search]), (signal) =>
    streamEvents(revision, filter, signal),
  );
  const events = useMemo(() => {
    const pages = data?.pages.flatMap(({ containerEvents }) => containerEvents.nodes);
    return (
      pages &&
      mergeEvents(pages, live.data ?? [], hasNextPage).filter(({ isHelper }) => hasHelpers || !isHelper)
    );
  }, [data, live.data, hasNextPage, hasHelpers]);

  const isOverfull = (live.data?.length ?? 0) >= MAX_LIVE;
  const isSparse = hasNextPage && (events?.length ?? 0) < MIN_SHOWN && (data?.pages.length ?? 0) < MAX_PAGES;
  useEffect(() => {
    if (isFetching || isError) return;
    if (isOverfull) void refetch();
    else if (isSparse) void fetchNextPage();
  }, [data, isOverfull, isSparse, isFetching, isError, refetch, fetchNextPage]);

  return {
    events,
    error: past.error ?? live.error,
    retry: () => void refetch().then(live.reopen),
    isLoadingMore: past.isFetchingNextPage,
    more: hasNextPage ? () => void fetchNextPage() : undefined,
  };
}
