// A proxy in front of an engine's socket, which injects faults on demand.
import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import split from 'split2';

export const REPLY_FAULTS = ['cut', 'truncated', 'hung', 'late', 'failed'] as const;
export type ReplyFault = (typeof REPLY_FAULTS)[number];

export class FaultProxy {
  /** How many of the next events are lost. */
  dropping = 0;
  /** What happens to the next replies. */
  readonly replyFaults: ReplyFault[] = [];
  /** True where an event was lost on a stream that is still open. */
  hasGap = false;
  readonly #streams = new Map<ServerResponse, NodeJS.ReadableStream>();
  readonly #server = createServer((incoming, response) => this.#forward(incoming, response));

  constructor(
    readonly socketPath: string,
    readonly enginePath: string,
  ) {}

  async open() {
    await once(this.#server.listen(this.socketPath), 'listening');
    return this;
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  cutEvents() {
    for (const response of this.#streams.keys()) response.destroy();
    this.hasGap = false;
  }

  stallEvents() {
    for (const lines of this.#streams.values()) lines.pause();
  }

  resumeEvents() {
    for (const lines of this.#streams.values()) lines.resume();
  }

  heal() {
    this.dropping = this.replyFaults.length = 0;
    this.resumeEvents();
  }

  #forward(incoming: IncomingMessage, response: ServerResponse) {
    const { method, url: path, headers } = incoming;
    const cut = () => void response.destroy();
    const call = request({ socketPath: this.enginePath, method, path, headers, agent: false }, (reply) => {
      reply.on('error', cut);
      if (path!.includes('/events')) this.#passEvents(reply, response);
      else this.#passReply(reply, response).catch(cut);
    });
    incoming.pipe(call.on('error', cut));
    response.on('close', () => call.destroy());
  }

  #passEvents(reply: IncomingMessage, response: ServerResponse) {
    response.writeHead(reply.statusCode!, { 'content-type': 'application/json' }).flushHeaders();
    const lines = reply.pipe(split()).on('end', () => response.end());
    lines.on('data', (line) => {
      if (this.dropping === 0) return void response.write(`${line}\n`);
      this.dropping--;
      this.hasGap = true;
    });
    this.#streams.set(
      response.on('close', () => this.#streams.delete(response)),
      lines,
    );
  }

  async #passReply(reply: IncomingMessage, response: ServerResponse) {
    const [body, fault] = [await buffer(reply), this.replyFaults.shift()];
    const half = body.subarray(0, body.length >> 1);
    if (fault === 'failed') return void response.writeHead(500).end('{"message":"injected"}');
    if (fault === 'late') await sleep(150);
    response.writeHead(reply.statusCode!, { 'content-type': 'application/json' });
    if (fault === 'cut') response.write(half, () => response.destroy());
    else if (fault === 'hung') response.write(half);
    else response.end(fault === 'truncated' ? half : body);
  }
}
