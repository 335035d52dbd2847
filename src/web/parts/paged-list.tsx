import type { ReactNode } from 'react';
import type { Pages } from '../api/hooks.js';
import { Failure, Waiting } from './notes.js';
import { ShowMore } from './show-more.js';

interface Props<Item> {
  readonly pages: Pages<Item>;
  readonly none: string;
  readonly waiting?: string;
  /** Returns an `li`, with its key. */
  readonly children: (item: Item) => ReactNode;
}

export function PagedList<Item>({ pages, none, waiting, children }: Props<Item>): ReactNode {
  const { items, total, error, more, isLoadingMore } = pages;
  if (error) return <Failure error={error} />;
  if (!items) return <Waiting>{waiting}</Waiting>;
  if (items.length === 0) return <p className="muted">{none}</p>;
  return (
    <>
      <ul className="rows">{items.map(children)}</ul>
      {more && <ShowMore left={total - items.length} isLoading={isLoadingMore} onClick={more} />}
    </>
  );
}
