// Bundles the tree worker into one file, which can be copied into a helper container.
import { defineConfig } from 'vite';

export default defineConfig({
  logLevel: 'error',
  ssr: { noExternal: true, external: ['koffi'] },
  build: {
    ssr: 'src/snapshots/worker/main.ts',
    target: 'node20',
    emptyOutDir: false,
    rolldownOptions: { output: { format: 'cjs', entryFileNames: 'tree-worker.cjs' } },
  },
});
