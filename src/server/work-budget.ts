// Limits what an object count misses: objects with many aliased fields, and fields that use much CPU but return little.
import { Kind, visit, type DocumentNode } from 'graphql';
import { ObjectBudget } from '../api/object-budget.js';
import { PortolanError } from '../model/errors.js';
import type { Settings } from './settings.js';

/** This many copies of the largest field are about as large as all of an object's own fields. */
const ALIASES_PER_OBJECT = 5;
/** Reading the CPU's time is a system call, so it is made no more often than this. */
const CPU_SAMPLE_INTERVAL_MS = 50;

const weights = new WeakMap<DocumentNode, number>();

/** No object but the root can have more aliases than the document has below its root. */
function weightOf(document: DocumentNode): number {
  const aliases = new Set<string>();
  const atRoot = new Set(
    document.definitions.flatMap((each) =>
      each.kind === Kind.OPERATION_DEFINITION ? each.selectionSet.selections : [],
    ),
  );
  visit(document, {
    Field(field) {
      if (field.alias && !atRoot.has(field)) aliases.add(field.alias.value);
    },
  });
  return Math.max(1, Math.ceil(aliases.size / ALIASES_PER_OBJECT));
}

export class WorkBudget extends ObjectBudget {
  readonly #maxBusyMs: number;
  #weight = 1;
  /** The current run of synchronous work, which blocks all other requests. */
  #syncRun: { readAt: number; cpu?: NodeJS.CpuUsage } | null = null;
  #busyTimeError: PortolanError | null = null;

  constructor({ maxObjects, maxBusyTime }: Pick<Settings, 'maxObjects' | 'maxBusyTime'>) {
    super(maxObjects);
    this.#maxBusyMs = maxBusyTime;
  }

  override get limitError(): PortolanError | null {
    const error = super.limitError;
    if (!error || this.#weight === 1) return error ?? this.#busyTimeError;
    const message = `${error.message} Its aliases make each object count as ${this.#weight}.`;
    return new PortolanError('LIMIT_EXCEEDED', message);
  }

  weigh(document: DocumentNode): void {
    this.#weight = weights.get(document) ?? weightOf(document);
    weights.set(document, this.#weight);
  }

  override spend(count: number): void {
    super.spend(count * this.#weight);
    if (!this.#busyTimeError && this.#busyMs() <= this.#maxBusyMs) return;
    throw (this.#busyTimeError ??= new PortolanError(
      'LIMIT_EXCEEDED',
      `The query kept the server busy for more than ${this.#maxBusyMs} ms. Split it, or nest fewer lists.`,
    ));
  }

  /** Measured in CPU time, so that a loaded machine rejects no more queries than an idle one. */
  #busyMs(): number {
    const now = performance.now();
    if (!this.#syncRun) {
      this.#syncRun = { readAt: now };
      queueMicrotask(() => (this.#syncRun = null));
    }
    if (now - this.#syncRun.readAt < CPU_SAMPLE_INTERVAL_MS) return 0;
    this.#syncRun.readAt = now;
    return process.cpuUsage((this.#syncRun.cpu ??= process.cpuUsage())).user / 1000;
  }
}
