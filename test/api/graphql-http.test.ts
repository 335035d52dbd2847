// The audit of the GraphQL over HTTP specification.
import { auditServer } from 'graphql-http';
import { expect, test } from 'vitest';
import { startPortolan } from '../support/portolan.js';

test('the server passes every audit of graphql-http', async () => {
  const { url, client } = await startPortolan();
  const fetchFn = (resource: string, options: RequestInit = {}) => {
    const headers = new Headers(options.headers);
    headers.set('authorization', `Bearer ${client.token}`);
    return fetch(resource, { ...options, headers });
  };
  const results = await auditServer({ url: `${url}/graphql`, fetchFn });
  expect(results.flatMap((each) => (each.status === 'ok' ? [] : `${each.name}: ${each.reason}`))).toEqual([]);
  expect(new Set(results.map(({ name }) => name.split(' ')[0]))).toEqual(new Set(['MUST', 'SHOULD', 'MAY']));
});
