// The interface that the SQLite and PostgreSQL back ends implement.
import type { ClusterStore } from './cluster-store.js';
import type { Prisma } from './generated/sqlite/client.js';

/** Both clients come from one model, so the type of one stands for both. */
export type Client = Prisma.TransactionClient;
export type Work<T> = (client: Client) => Promise<T>;

export type Value = string | number | null;

export interface Rows {
  /** The SQL type of each column. */
  readonly types: readonly string[];
  readonly values: readonly (readonly Value[])[];
}

/** All that differs between SQLite and PostgreSQL. */
export interface Database {
  readonly provider: 'sqlite' | 'postgresql';
  /** Null where the database has one server. */
  readonly clusterStore: ClusterStore | null;
  /** Runs `work` on one snapshot. */
  read<T>(work: Work<T>): Promise<T>;
  /** Runs `work` in one transaction. */
  write<T>(work: Work<T>): Promise<T>;
  /** Passes `buildStatement` a query that yields `rows`, and runs the resulting statement in the transaction of `client`. */
  runOnRows(client: Client, rows: Rows, buildStatement: (query: string) => string): Promise<unknown>;
  hasTable(name: string): Promise<boolean>;
  /** Runs several statements, all or none. */
  runScript(sql: string): Promise<void>;
  /** Rewrites the database's files, so that they no longer have the old versions of rows. */
  compact(): Promise<void>;
  /** Runs `setUp` while no other server does. Null if another server has an exclusive lock on the database. */
  withSetUpLock<T>(setUp: () => Promise<T>): Promise<T | null>;
  close(): Promise<void>;
}
