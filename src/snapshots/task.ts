import { codeOf, messageOf, PortolanError } from '../model/errors.js';
import type { Records } from './catalog.js';
import type { AnyRecord, Operation } from './records.js';
import type { Meter } from './trees/entry.js';

/** One operation, as the code that carries it out sees it. */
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

  /** Stores the change together with `others`, all or none. */
  async commit(changes: Partial<Operation>, ...others: AnyRecord[]): Promise<void> {
    await this.#records.put({ ...this.#operation, ...changes }, ...others);
    this.show(changes);
  }

  show(changes: Partial<Operation>): void {
    this.#operation = { ...this.#operation, ...changes };
    this.#records.show(this.#operation);
    this.#onChange();
  }

  step(step: string): void {
    this.show({ step });
  }

  /** Starts a step that copies. */
  metered(step: string, bytesTotal: number | null): Meter {
    let bytesDone = 0;
    this.show({ step, bytesDone, bytesTotal });
    return (bytes) => this.show({ bytesDone: Math.min((bytesDone += bytes), bytesTotal ?? Infinity) });
  }
}

/** Undefined for a bug. */
export function explainFailure(error: unknown): PortolanError | undefined {
  if (/ENOSPC|EDQUOT|SQLITE_FULL|no space left|disk is full/i.test(`${codeOf(error)} ${messageOf(error)}`)) {
    return new PortolanError(
      'LIMIT_EXCEEDED',
      "A disk is full: that of Portolan's data directory, of the engine, or of the storage. Free some space, or delete snapshots.",
    );
  }
  if (error instanceof PortolanError) return error;
  const code = codeOf(error);
  if (!code?.startsWith('E') || code.startsWith('ERR_')) return undefined;
  const kind =
    code === 'EACCES' || code === 'EPERM' || code === 'EROFS'
      ? 'FORBIDDEN'
      : code === 'ENOENT'
        ? 'NOT_FOUND'
        : 'CONFLICT';
  return new PortolanError(
    kind,
    `A file could not be copied: ${messageOf(error).replaceAll(/\/proc\/\d+\/fd\/\d+\/?/g, '')}.`,
  );
}
