import { PortolanError } from '../model/errors.js';

/** Counts the objects of one response while it is made. Depth alone does not bound them: pages multiply. */
export class ObjectBudget {
  readonly #limit: number;
  #spent = 0;
  #overdraft: PortolanError | null = null;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** The error to answer with, once the limit is passed. */
  get overdraft(): PortolanError | null {
    return this.#overdraft;
  }

  spend(count: number): void {
    this.#spent += count;
    if (this.#spent <= this.#limit) return;
    throw (this.#overdraft ??= new PortolanError(
      'LIMIT_EXCEEDED',
      `The response would have more than ${this.#limit} objects. Ask for smaller pages, a narrower filter or fewer nested lists.`,
    ));
  }

  /** Each event of a subscription is a response of its own. */
  renew(): void {
    this.#spent = 0;
  }
}
