// Generates the Prisma client of each database, with no download.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PROVIDERS, schemaFor } from './prisma-schema.js';

const prisma = createRequire(import.meta.url).resolve('prisma/build/index.js');
// Prisma fetches its native schema engine unless given a path to one. Generating never runs it, so any file will do.
const env = { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' };
// Beside prisma/, because the client's folder is relative to the schema.
const directory = mkdtempSync(fileURLToPath(new URL('../.prisma-', import.meta.url)));

try {
  for (const provider of PROVIDERS) {
    const schema = join(directory, `${provider}.prisma`);
    writeFileSync(schema, schemaFor(provider));
    execFileSync(process.execPath, [prisma, 'generate', '--no-hints', '--schema', schema], { env });
  }
} finally {
  rmSync(directory, { recursive: true });
}
