// Sends calls to other servers as jobs in the database, and answers theirs.
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Changelog } from '../changelog/changelog.js';
import { PortolanError, type ErrorCode } from '../model/errors.js';
import { newId } from '../model/ids.js';
import type { ServerInfo } from '../store/cluster-store.js';
import type { Jobs } from '../store/jobs.js';
import type { Leases } from './leases.js';

/** For an answer that was lost although both servers kept running. */
const DEADLINE_MS = 5 * 60_000;
/** The sender of an older request may have seen this server's leases expire, and reported a failure. */
const LATE_MS = 6000;
const [REPLY_ATTEMPTS, REPLY_RETRY_MS] = [20, 500];

export interface RemoteCall<Context, Input, Output> {
  readonly name: string;
  readonly run: (context: Context, input: Input) => Promise<Output>;
}

interface Failure {
  readonly code: ErrorCode | null;
  readonly message: string;
  readonly details?: Record<string, unknown>;
}

type Request = { readonly id: string; readonly call: string; readonly input: unknown };
type Reply = { readonly id: string; readonly output?: unknown; readonly failure?: Failure };

/** One job. The receiver first catches up to the sender's head, so that both have the same resources. */
interface CallBatch {
  readonly from: string;
  readonly head: number;
  readonly messages: readonly (Request | Reply)[];
}

interface Pending {
  readonly holder: ServerInfo;
  readonly processEpoch: number | undefined;
  readonly sentAt: number;
  readonly resolve: (output: unknown) => void;
  readonly reject: (error: unknown) => void;
}

export class RemoteCalls {
  readonly #handlers = new Map<string, (input: unknown) => Promise<unknown>>();
  readonly #pending = new Map<string, Pending>();
  readonly #outboxes = new Map<string, { messages: (Request | Reply)[]; sent: Promise<void> }>();
  readonly #jobs: Jobs | undefined;

  constructor(
    readonly changelog: Changelog,
    readonly leases: Leases,
    readonly logger: Logger,
  ) {
    this.#jobs = changelog.store.clusterStore?.jobs;
  }

  /** Lets other servers make these calls. */
  serve<Context>(context: Context, calls: readonly RemoteCall<Context, never, unknown>[]): void {
    for (const { name, run } of calls) this.#handlers.set(name, (input) => run(context, input as never));
  }

  /** Processes this server's jobs, and rejects calls that can no longer be answered, until the signal is aborted. */
  async run(signal: AbortSignal): Promise<void> {
    const receive = (text: string, ageMs: number): void =>
      void this.#receive(text, ageMs > LATE_MS).catch((error: unknown) =>
        this.logger.error(error, 'A job cannot be read'),
      );
    const working = this.#jobs?.work(this.leases.self.id, receive, signal);
    while (!signal.aborted) {
      await this.leases.waitForHeartbeat(signal);
      for (const { holder, processEpoch, sentAt, reject } of this.#pending.values()) {
        const isUnanswered =
          this.leases.processEpochOf(holder.id) !== processEpoch || performance.now() - sentAt > DEADLINE_MS;
        if (this.leases.problem || isUnanswered || signal.aborted)
          reject(this.leases.problem ?? noAnswerError(holder));
      }
    }
    await working;
  }

  call(holder: ServerInfo, name: string, input: unknown): Promise<unknown> {
    const id = newId();
    return new Promise((resolve, reject) => {
      if (this.leases.problem) throw this.leases.problem;
      this.#pending.set(id, {
        holder,
        processEpoch: this.leases.processEpochOf(holder.id),
        sentAt: performance.now(),
        resolve,
        reject,
      });
      this.#enqueue(holder.id, { id, call: name, input }).catch(reject);
    }).finally(() => this.#pending.delete(id));
  }

  /** Batches one event loop turn's messages to a server into one job: a query on 1,000 containers makes 1,000 calls. */
  #enqueue(serverId: string, message: Request | Reply): Promise<void> {
    const messages: (Request | Reply)[] = [];
    const outbox = this.#outboxes.get(serverId) ?? { messages, sent: this.#send(serverId, messages) };
    this.#outboxes.set(serverId, outbox);
    outbox.messages.push(message);
    return outbox.sent;
  }

  async #send(serverId: string, messages: CallBatch['messages']): Promise<void> {
    await setImmediate();
    this.#outboxes.delete(serverId);
    const batch: CallBatch = { from: this.leases.self.id, head: this.changelog.live.head, messages };
    await this.#jobs?.send(serverId, JSON.stringify(batch));
  }

  async #receive(text: string, isLate: boolean): Promise<void> {
    const { from, head, messages } = JSON.parse(text) as CallBatch;
    const caughtUp = this.changelog.replicator.catchUpTo(head);
    await Promise.allSettled(
      messages.map(async (message) => {
        if ('call' in message) return this.#reply(from, await this.#answer(message, caughtUp, isLate));
        const pending = this.#pending.get(message.id);
        const outcome = caughtUp.then(() => (message.failure ? raise(message.failure) : message.output));
        return outcome.then(pending?.resolve, pending?.reject);
      }),
    );
  }

  /** The caller waits for as long as this server's leases last, so a short outage here must not lose the reply. */
  async #reply(serverId: string, reply: Reply, attempts = REPLY_ATTEMPTS): Promise<void> {
    await this.#enqueue(serverId, reply).catch(async () => {
      await sleep(REPLY_RETRY_MS, undefined, { ref: false });
      if (attempts > 1) await this.#reply(serverId, reply, attempts - 1);
    });
  }

  async #answer(
    { id, call: name, input }: Request,
    caughtUp: Promise<void>,
    isLate: boolean,
  ): Promise<Reply> {
    const { self } = this.leases;
    try {
      await caughtUp;
      if (isLate) throw noAnswerError(self);
      const run = this.#handlers.get(name);
      if (!run) throw new PortolanError('UNSUPPORTED', `The server ${self.name} cannot do that. Upgrade it.`);
      return { id, output: await run(input) };
    } catch (error) {
      if (error instanceof PortolanError)
        return { id, failure: { code: error.code, message: error.message, details: error.extensions } };
      this.logger.error(error, `The call ${name} failed`);
      return { id, failure: { code: null, message: `The log of the server ${self.name} has the cause.` } };
    }
  }
}

function raise({ code, message, details }: Failure): never {
  throw code ? new PortolanError(code, message, details) : new Error(message);
}

function noAnswerError({ name }: ServerInfo): PortolanError {
  return new PortolanError(
    'ENGINE_UNREACHABLE',
    `The server ${name}, which holds it, did not answer. Try again.`,
  );
}
