// Bundles the two database clients with the parts of @prisma/client that they use. That package has 72 MB, most of
// it for other databases, so it is needed only to build.
import { defineConfig } from 'vite';

export default defineConfig({
  logLevel: 'error',
  ssr: { noExternal: ['@prisma/client'], external: ['@prisma/client-runtime-utils'] },
  build: {
    ssr: true,
    outDir: 'dist/store/generated',
    license: { fileName: 'licenses.txt' },
    rolldownOptions: {
      input: {
        'sqlite/client': 'src/store/generated/sqlite/client.ts',
        'postgresql/client': 'src/store/generated/postgresql/client.ts',
      },
    },
  },
});
