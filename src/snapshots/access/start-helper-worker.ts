// Starts the tree worker in a helper container.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { HelperSource } from '../../engines/snapshot-driver.js';
import { PortolanError } from '../../model/errors.js';
import { snapshotDriverOf, volumeAccessOf, type SnapshotContext } from '../context.js';
import { DEFAULT_HELPER_IMAGE } from './helpers.js';
import { ownNodeImageOf } from './own-node-image.js';
import { PROGRAM, type WorkerProcess } from './spawn-worker.js';

const KOFFI_DIRECTORY = dirname(createRequire(import.meta.url).resolve('koffi'));
/** The directory of koffi's binary for each OCI architecture. */
const KOFFI_BUILDS: Readonly<Record<string, string>> = {
  amd64: 'linux_x64',
  arm64: 'linux_arm64',
  arm: 'linux_armhf',
  riscv64: 'linux_riscv64d',
};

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
