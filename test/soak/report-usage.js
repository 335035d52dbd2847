// Preloaded into a server. On SIGUSR2 it prints the process's resource usage after garbage collection.
process.on('SIGUSR2', () => void report());

async function report() {
  // Native memory is freed by finalizers, which run after a collection.
  for (let pass = 0; pass < 3; pass++)
    await new Promise((resolve) => setTimeout(resolve, 50, globalThis.gc()));
  const { heapUsed, external, rss } = process.memoryUsage();
  console.log(JSON.stringify({ heapMb: (heapUsed + external) / 2 ** 20, residentMb: rss / 2 ** 20 }));
}
