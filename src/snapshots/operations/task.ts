import { InvalidArchive } from '../../engines/tar.js';
import { codeOf, isDiskFull, messageOf, PortolanError } from '../../model/errors.js';
import type { Meter } from '../access/worker-client.js';
import type { Records } from '../catalog.js';
import type { AnyRecord, Operation, Warning } from '../records.js';

/** The handle through which a running operation updates its record. */
export class Task {
  readonly #records: Records;
  readonly #onChange: () => void;
  #operation: Operation;

  constructor(records: Records, operation: Operation, onChange: () => void) {
    this.#records = records;
    this.#operation = operation;
    this.#onChange = onChange;
  }

  get operation(): Operation {
    return this.#operation;
  }

  /** Stores the change and `others` atomically. */
  async commit(changes: Partial<Operation>, ...others: AnyRecord[]): Promise<void> {
    await this.#records.put({ ...this.#operation, ...changes }, ...others);
    this.setInMemory(changes);
  }

  setInMemory(changes: Partial<Operation>): void {
    this.#operation = { ...this.#operation, ...changes };
    this.#records.setInMemory(this.#operation);
    this.#onChange();
  }

  step(step: string): void {
    this.setInMemory({ step });
  }

  warn(code: Warning['code'], message: string, resourceId: string | null = null): void {
    const others = this.#operation.warnings.filter((each) => each.message !== message);
    this.setInMemory({ warnings: [...others, { code, message, resourceId }] });
  }

  /** Starts a step that reports the bytes copied. */
  startMeteredStep(step: string, bytesTotal: number | null): Meter {
    let bytesDone = 0;
    this.setInMemory({ step, bytesDone, bytesTotal });
    return (bytes) => this.setInMemory({ bytesDone: Math.min((bytesDone += bytes), bytesTotal ?? Infinity) });
  }
}

/** Converts a failure to an error for users. Undefined for an unexpected one, which is a bug. */
export function explainFailure(error: unknown): PortolanError | undefined {
  if (isDiskFull(error)) {
    return new PortolanError(
      'LIMIT_EXCEEDED',
      "A disk is full: that of Portolan's data directory, of the engine, or of the storage. Free some space, or delete snapshots.",
    );
  }
  if (error instanceof PortolanError) return error;
  if (error instanceof InvalidArchive)
    return new PortolanError(
      'ENGINE_UNREACHABLE',
      `The engine's archive of files cannot be read: ${error.message}`,
    );
  const code = codeOf(error);
  if (!code?.startsWith('E') || code.startsWith('ERR_')) return undefined;
  const kind =
    code === 'EACCES' || code === 'EPERM' || code === 'EROFS'
      ? 'FORBIDDEN'
      : code === 'ENOENT'
        ? 'NOT_FOUND'
        : 'CONFLICT';
  return new PortolanError(kind, `A file could not be copied: ${messageOf(error)}.`);
}
