import type { ArgBuilder, InterfaceRef, ObjectRef } from '@pothos/core';
import { badInput, PortolanError } from '../model/errors.js';
import { builder, type SchemaTypes } from './builder.js';
import type { PageLimits } from './context.js';

export interface PageArgs {
  readonly first?: number | null;
  readonly after?: string | null;
}

export interface Page<T> {
  readonly nodes: readonly T[];
  readonly cursorOf: (node: T) => string;
  readonly hasNextPage: boolean;
  readonly hasPreviousPage: boolean;
  readonly totalCount: () => number | Promise<number>;
}

/** What a list is sorted by. A cursor holds such a key, so it stays valid when its item is removed. */
export type Ordering = 'id' | 'sequence' | 'time' | 'name' | 'size';

const KEY_FORMS: Partial<Record<Ordering, RegExp>> = {
  sequence: /^\d{1,15}$/,
  size: /^\d{16} \w{26}$/,
  time: /^-?\d{1,15} \d{1,15}$/,
};

export const pageArgs = (arg: ArgBuilder<SchemaTypes>) => ({
  first: arg.int({
    description:
      'How many to return. By default 100, and at most 10,000, unless the server is set otherwise.',
  }),
  after: arg.string({ description: 'The `endCursor` of the page before.' }),
});

export function checkSize(size: number, field: string, { maxPageSize }: PageLimits): number {
  if (size < 0) throw badInput(field, `${field} cannot be negative.`);
  if (size <= maxPageSize) return size;
  throw new PortolanError('LIMIT_EXCEEDED', `${field} is ${size}, but at most ${maxPageSize} come at once.`, {
    field,
  });
}

export function parsePageArgs(
  args: PageArgs,
  ordering: Ordering,
  limits: PageLimits,
): { size: number; afterKey?: string } {
  const size = checkSize(args.first ?? limits.pageSize, 'first', limits);
  if (args.after == null) return { size };
  const text = Buffer.from(args.after, 'base64url').toString();
  const afterKey = text.slice(ordering.length + 1);
  if (!text.startsWith(`${ordering}:`) || KEY_FORMS[ordering]?.test(afterKey) === false) {
    throw badInput(
      'after',
      'after is not a cursor of this list. Hand back the `endCursor` of its last page.',
    );
  }
  return { size, afterKey };
}

export function cursorAt(ordering: Ordering, key: string | number): string {
  return Buffer.from(`${ordering}:${key}`).toString('base64url');
}

/** A page of `items`, which are sorted by id. */
export function pageOf<T extends { readonly id: string }>(
  items: readonly T[],
  args: PageArgs,
  limits: PageLimits,
  order: 'asc' | 'desc' = 'asc',
): Page<T> {
  const { size, afterKey } = parsePageArgs(args, 'id', limits);
  const next = items.findIndex(
    ({ id }) => afterKey === undefined || (order === 'asc' ? id > afterKey : id < afterKey),
  );
  const start = next < 0 ? items.length : next;
  return {
    nodes: items.slice(start, start + size),
    cursorOf: ({ id }) => cursorAt('id', id),
    hasNextPage: start + size < items.length,
    hasPreviousPage: start > 0,
    totalCount: () => items.length,
  };
}

interface PageInfo {
  readonly hasNextPage: boolean;
  readonly hasPreviousPage: boolean;
  readonly startCursor: string | undefined;
  readonly endCursor: string | undefined;
}

const PageInfoRef = builder.objectRef<PageInfo>('PageInfo').implement({
  description: 'Where a page lies in its list.',
  fields: (t) => ({
    hasNextPage: t.exposeBoolean('hasNextPage', { description: 'True where more follow.' }),
    hasPreviousPage: t.exposeBoolean('hasPreviousPage', { description: 'True where others come before.' }),
    startCursor: t.exposeString('startCursor', {
      nullable: true,
      description: 'The cursor of its first item.',
    }),
    endCursor: t.exposeString('endCursor', {
      nullable: true,
      description: 'Pass it as `after` for the next page.',
    }),
  }),
});

export function connectionOf<T>(
  item: ObjectRef<SchemaTypes, T> | InterfaceRef<SchemaTypes, T>,
): ObjectRef<SchemaTypes, Page<T>> {
  const type = item as ObjectRef<SchemaTypes, unknown>;
  const edge = builder.objectRef<{ cursor: string; node: unknown }>(`${item.name}Edge`).implement({
    description: `One ${item.name} with its place in a list.`,
    fields: (t) => ({
      cursor: t.exposeString('cursor', { description: 'Pass it as `after` for the items behind this one.' }),
      node: t.field({ type, description: 'The item.', resolve: ({ node }) => node }),
    }),
  });
  return builder.objectRef<Page<T>>(`${item.name}Connection`).implement({
    description: `One page of a list of ${item.name}.`,
    fields: (t) => ({
      nodes: t.field({ type: [type], description: 'The items.', resolve: ({ nodes }) => nodes }),
      edges: t.field({
        type: [edge],
        description: 'The items with their cursors.',
        resolve: ({ nodes, cursorOf }) => nodes.map((node) => ({ cursor: cursorOf(node), node })),
      }),
      pageInfo: t.field({
        type: PageInfoRef,
        description: 'How to get the next page.',
        resolve({ nodes, cursorOf, hasNextPage, hasPreviousPage }) {
          const [startCursor, endCursor] = [nodes[0], nodes.at(-1)].map((node) =>
            node === undefined ? undefined : cursorOf(node),
          );
          return { hasNextPage, hasPreviousPage, startCursor, endCursor };
        },
      }),
      totalCount: t.int({
        description: 'The length of the whole list.',
        resolve: (page) => page.totalCount(),
      }),
    }),
  });
}
