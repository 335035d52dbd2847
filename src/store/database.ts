import type { Prisma } from './generated/sqlite/client.js';

/** Both clients come from one model, so the type of one stands for both. */
export type Client = Prisma.TransactionClient;
export type Work<T> = (client: Client) => Promise<T>;

/** All that differs between SQLite and PostgreSQL. */
export interface Database {
  readonly provider: 'sqlite' | 'postgresql';
  /** Runs `work` on one snapshot. */
  read<T>(work: Work<T>): Promise<T>;
  /** Runs `work` in one transaction. */
  write<T>(work: Work<T>): Promise<T>;
  /** SQL for a table with one row, `value`, for each item of the JSON array in the first parameter. */
  readonly jsonRows: string;
  hasTable(name: string): Promise<boolean>;
  /** Runs several statements, all or none. */
  runScript(sql: string): Promise<void>;
  /** Makes this process the database's only server until it closes or dies. False where another is. */
  claim(): Promise<boolean>;
  close(): Promise<void>;
}
