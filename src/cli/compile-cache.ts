// Node's cache of compiled modules, which shortens the server's start. Node 20 has none.
import module from 'node:module';
import envPaths from 'env-paths';

const { enableCompileCache, flushCompileCache } = module as {
  enableCompileCache?: (directory: string) => void;
  flushCompileCache?: () => void;
};

/** Applies to what is imported afterwards. Node's default directory is a temporary one, which other users can write to. */
export function openCompileCache(): void {
  enableCompileCache?.(process.env.NODE_COMPILE_CACHE || envPaths('portolan', { suffix: '' }).cache);
}

/** Node holds the cache in memory until this is called, or the process ends. */
export function writeCompileCache(): void {
  flushCompileCache?.();
}
