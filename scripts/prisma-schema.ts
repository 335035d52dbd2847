import { readFileSync } from 'node:fs';

export const PROVIDERS = ['sqlite', 'postgresql'] as const;
export type Provider = (typeof PROVIDERS)[number];

export const SCHEMA_FILE = new URL('../prisma/schema.prisma', import.meta.url);

/** The model is written for SQLite; PostgreSQL's differs only in its provider and its client's folder. */
export function schemaFor(provider: Provider, file: URL = SCHEMA_FILE): string {
  return readFileSync(file, 'utf8')
    .replace('provider = "sqlite"', `provider = "${provider}"`)
    .replace('generated/sqlite', `generated/${provider}`);
}
