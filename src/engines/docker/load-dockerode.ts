// Loads dockerode without its gRPC and SSH clients, which are 150 files that no call of ours needs.
import { createRequire, Module } from 'node:module';
import { dirname, join } from 'node:path';
import type ModemClass from 'docker-modem';
import type DockerodeClass from 'dockerode';

const require = createRequire(import.meta.url);

/** For a file beside the package's main one that exports one function. It is then loaded at the first call of that. */
function deferFile(packageName: string, name: string): void {
  const path = join(dirname(require.resolve(packageName)), name);
  const exports = (...args: unknown[]): unknown => {
    if (require.cache[path]?.exports === exports) delete require.cache[path];
    return (require(path) as typeof exports)(...args);
  };
  require.cache[path] ??= Object.assign(new Module(path), { exports, loaded: true });
}

deferFile('dockerode', 'session.js');
deferFile('docker-modem', 'ssh.js');

export const Dockerode = require('dockerode') as typeof DockerodeClass;
export const Modem = require('docker-modem') as typeof ModemClass;
