// Starts the tree worker as a child process.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import type { FileHandle } from 'node:fs/promises';
import type { HelperProcess } from '../../engines/snapshot-driver.js';
import { PortolanError } from '../../model/errors.js';
import { packagePath } from '../../model/package.js';
import { TRANSFER_VARIABLE, TransferFile } from '../worker/transfer-file.js';

export const PROGRAM = packagePath('dist/tree-worker.cjs');
/** Node 24's default would let short-lived objects take 150 MB. */
const YOUNG_HEAP_FLAG = '--max-semi-space-size=4';

export interface WorkerProcess extends HelperProcess {
  readonly canReadRepository?: true;
  readonly transferFile?: TransferFile;
  /** Resolves once it can write no more. */
  stop(): Promise<void>;
}

/** `transfer` becomes the worker's transfer file, and `stop` closes it. */
export function spawnWorker(transfer: FileHandle | undefined): WorkerProcess {
  const child = spawn(process.execPath, [YOUNG_HEAP_FLAG, PROGRAM], {
    cwd: '/',
    // Not the server's environment, since NODE_OPTIONS is meant for the server alone.
    env: transfer ? { [TRANSFER_VARIABLE]: '3' } : {},
    stdio: ['pipe', 'pipe', 'pipe', transfer?.fd ?? 'ignore'],
  }) as ChildProcessWithoutNullStreams;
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
    canReadRepository: true,
    transferFile: transfer && new TransferFile(transfer),
    input: child.stdin,
    output: output(),
    async stop() {
      child.kill('SIGKILL');
      child.stdout.destroy();
      await closed;
      await transfer?.close();
    },
  };
}
