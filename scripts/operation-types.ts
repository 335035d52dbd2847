// The dashboard's operations as typed documents. One that does not fit the schema fails here.
import { readFileSync } from 'node:fs';
import { codegen } from '@graphql-codegen/core';
import * as documents from '@graphql-codegen/typed-document-node';
import * as operations from '@graphql-codegen/typescript-operations';
import { parse } from 'graphql';

const OPERATIONS = new URL('../src/web/api/operations.graphql', import.meta.url);

export function operationTypes(schema: string): Promise<string> {
  return codegen({
    filename: 'generated.ts',
    schema: parse(schema),
    documents: [{ document: parse(readFileSync(OPERATIONS, 'utf8')) }],
    plugins: [{ operations: {} }, { documents: {} }],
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
