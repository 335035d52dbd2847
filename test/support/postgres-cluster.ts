// Starts the PostgreSQL that the tests share.
import type { TestProject } from 'vitest/node';
import { POSTGRES_BIN, startPostgres } from './postgres.js';

declare module 'vitest' {
  interface ProvidedContext {
    postgresSocketDirectory: string | null;
  }
}

export default async function setup(project: TestProject) {
  if (!project.isRootProject()) return undefined;
  const postgres = POSTGRES_BIN ? await startPostgres() : undefined;
  project.provide('postgresSocketDirectory', postgres?.directory ?? null);
  return postgres?.remove;
}
