import { HELPER_LABEL } from '../../engines/snapshot-driver.js';
import type { StoredLabels } from '../../model/facts.js';
import { newId } from '../../model/ids.js';
import { labelValue, type Container, type Volume } from '../../model/resource.js';

export const DEFAULT_HELPER_IMAGE = 'docker.io/library/node:22-bookworm-slim';

/** Names this server's helpers and images, and identifies those that are left over. */
export class Helpers {
  readonly #prefix: string;
  readonly #imagePrefix: string;
  readonly #inUse = new Set<string>();

  constructor(
    databaseId: string,
    readonly image: string,
  ) {
    const owner = databaseId.slice(-8).toLowerCase();
    this.#prefix = `portolan-helper-${owner}-`;
    this.#imagePrefix = `portolan-restored:${owner}-`;
  }

  /** The helper is not taken for a leftover until its name is released. */
  reserveName(): string {
    const name = this.#prefix + newId().toLowerCase();
    this.#inUse.add(name);
    return name;
  }

  releaseName(name: string): void {
    this.#inUse.delete(name);
  }

  withName<T>(use: (name: string) => Promise<T>): Promise<T> {
    const name = this.reserveName();
    return use(name).finally(() => this.releaseName(name));
  }

  isOrphaned(resource: Container | Volume): boolean {
    const name = helperNameOf(resource);
    return name !== null && name.startsWith(this.#prefix) && !this.#inUse.has(name);
  }

  /** For an image that a restore adds. It is deleted once no container uses it. */
  newImageTag(): string {
    return this.#imagePrefix + newId().toLowerCase();
  }

  /** Podman puts a registry before the name. */
  isOwnImageTag(tag: string): boolean {
    return tag.slice(tag.lastIndexOf('/') + 1).startsWith(this.#imagePrefix);
  }
}

/** A copy of a helper has the label too, but a different name. */
export function isHelper(labels: StoredLabels, name: string): boolean {
  return labelValue(labels, HELPER_LABEL) === name;
}

/** Null if it is not a helper. */
export function helperNameOf({ facts }: Container | Volume): string | null {
  const name = 'containerName' in facts ? facts.containerName : facts.volumeName.split('/').at(-1);
  return name && isHelper(facts.labels, name) ? name : null;
}
