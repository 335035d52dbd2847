// A subscriber that behaves as the manual says: whenever its connection ends, it resumes from its last revision.
import { once } from 'node:events';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import split from 'split2';
import type { Transport } from '../support/client.js';
import { subscribeRaw } from '../support/raw-subscriber.js';

interface Connection {
  pause(): unknown;
  resume(): unknown;
  cut(): unknown;
  closed: Promise<unknown>;
}

interface Subscription {
  url(): string;
  payload(): { query: string; variables: object };
  onItem(item: any): void;
}

export class ResumingSubscriber {
  readonly errors: unknown[] = [];
  #connection: Connection | undefined;
  #reconnectDelay: Promise<unknown> | undefined;
  #isClosed = false;

  constructor(
    readonly transport: Transport,
    readonly subscription: Subscription,
  ) {
    void this.#run();
  }

  stall = () => this.#connection?.pause();
  resume = () => this.#connection?.resume();

  disconnect(forMs: number) {
    this.#reconnectDelay = sleep(forMs);
    this.#connection?.cut();
  }

  close() {
    this.#isClosed = true;
    this.#connection?.cut();
  }

  async #run() {
    while (!this.#isClosed) {
      const opening = this.transport === 'SSE' ? this.#openEventSource() : this.#openSocket();
      this.#connection = await opening.catch(() => undefined);
      if (this.#isClosed) this.#connection?.cut();
      await this.#connection?.closed;
      await Promise.all([sleep(50), this.#reconnectDelay]);
    }
  }

  #onItem({ data, errors }: any) {
    if (data) this.subscription.onItem(Object.values(data)[0]);
    if (errors || !data) this.errors.push(errors);
  }

  async #openSocket(): Promise<Connection> {
    const socket = await subscribeRaw(this.subscription.url(), this.subscription.payload(), (bytes) => {
      const { type, payload } = JSON.parse(String(bytes));
      this.#onItem(type === 'next' ? payload : { errors: payload ?? type });
    });
    const closed = new Promise((resolve) => socket.on('close', resolve));
    return {
      pause: () => socket.pause(),
      resume: () => socket.resume(),
      cut: () => socket.terminate(),
      closed,
    };
  }

  async #openEventSource(): Promise<Connection> {
    const headers = { accept: 'text/event-stream', 'content-type': 'application/json' };
    const call = request(`${this.subscription.url()}/graphql`, { method: 'POST', headers, agent: false });
    const closed = new Promise((resolve) => call.on('error', () => {}).on('close', resolve));
    const [response] = await once(call.end(JSON.stringify(this.subscription.payload())), 'response');
    const lines = response.on('error', () => {}).pipe(split());
    lines.on('data', (line: string) => line.startsWith('data: {') && this.#onItem(JSON.parse(line.slice(6))));
    // Unread data is lost, as with a real client.
    void closed.then(() => lines.removeAllListeners('data').destroy());
    return { pause: () => lines.pause(), resume: () => lines.resume(), cut: () => call.destroy(), closed };
  }
}
