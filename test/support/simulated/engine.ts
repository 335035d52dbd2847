// A fake Docker on a socket. The engine suite runs against both it and the real engines.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { hostname, release, totalmem } from 'node:os';
import type { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { Processes } from './processes.js';
import { eventReply, RELEASES, type ApiVersion } from './replies.js';
import { findRoute } from './routes.js';
import { newEngineId, Refusal, World } from './world.js';

/** Responds instead of the engine. `reply` returns the engine's normal response. */
export type Fault = (
  response: ServerResponse,
  reply: () => any,
  call: { path: string; query: URLSearchParams; body: string; bytes: Buffer },
) => unknown;

export function sendJson(response: ServerResponse, body: unknown, status = 200) {
  response.writeHead(body === undefined ? 204 : status, { 'Content-Type': 'application/json' });
  response.end(JSON.stringify(body));
}

/** What a local engine reports about this machine. */
const THIS_MACHINE = { Name: hostname(), KernelVersion: release(), MemTotal: totalmem(), DockerRootDir: '/' };

export class SimulatedEngine {
  readonly world = new World();
  readonly processes = new Processes(this.world);
  /** Each request so far, as `GET /containers/json`, and its raw URL. */
  readonly requests: { line: string; url: string; body: string }[] = [];
  /** Merged over the replies to /version and /info. */
  readonly identity: { version: object; info: object } = { version: {}, info: { ID: newEngineId() } };
  /** While true, events are lost. */
  muted = false;
  readonly #faults = new Set<{ pattern: RegExp; fault: Fault; times: number }>();
  readonly #routes: { pattern: RegExp; fault: Fault; times: number }[] = [];
  readonly #eventStreams = new Set<ServerResponse>();
  readonly #upgraded = new Set<Duplex>();
  readonly #server = createServer((request, response) => this.handle(request, response));

  constructor(
    readonly socketPath: string,
    readonly version: ApiVersion = '1.52',
  ) {
    this.world.on('event', (event) => this.muted || this.writeToEventStreams(eventReply(event, version)));
  }

  get endpoint() {
    return `unix://${this.socketPath}`;
  }

  get eventStreamCount() {
    return this.#eventStreams.size;
  }

  /** As on Docker, the default bridge gets a new id at each start. */
  async start() {
    const bridge = this.world.networks.get('bridge');
    if (bridge) bridge.Id = newEngineId();
    await once(this.#server.listen(this.socketPath), 'listening');
    return this;
  }

  async stop() {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    for (const socket of this.#upgraded) socket.destroy();
    await closed;
  }

  /** Lets `fault` answer the requests that match, and returns the function that removes it. */
  inject(pattern: RegExp, fault: Fault, times = Infinity) {
    const injected = { pattern, fault, times };
    this.#faults.add(injected);
    return () => void this.#faults.delete(injected);
  }

  /** Adds a route. A fault takes precedence over it. */
  serve(pattern: RegExp, answer: Fault) {
    this.#routes.push({ pattern, fault: answer, times: Infinity });
  }

  /** Lets `accept` take over the connection of each request that asks for an upgrade. */
  onUpgrade(accept: (socket: Duplex, path: string) => void) {
    this.#server.on('upgrade', (request, socket, head) => {
      const path = new URL(request.url!, 'http://engine').pathname.replace(/^\/v[\d.]+/, '');
      this.requests.push({ line: `${request.method} ${path}`, url: request.url!, body: '' });
      this.#upgraded.add(socket.on('close', () => this.#upgraded.delete(socket)));
      socket.on('error', () => socket.destroy());
      socket.unshift(head);
      socket.write('HTTP/1.1 101 UPGRADED\r\nConnection: Upgrade\r\nUpgrade: tcp\r\n\r\n');
      accept(socket, path);
    });
  }

  writeToEventStreams(chunk: string | Buffer) {
    for (const stream of this.#eventStreams) stream.write(chunk);
  }

  cutEventStreams() {
    for (const stream of this.#eventStreams) stream.destroy();
  }

  count(pattern: RegExp) {
    return this.requests.filter(({ line }) => pattern.test(line)).length;
  }

  /** Also serves as the listener of another server, such as one on TCP. */
  handle(request: IncomingMessage, response: ServerResponse) {
    this.#answer(request, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else sendJson(response, { message: error.message }, error instanceof Refusal ? error.status : 500);
    });
  }

  async #answer(request: IncomingMessage, response: ServerResponse) {
    const { pathname, searchParams } = new URL(request.url!, 'http://engine');
    const [, asked, path] = /^(?:\/v([\d.]+))?(.*)$/.exec(pathname)!;
    const [line, bytes] = [`${request.method} ${path}`, await buffer(request)];
    // An archive is not kept in `requests`.
    const body = bytes.includes(0) ? '' : bytes.toString();
    this.requests.push({ line, url: request.url!, body });

    const reply = () => this.#reply(line, asked, searchParams, body ? JSON.parse(body) : {});
    const injected = [...this.#faults, ...this.#routes].find(
      ({ pattern, times }) => times > 0 && pattern.test(line),
    );
    if (injected) {
      injected.times--;
      await injected.fault(response, reply, { path, query: searchParams, body, bytes });
    } else if (line === 'GET /events') {
      response.writeHead(200, { 'Content-Type': 'application/json' }).flushHeaders();
      this.#eventStreams.add(response.on('close', () => this.#eventStreams.delete(response)));
    } else if (!this.processes.answer(line, searchParams, body, response)) sendJson(response, reply());
  }

  #reply(line: string, asked: string | undefined, query: URLSearchParams, body: unknown) {
    const release = { ...RELEASES[this.version], Components: [{ Name: 'Engine' }], ...this.identity.version };
    const minor = (version: string) => Number(version.split('.')[1]);
    if (asked && (minor(asked) < minor(release.MinAPIVersion) || minor(asked) > minor(release.ApiVersion))) {
      throw new Refusal(400, `client version ${asked} is not supported`);
    }
    if (line === 'GET /_ping') return 'OK';
    if (line === 'GET /version') return release;
    if (line === 'GET /info') return { ...THIS_MACHINE, ...this.identity.info };
    const route = findRoute(line);
    if (!route) throw new Refusal(404, 'page not found');
    return route.answer({ world: this.world, version: this.version, ref: route.ref, query, body });
  }
}
