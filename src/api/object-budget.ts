import { PortolanError } from '../model/errors.js';

/** Counts the objects of one response during execution. A depth limit does not bound them: nested pages multiply. */
export class ObjectBudget {
  readonly #limit: number;
  #spent = 0;
  #limitError: PortolanError | null = null;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** The error to return, once the limit is exceeded. */
  get limitError(): PortolanError | null {
    return this.#limitError;
  }

  spend(count: number): void {
    this.#spent += count;
    if (this.#spent <= this.#limit) return;
    throw (this.#limitError ??= new PortolanError(
      'LIMIT_EXCEEDED',
      `The response would have more than ${this.#limit} objects. Ask for smaller pages, a narrower filter or fewer nested lists.`,
    ));
  }

  /** Each event of a subscription counts as a separate response. */
  reset(): void {
    this.#spent = 0;
  }
}
