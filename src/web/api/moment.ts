// The earlier moment that a part of the page shows. Below it, `useGraph` and the query hooks answer from then.
import { createContext, useContext } from 'react';
import { TypedDocumentString, type MomentFragment } from './generated.js';
import type { Graph } from './replica.js';

export interface PastMoment extends MomentFragment {
  readonly graph: Graph;
}

export const MomentContext = createContext<PastMoment | undefined>(undefined);

/** Undefined in the present. */
export const useMoment = (): PastMoment | undefined => useContext(MomentContext);

export function asOf<Data, Variables>(
  query: TypedDocumentString<Data, Variables>,
  time: string | undefined,
): TypedDocumentString<Data, Variables> {
  if (time === undefined) return query;
  return new TypedDocumentString(query.toString().replace('{', `@asOf(time: ${JSON.stringify(time)}) {`));
}
