/**
 * An async generator that can be ended while it waits. A plain one queues `return()` behind its pending
 * `next()`, so a subscriber to an idle source would never be released.
 */
export function abortableIterator<T>(
  produce: (signal: AbortSignal) => AsyncGenerator<T, void>,
): AsyncIterableIterator<T> {
  const ended = new AbortController();
  const generator = produce(ended.signal);
  return {
    next: () => generator.next(),
    return() {
      ended.abort();
      return generator.return();
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
