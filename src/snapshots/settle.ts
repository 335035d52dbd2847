/** Like `Promise.all`, but waits for every promise to settle before it rejects. */
export async function settleAll<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
