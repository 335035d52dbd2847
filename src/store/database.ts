import type { ClusterStore } from './cluster-store.js';
import type { Prisma } from './generated/sqlite/client.js';

/** Both clients come from one model, so the type of one stands for both. */
export type Client = Prisma.TransactionClient;
export type Work<T> = (client: Client) => Promise<T>;

export type Value = string | number | null;

export interface Rows {
  /** Of each column, in SQL. */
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
  /** Runs the statement that `around` makes of a query which gives `rows`, in the transaction of `client`. */
  runOnRows(client: Client, rows: Rows, around: (query: string) => string): Promise<unknown>;
  hasTable(name: string): Promise<boolean>;
  /** Runs several statements, all or none. */
  runScript(sql: string): Promise<void>;
  /** Runs `setUp` while no other server does. Null where another server has the database to itself. */
  enter<T>(setUp: () => Promise<T>): Promise<T | null>;
  close(): Promise<void>;
}
