// Starts the tree worker as a child process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { HelperProcess } from '../../engines/snapshot-driver.js';
import { PortolanError } from '../../model/errors.js';

/** Resolves to the same file from `src` and from `dist`. */
export const PROGRAM = fileURLToPath(new URL('../../../dist/tree-worker.cjs', import.meta.url));
/** Node 24's default would let short-lived objects take 150 MB. */
const YOUNG_HEAP_FLAG = '--max-semi-space-size=4';

export interface WorkerProcess extends HelperProcess {
  readonly canReadRepository?: true;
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
    canReadRepository: true,
    input: child.stdin,
    output: output(),
    async stop() {
      child.kill('SIGKILL');
      child.stdout.destroy();
      await closed;
    },
  };
}
