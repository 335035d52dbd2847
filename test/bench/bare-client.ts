// A minimal client that queries Docker directly: Node's HTTP client with keep-alive.
import { Agent, request, type IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import pLimit from 'p-limit';

export class BareClient {
  readonly #agent = new Agent({ keepAlive: true });

  constructor(readonly socketPath: string) {}

  async call(method: string, path: string, body?: object) {
    const response = await this.#send(method, path, body);
    const reply = await text(response);
    if (response.statusCode! >= 400) throw new Error(`${method} ${path}: ${reply}`);
    return reply && JSON.parse(reply);
  }

  inspect(id: string) {
    return this.call('GET', `/containers/${id}/json`);
  }

  async inspectAll() {
    const listed: any[] = await this.call('GET', '/containers/json?all=true');
    return pLimit(8).map(listed, ({ Id }) => this.inspect(Id));
  }

  /** Inspects the container of each event, until the returned function is called. */
  async follow(onName: (name: string) => void) {
    const events = await this.#send('GET', '/events');
    createInterface(events)
      .on(
        'line',
        (line) => void this.inspect(JSON.parse(line).Actor.ID).then(({ Name }) => onName(Name.slice(1))),
      )
      .on('error', () => {});
    return () => void events.destroy();
  }

  #send(method: string, path: string, body?: object) {
    const options = { socketPath: this.socketPath, agent: this.#agent, method, path };
    return new Promise<IncomingMessage>((resolve, reject) =>
      request({ ...options, headers: { 'content-type': 'application/json' } }, resolve)
        .on('error', reject)
        .end(JSON.stringify(body)),
    );
  }
}
