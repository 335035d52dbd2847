// Portolan's own package. It is found by name, since a module's own path differs between `src` and the bundle.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);
const MANIFEST_PATH = require.resolve('portolan/package.json');

export const PACKAGE = require(MANIFEST_PATH) as { readonly version: string; readonly description: string };

export const packagePath = (path: string): string => join(dirname(MANIFEST_PATH), path);
