/** An error as a GraphQL response holds it. */
export interface ResponseError {
  readonly message: string;
  readonly extensions?: Readonly<Record<string, unknown>>;
}

/** The first of a response's errors. */
export class ApiError extends Error {
  override readonly name: string = 'ApiError';
  readonly extensions: { readonly code: string; readonly [detail: string]: unknown };

  constructor({ message, extensions }: ResponseError) {
    super(message);
    this.extensions = { code: 'UNKNOWN', ...extensions };
  }
}

/** The server could not be reached, or did not answer. A mutation that fails with this may have run. */
export class ConnectionLost extends ApiError {
  override readonly name: string = 'ConnectionLost';

  constructor() {
    super({ message: 'The connection to the server was lost.', extensions: { code: 'CONNECTION_LOST' } });
  }
}
