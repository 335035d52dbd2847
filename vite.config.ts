// Builds the dashboard.
import { defineConfig } from 'vite';

export default defineConfig({
  root: 'src/web',
  // Relative, so that it also works below a proxy's path.
  base: './',
  logLevel: 'error',
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    license: { fileName: 'licenses.txt' },
    // The page's policy allows no `data:` URL.
    assetsInlineLimit: 0,
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
  },
});
