import SchemaBuilder from '@pothos/core';
import type { Context } from './context.js';
import { MUTATION_GUARD } from './plugins/mutation-guard.js';
import { OBJECT_BUDGET } from './plugins/object-budget.js';
import { SANDBOX_GUARD } from './plugins/sandbox-guard.js';

interface Types {
  Context: Context;
  DefaultFieldNullability: false;
  Scalars: {
    ID: { Input: string; Output: string };
    DateTime: { Input: Date; Output: string };
    JSON: { Input: unknown; Output: unknown };
    ByteCount: { Input: number; Output: number };
    Revision: { Input: string; Output: string };
  };
}

export type SchemaTypes = PothosSchemaTypes.ExtendDefaultTypes<Types>;

export const builder = new SchemaBuilder<Types>({
  defaultFieldNullability: false,
  // The first plugin wraps the others.
  plugins: [OBJECT_BUDGET, SANDBOX_GUARD, MUTATION_GUARD],
});
