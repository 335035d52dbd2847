// Types for the dashboard's operations, and for the client. An operation that does not fit the schema fails here.
import { readFileSync } from 'node:fs';
import { codegen } from '@graphql-codegen/core';
import * as documents from '@graphql-codegen/typed-document-node';
import * as operations from '@graphql-codegen/typescript-operations';
import { parse } from 'graphql';

const OPERATIONS = new URL('../src/web/api/operations.graphql', import.meta.url);

/** Selects the types that `portolan/client` exports. */
const CLIENT_SELECTION = `
  fragment Link on LinkChange { linkId linkKind fromId toId coherence }
  subscription Changes($filter: ResourceFilter) { changes(filter: $filter) { linkChanges { kind ...Link } } }
`;

function generate(schema: string, text: string, plugins: readonly string[]): Promise<string> {
  return codegen({
    filename: 'generated.ts',
    schema: parse(schema),
    documents: [{ document: parse(text) }],
    plugins: plugins.map((name) => ({ [name]: {} })),
    pluginMap: { operations, documents },
    config: {
      documentMode: 'string',
      useTypeImports: true,
      mergeFragmentTypes: true,
      disableDescriptions: true,
      strictScalars: true,
      scalars: { ByteCount: 'number', DateTime: 'string', JSON: 'unknown', Revision: 'string' },
    },
  });
}

export function operationTypes(schema: string): Promise<string> {
  return generate(schema, readFileSync(OPERATIONS, 'utf8'), ['operations', 'documents']);
}

export function clientTypes(schema: string): Promise<string> {
  return generate(schema, CLIENT_SELECTION, ['operations']);
}
