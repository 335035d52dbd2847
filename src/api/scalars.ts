import { GraphQLError } from 'graphql';
import { z } from 'zod';
import { builder } from './builder.js';

const Rfc3339 = z
  .string()
  .trim()
  .toUpperCase()
  .pipe(z.iso.datetime({ offset: true }));

function parser<T>(shape: z.ZodType<T>, expected: string): (value: unknown) => T {
  return (value) => {
    const parsed = shape.safeParse(value);
    if (parsed.success) return parsed.data;
    throw new GraphQLError(`Expected ${expected}.`, { extensions: { code: 'BAD_INPUT' } });
  };
}

builder.scalarType('DateTime', {
  description: 'An instant in UTC, as RFC 3339.',
  serialize: (value) => value,
  parseValue: parser(
    Rfc3339.transform((text) => new Date(text)),
    'a time with its zone, such as 2026-01-31T12:00:00Z',
  ),
});

builder.scalarType('JSON', { description: 'Any JSON value.', serialize: (value) => value });

builder.scalarType('ByteCount', {
  description: 'A count of bytes, as a JSON number. Unlike Int it is not bound to 32 bits.',
  serialize: (value) => value,
});

builder.scalarType('Revision', {
  description:
    'A position in the change log. Hand it back to continue from there. Those of one database sort as strings.',
  serialize: (value) => value,
  parseValue: parser(z.string(), 'a revision that the server gave'),
});
