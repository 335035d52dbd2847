// The one seam for work that only a holder can do: a call where that is this server, and a job where it is another.
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Ledger } from '../ledger/ledger.js';
import { PortolanError, type ErrorCode } from '../model/errors.js';
import { newId } from '../model/ids.js';
import type { Peer } from '../store/commons.js';
import type { Jobs } from '../store/jobs.js';
import type { Peers } from './peers.js';

/** For an answer that was lost although both servers kept running. */
const DEADLINE_MS = 5 * 60_000;
/** The sender of an older request may have seen this server's leases expire, and reported a failure. */
const LATE_MS = 6000;
const [REPLY_ATTEMPTS, REPLY_RETRY_MS] = [20, 500];

/** Its input and output are plain data, and name resources by their ids. */
export interface Errand<Context, Input, Output> {
  readonly name: string;
  readonly run: (context: Context, input: Input) => Promise<Output>;
}

export function errand<Context, Input, Output>(
  name: string,
  run: (context: Context, input: Input) => Promise<Output>,
): Errand<Context, Input, Output> {
  return { name, run };
}

interface Failure {
  readonly code: ErrorCode | null;
  readonly message: string;
  readonly details?: Record<string, unknown>;
}

type Request = { readonly id: string; readonly errand: string; readonly input: unknown };
type Reply = { readonly id: string; readonly output?: unknown; readonly failure?: Failure };

/** One job. Its receiver first brings its graph to the sender's head, so that both speak of the same resources. */
interface Letter {
  readonly from: string;
  readonly head: number;
  readonly messages: readonly (Request | Reply)[];
}

interface Pending {
  readonly holder: Peer;
  readonly run: number | undefined;
  readonly sentAt: number;
  readonly resolve: (output: unknown) => void;
  readonly reject: (error: unknown) => void;
}

export class Errands {
  readonly #served = new Map<string, (input: unknown) => Promise<unknown>>();
  readonly #pending = new Map<string, Pending>();
  readonly #outboxes = new Map<string, { messages: (Request | Reply)[]; sent: Promise<void> }>();
  readonly #jobs: Jobs | undefined;

  constructor(
    readonly ledger: Ledger,
    readonly peers: Peers,
    readonly logger: Logger,
  ) {
    this.#jobs = ledger.store.commons?.jobs;
  }

  /** Lets other servers ask for these. */
  serve<Context>(context: Context, errands: readonly Errand<Context, never, unknown>[]): void {
    for (const { name, run } of errands) this.#served.set(name, (input) => run(context, input as never));
  }

  /** Runs it where the first of `subjects` that has a holder is held, else here. The graph then has what it wrote. */
  run<Context, Input, Output>(
    subjects: readonly string[],
    { name, run }: Errand<Context, Input, Output>,
    context: Context,
    input: Input,
  ): Promise<Output> {
    const holder = this.peers.elsewhere(...subjects);
    return holder ? (this.#ask(holder, name, input) as Promise<Output>) : run(context, input);
  }

  /** Takes this server's jobs, and gives up on answers that cannot come, until the signal. */
  async work(signal: AbortSignal): Promise<void> {
    const receive = (text: string, ageMs: number): void =>
      void this.#receive(text, ageMs > LATE_MS).catch((error: unknown) =>
        this.logger.error(error, 'A job cannot be read'),
      );
    const working = this.#jobs?.work(this.peers.self.id, receive, signal);
    while (!signal.aborted) {
      await this.peers.nextNews(signal);
      for (const { holder, run, sentAt, reject } of this.#pending.values()) {
        const isSilent = this.peers.runOf(holder.id) !== run || performance.now() - sentAt > DEADLINE_MS;
        if (this.peers.problem || isSilent || signal.aborted) reject(this.peers.problem ?? silenceOf(holder));
      }
    }
    await working;
  }

  #ask(holder: Peer, name: string, input: unknown): Promise<unknown> {
    const id = newId();
    return new Promise((resolve, reject) => {
      if (this.peers.problem) throw this.peers.problem;
      this.#pending.set(id, {
        holder,
        run: this.peers.runOf(holder.id),
        sentAt: performance.now(),
        resolve,
        reject,
      });
      this.#post(holder.id, { id, errand: name, input }).catch(reject);
    }).finally(() => this.#pending.delete(id));
  }

  /** All that one turn has for a server goes as one job, since a question about 1,000 containers is 1,000 errands. */
  #post(serverId: string, message: Request | Reply): Promise<void> {
    const messages: (Request | Reply)[] = [];
    const outbox = this.#outboxes.get(serverId) ?? { messages, sent: this.#send(serverId, messages) };
    this.#outboxes.set(serverId, outbox);
    outbox.messages.push(message);
    return outbox.sent;
  }

  async #send(serverId: string, messages: Letter['messages']): Promise<void> {
    await setImmediate();
    this.#outboxes.delete(serverId);
    const letter: Letter = { from: this.peers.self.id, head: this.ledger.head, messages };
    await this.#jobs?.send(serverId, JSON.stringify(letter));
  }

  async #receive(text: string, isLate: boolean): Promise<void> {
    const { from, head, messages } = JSON.parse(text) as Letter;
    const caughtUp = this.ledger.reach(head);
    await Promise.allSettled(
      messages.map(async (message) => {
        if ('errand' in message) return this.#reply(from, await this.#answer(message, caughtUp, isLate));
        const pending = this.#pending.get(message.id);
        const outcome = caughtUp.then(() => (message.failure ? raise(message.failure) : message.output));
        return outcome.then(pending?.resolve, pending?.reject);
      }),
    );
  }

  /** The asker waits for as long as this server's leases last, so a short outage here must not lose the reply. */
  async #reply(serverId: string, reply: Reply, attempts = REPLY_ATTEMPTS): Promise<void> {
    await this.#post(serverId, reply).catch(async () => {
      await sleep(REPLY_RETRY_MS, undefined, { ref: false });
      if (attempts > 1) await this.#reply(serverId, reply, attempts - 1);
    });
  }

  async #answer(
    { id, errand: name, input }: Request,
    caughtUp: Promise<void>,
    isLate: boolean,
  ): Promise<Reply> {
    const { self } = this.peers;
    try {
      await caughtUp;
      if (isLate) throw silenceOf(self);
      const run = this.#served.get(name);
      if (!run) throw new PortolanError('UNSUPPORTED', `The server ${self.name} cannot do that. Upgrade it.`);
      return { id, output: await run(input) };
    } catch (error) {
      if (error instanceof PortolanError)
        return { id, failure: { code: error.code, message: error.message, details: error.extensions } };
      this.logger.error(error, `The errand ${name} failed`);
      return { id, failure: { code: null, message: `The log of the server ${self.name} has the cause.` } };
    }
  }
}

function raise({ code, message, details }: Failure): never {
  throw code ? new PortolanError(code, message, details) : new Error(message);
}

function silenceOf({ name }: Peer): PortolanError {
  return new PortolanError(
    'ENGINE_UNREACHABLE',
    `The server ${name}, which holds it, did not answer. Try again.`,
  );
}
