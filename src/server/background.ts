/** Starts work that runs until its signal is aborted, and returns a function that stops it. */
export function runInBackground(work: (signal: AbortSignal) => Promise<void>): () => Promise<void> {
  const stopped = new AbortController();
  const running = work(stopped.signal);
  return () => {
    stopped.abort();
    return running;
  };
}
