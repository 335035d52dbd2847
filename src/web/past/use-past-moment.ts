import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { execute } from '../api/client.js';
import {
  MomentDocument,
  PastLinksDocument,
  PastRowsDocument,
  type PagingFragment,
} from '../api/generated.js';
import { asOf, type PastMoment } from '../api/moment.js';
import { graphOf } from '../api/replica.js';
import { FILTER } from '../api/session.js';

/** While another moment loads, the data is that of the one before. */
export function usePastMoment(time: string | undefined): UseQueryResult<PastMoment> {
  return useQuery({
    queryKey: ['never', 'moment', time],
    queryFn: ({ signal }) => readMoment(time, signal),
    enabled: time !== undefined,
    placeholderData: time === undefined ? undefined : keepPreviousData,
    structuralSharing: false,
  });
}

async function readMoment(wanted: string | undefined, signal: AbortSignal): Promise<PastMoment> {
  const { moment } = await execute(asOf(MomentDocument, wanted), {}, signal);
  if (!moment) throw new Error('The server did not answer for that moment.');
  const [rowsQuery, linksQuery] = [asOf(PastRowsDocument, moment.time), asOf(PastLinksDocument, moment.time)];
  const [rows, links] = await Promise.all([
    readAll(async (after) => (await execute(rowsQuery, { filter: FILTER, after }, signal)).resources),
    readAll(async (after) => (await execute(linksQuery, { filter: FILTER, after }, signal)).links),
  ]);
  const byId = new Map(rows.map((row) => [row.id, row]));
  const [from, to] = [Map.groupBy(links, ({ fromId }) => fromId), Map.groupBy(links, ({ toId }) => toId)];
  const graph = graphOf({
    resources: () => rows,
    get: (id) => byId.get(id),
    linksFrom: (id) => from.get(id) ?? [],
    linksTo: (id) => to.get(id) ?? [],
  });
  return { ...moment, graph };
}

async function readAll<Item>(
  readPage: (after: string | null) => Promise<{ nodes: readonly Item[]; pageInfo: PagingFragment }>,
): Promise<Item[]> {
  const items: Item[] = [];
  let after: string | null = null;
  do {
    const { nodes, pageInfo } = await readPage(after);
    items.push(...nodes);
    after = pageInfo.hasNextPage ? pageInfo.endCursor : null;
  } while (after !== null);
  return items;
}
