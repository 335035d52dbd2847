// Bundles the command and the server, since Node takes half a millisecond for each file that it loads. Libraries stay outside.
import { defineConfig } from 'vite';

const PUBLIC = ['cli/main', 'client/index'];
/** Tests import these from the built server: to kill it at a chosen step, or to run them as another user. */
const TESTED = [
  'cli/doctor',
  'engines/connect',
  'engines/containerd/client',
  'engines/discovery/locate',
  'engines/lxc/client',
  'engines/lxd/client',
  'snapshots/operations/maintenance',
  'snapshots/worker/channel',
  'store/record-store',
];

export default defineConfig({
  logLevel: 'error',
  ssr: { external: true },
  build: {
    ssr: true,
    target: 'node20',
    emptyOutDir: false,
    rolldownOptions: {
      input: Object.fromEntries([...PUBLIC, ...TESTED].map((name) => [name, `src/${name}.ts`])),
      output: { chunkFileNames: 'chunks/[name]-[hash].js' },
    },
  },
});
