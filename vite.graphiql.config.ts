// Bundles the script that signs GraphiQL's page in. The server puts it into that page, ahead of GraphiQL's own.
import { defineConfig } from 'vite';

export default defineConfig({
  logLevel: 'error',
  build: {
    emptyOutDir: false,
    rolldownOptions: {
      input: 'src/web/graphiql-sign-in.ts',
      output: { format: 'iife', entryFileNames: 'graphiql-sign-in.js' },
    },
  },
});
