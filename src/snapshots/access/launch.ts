// Starts the tree worker, as a child process or in a helper container.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { HelperProcess, HelperSource } from '../../engines/snapshot-driver.js';
import { PortolanError } from '../../model/errors.js';
import { snapshotDriverOf, volumeAccessOf, type SnapshotContext } from '../context.js';
import { DEFAULT_HELPER_IMAGE } from './helpers.js';
import { ownNodeImageOf } from './own-node-image.js';

/** Resolves to the same file from `src` and from `dist`. */
const PROGRAM = fileURLToPath(new URL('../../../dist/tree-worker.cjs', import.meta.url));
const KOFFI_DIRECTORY = dirname(createRequire(import.meta.url).resolve('koffi'));
/** Node 24's default would let short-lived objects take 150 MB. */
const YOUNG_HEAP_FLAG = '--max-semi-space-size=4';
/** The directory of koffi's binary for each OCI architecture. */
const KOFFI_BUILDS: Readonly<Record<string, string>> = {
  amd64: 'linux_x64',
  arm64: 'linux_arm64',
  arm: 'linux_armhf',
  riscv64: 'linux_riscv64d',
};

export interface WorkerProcess extends HelperProcess {
  /** Resolves once it can write no more. */
  stop(): Promise<void>;
}

export function spawnWorker(): WorkerProcess {
  // No environment, since NODE_OPTIONS is meant for the server.
  const child = spawn(process.execPath, [YOUNG_HEAP_FLAG, PROGRAM], { cwd: '/', env: {} });
  let stderr = '';
  child.stderr.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-500)));
  const closed = once(child, 'close').catch((error: unknown) => (stderr = String(error)));
  async function* output(): AsyncGenerator<Buffer, void> {
    yield* child.stdout;
    await closed;
    const reason = stderr.trim().replaceAll('\n', '; ') || child.signalCode;
    throw new PortolanError('ENGINE_UNREACHABLE', `The process that copies files has ended (${reason}).`);
  }
  return {
    input: child.stdin,
    output: output(),
    async stop() {
      child.kill('SIGKILL');
      child.stdout.destroy();
      await closed;
    },
  };
}

export async function startHelperWorker(
  context: SnapshotContext,
  runtimeId: string,
  sources: readonly HelperSource[],
  hasDefaultUsers: boolean,
): Promise<WorkerProcess> {
  const { helpers } = context;
  const [driver, access, name] = [
    snapshotDriverOf(context, runtimeId),
    volumeAccessOf(context, runtimeId),
    helpers.reserveName(),
  ];
  // A helper that cannot be removed now is cleaned up later.
  const remove = async (): Promise<void> => {
    await driver.removeHelper?.(name).catch(() => {});
    helpers.releaseName(name);
  };
  try {
    const helper = await access.startHelper({
      name,
      image: helpers.image,
      fallbackImage: helpers.image === DEFAULT_HELPER_IMAGE ? ownNodeImageOf(KOFFI_DIRECTORY) : undefined,
      sources,
      hasDefaultUsers,
      readProgram,
    });
    return { ...helper, stop: () => remove().then(() => void helper.input.destroy()) };
  } catch (error) {
    await remove();
    throw error;
  }
}

async function readProgram(architecture: string): Promise<Map<string, Buffer>> {
  const build = KOFFI_BUILDS[architecture];
  if (!build) throw new PortolanError('UNSUPPORTED', `A helper container cannot run on ${architecture}.`);
  const files = new Map([['tree-worker.cjs', await readFile(PROGRAM)]]);
  for (const path of ['index.js', `build/koffi/${build}/koffi.node`])
    files.set(`node_modules/koffi/${path}`, await readFile(join(KOFFI_DIRECTORY, path)));
  return files;
}
