import { HELPER_LABEL } from '../engines/snapshot-driver.js';
import { newId } from '../model/ids.js';
import { labelValue, type Container, type Volume } from '../model/resource.js';

/** Generates helper names, and identifies this database's helpers that a crash left behind. */
export class Helpers {
  readonly #prefix: string;
  readonly #inUse = new Set<string>();

  constructor(
    databaseId: string,
    readonly image: string,
  ) {
    this.#prefix = `portolan-helper-${databaseId.slice(-8).toLowerCase()}-`;
  }

  async withName<T>(use: (name: string) => Promise<T>): Promise<T> {
    const name = this.#prefix + newId().toLowerCase();
    this.#inUse.add(name);
    return use(name).finally(() => this.#inUse.delete(name));
  }

  isOrphaned(resource: Container | Volume): boolean {
    const name = helperNameOf(resource);
    return name !== null && name.startsWith(this.#prefix) && !this.#inUse.has(name);
  }
}

/** Null if it is not a helper. A copy of a helper has the label too, but a different name. */
export function helperNameOf({ facts }: Container | Volume): string | null {
  const name = labelValue(facts.labels, HELPER_LABEL);
  const own = 'containerName' in facts ? facts.containerName : facts.volumeName.split('/').at(-1);
  return name !== undefined && name === own ? name : null;
}
