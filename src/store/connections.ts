// A server's connections to PostgreSQL, and the classification of their errors.
import { Socket } from 'node:net';
import pg from 'pg';
import { codeOf, lastLineOf, PortolanError } from '../model/errors.js';

export const APPLICATION_NAME = 'portolan';
/** With the session, seven for each server. PostgreSQL allows 100 by default. */
const POOL_SIZE = 6;
const CONNECT_TIMEOUT_MS = 5000;
/** SQLSTATE classes for errors in the statement itself, which a retry would not fix. */
const STATEMENT_FAULT = /^(22|23|42|54)/;

const ignore = (): void => {};

export class Connections {
  readonly pool: pg.Pool;
  readonly #options: pg.ClientConfig;
  readonly #sockets = new Set<Socket>();

  constructor(connectionString: string) {
    this.#options = {
      connectionString,
      application_name: APPLICATION_NAME,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      stream: () => this.#newSocket(),
    };
    // A lost connection is not reported here: the next query reconnects, or fails.
    this.pool = new pg.Pool({ ...this.#options, max: POOL_SIZE })
      .on('error', ignore)
      .on('connect', (client) => client.on('error', ignore));
  }

  /** Opens a connection outside the pool, for session state: an advisory lock or LISTEN. */
  async openSession(queryTimeoutMs?: number): Promise<pg.Client> {
    const session = new pg.Client({ ...this.#options, query_timeout: queryTimeoutMs }).on('error', ignore);
    await session.connect();
    return session;
  }

  /** Fails every query in progress. If packets are being dropped, TCP would take about 15 minutes to time out. */
  destroyAll(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  async close(): Promise<void> {
    const timeout = setTimeout(() => this.destroyAll(), 1000);
    await this.pool.end();
    clearTimeout(timeout);
    this.destroyAll();
  }

  #newSocket(): Socket {
    const socket = new Socket().on('close', () => this.#sockets.delete(socket));
    this.#sockets.add(socket);
    return socket;
  }
}

/** Throws DATABASE_UNAVAILABLE for whatever is not a fault of the statement or of its caller. */
export function explainOutage(error: unknown): never {
  const isBug = error instanceof TypeError || (error as Error).name === 'PrismaClientValidationError';
  if (error instanceof PortolanError || isBug || STATEMENT_FAULT.test(sqlStateOf(error))) throw error;
  const reason = lastLineOf(error);
  throw new PortolanError(
    'DATABASE_UNAVAILABLE',
    `The database is unavailable (${reason}). Until it is back, the graph stands still and nothing can be changed.`,
    { reason },
  );
}

type Wrapped = { readonly cause?: { readonly originalCode?: string } };

function sqlStateOf(error: unknown): string {
  const { meta, cause } = error as Wrapped & { meta?: { driverAdapterError?: Wrapped } };
  return (meta?.driverAdapterError?.cause ?? cause)?.originalCode ?? codeOf(error) ?? '';
}
