/** Starts work that runs until its signal is aborted, and gives the function that ends it. */
export function inBackground(work: (signal: AbortSignal) => Promise<void>): () => Promise<void> {
  const stopped = new AbortController();
  const running = work(stopped.signal);
  return () => {
    stopped.abort();
    return running;
  };
}
