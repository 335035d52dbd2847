// What counting objects misses: objects that aliases make wide, and fields that cost much and give little.
import { Kind, visit, type DocumentNode } from 'graphql';
import { ObjectBudget } from '../api/object-budget.js';
import { PortolanError } from '../model/errors.js';
import type { Settings } from './settings.js';

/** That many copies of the largest field are about as much as all of an object's own fields. */
const ALIASES_PER_OBJECT = 5;
/** Reading the CPU's time is a system call, so it is made no more often than this. */
const READING_INTERVAL_MS = 50;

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
  /** The run of synchronous work that is under way, during which nobody else is answered. */
  #stretch: { readAt: number; cpu?: NodeJS.CpuUsage } | null = null;
  #overtime: PortolanError | null = null;

  constructor({ maxObjects, maxBusyTime }: Pick<Settings, 'maxObjects' | 'maxBusyTime'>) {
    super(maxObjects);
    this.#maxBusyMs = maxBusyTime;
  }

  override get overdraft(): PortolanError | null {
    const error = super.overdraft;
    if (!error || this.#weight === 1) return error ?? this.#overtime;
    const message = `${error.message} Its aliases make each object count as ${this.#weight}.`;
    return new PortolanError('LIMIT_EXCEEDED', message);
  }

  weigh(document: DocumentNode): void {
    this.#weight = weights.get(document) ?? weightOf(document);
    weights.set(document, this.#weight);
  }

  override spend(count: number): void {
    super.spend(count * this.#weight);
    if (!this.#overtime && this.#busyMs() <= this.#maxBusyMs) return;
    throw (this.#overtime ??= new PortolanError(
      'LIMIT_EXCEEDED',
      `The query kept the server busy for more than ${this.#maxBusyMs} ms. Split it, or nest fewer lists.`,
    ));
  }

  /** By the CPU's time, so that a crowded machine refuses no more than an idle one. */
  #busyMs(): number {
    const now = performance.now();
    if (!this.#stretch) {
      this.#stretch = { readAt: now };
      queueMicrotask(() => (this.#stretch = null));
    }
    if (now - this.#stretch.readAt < READING_INTERVAL_MS) return 0;
    this.#stretch.readAt = now;
    return process.cpuUsage((this.#stretch.cpu ??= process.cpuUsage())).user / 1000;
  }
}
