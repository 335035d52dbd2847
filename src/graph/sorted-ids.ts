/** A set of ids in ascending order. New ids are nearly always the highest, so adding one is an append. */
export class SortedIds {
  readonly #ids: string[] = [];

  get size(): number {
    return this.#ids.length;
  }

  add(id: string): void {
    if (id > (this.#ids.at(-1) ?? '')) return void this.#ids.push(id);
    const index = this.#firstAbove(id);
    if (this.#ids[index - 1] !== id) this.#ids.splice(index, 0, id);
  }

  delete(id: string): void {
    const index = this.#firstAbove(id) - 1;
    if (this.#ids[index] === id) this.#ids.splice(index, 1);
  }

  /** A copy of the ids above `id`, at most `limit` of them. */
  above(id = '', limit = Infinity): string[] {
    const start = this.#firstAbove(id);
    return this.#ids.slice(start, start + limit);
  }

  #firstAbove(id: string): number {
    let [low, high] = [0, this.#ids.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#ids[middle] ?? '') > id) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
