// A subscriber that behaves as the manual says: whenever its connection ends, it resumes from its last revision.
import { once } from 'node:events';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import split from 'split2';
import type { Transport } from '../support/client.js';
import { subscribeRaw } from '../support/raw-subscriber.js';

interface Wire {
  pause(): unknown;
  resume(): unknown;
  cut(): unknown;
  closed: Promise<unknown>;
}

interface Subscription {
  url(): string;
  payload(): { query: string; variables: object };
  take(item: any): void;
}

export class Follower {
  readonly errors: unknown[] = [];
  #wire: Wire | undefined;
  #away: Promise<unknown> | undefined;
  #isOver = false;

  constructor(
    readonly transport: Transport,
    readonly subscription: Subscription,
  ) {
    void this.#keepFollowing();
  }

  stall = () => this.#wire?.pause();
  resume = () => this.#wire?.resume();

  leave(forMs: number) {
    this.#away = sleep(forMs);
    this.#wire?.cut();
  }

  close() {
    this.#isOver = true;
    this.#wire?.cut();
  }

  async #keepFollowing() {
    while (!this.#isOver) {
      const opening = this.transport === 'SSE' ? this.#openEventSource() : this.#openSocket();
      this.#wire = await opening.catch(() => undefined);
      if (this.#isOver) this.#wire?.cut();
      await this.#wire?.closed;
      await Promise.all([sleep(50), this.#away]);
    }
  }

  #take({ data, errors }: any) {
    if (data) this.subscription.take(Object.values(data)[0]);
    if (errors || !data) this.errors.push(errors);
  }

  async #openSocket(): Promise<Wire> {
    const socket = await subscribeRaw(this.subscription.url(), this.subscription.payload(), (bytes) => {
      const { type, payload } = JSON.parse(String(bytes));
      this.#take(type === 'next' ? payload : { errors: payload ?? type });
    });
    const closed = new Promise((resolve) => socket.on('close', resolve));
    return {
      pause: () => socket.pause(),
      resume: () => socket.resume(),
      cut: () => socket.terminate(),
      closed,
    };
  }

  async #openEventSource(): Promise<Wire> {
    const headers = { accept: 'text/event-stream', 'content-type': 'application/json' };
    const call = request(`${this.subscription.url()}/graphql`, { method: 'POST', headers, agent: false });
    const closed = new Promise((resolve) => call.on('error', () => {}).on('close', resolve));
    const [response] = await once(call.end(JSON.stringify(this.subscription.payload())), 'response');
    const lines = response.on('error', () => {}).pipe(split());
    lines.on('data', (line: string) => line.startsWith('data: {') && this.#take(JSON.parse(line.slice(6))));
    // What it had not read by then is lost, as with a real client.
    void closed.then(() => lines.removeAllListeners('data').destroy());
    return { pause: () => lines.pause(), resume: () => lines.resume(), cut: () => call.destroy(), closed };
  }
}
