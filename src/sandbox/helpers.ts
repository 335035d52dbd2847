import { HELPER_LABEL } from '../engines/keeper.js';
import { newId } from '../model/ids.js';
import { labelValue, type Container } from '../model/resource.js';

/** Names helper containers, and knows those of this database that a crash has left behind. */
export class Helpers {
  readonly #prefix: string;
  readonly #inUse = new Set<string>();

  constructor(
    databaseId: string,
    readonly image: string,
  ) {
    this.#prefix = `portolan-helper-${databaseId.slice(-8).toLowerCase()}-`;
  }

  async named<T>(use: (name: string) => Promise<T>): Promise<T> {
    const name = this.#prefix + newId().toLowerCase();
    this.#inUse.add(name);
    return use(name).finally(() => this.#inUse.delete(name));
  }

  isLeftOver(container: Container): boolean {
    const { containerName } = container.facts;
    return isHelper(container) && containerName.startsWith(this.#prefix) && !this.#inUse.has(containerName);
  }
}

export function isHelper({ facts }: Container): boolean {
  return labelValue(facts.labels, HELPER_LABEL) === facts.containerName;
}
