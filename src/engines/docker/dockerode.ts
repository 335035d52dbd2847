// dockerode, with the faults of its HTTP layer corrected. `buildRequest` is internal, so docker-modem is pinned.
import type { Agent, ClientRequest, IncomingMessage, OutgoingHttpHeaders, RequestOptions } from 'node:http';
import { Duplex } from 'node:stream';
import type { default as Modem, DialOptions } from 'docker-modem';
import type Dockerode from 'dockerode';
import { escapeSegment } from '../http.js';
import type { Deadline } from '../time-limits.js';
import * as library from './load-dockerode.js';
import type { Transport } from './transport.js';

type Callback = (error: unknown, result?: unknown) => void;
type BuildRequest = (options: RequestOptions, call: DialOptions, body: unknown, done: Callback) => void;
type AddRequest = (request: ClientRequest, options: RequestOptions) => void;

const { buildRequest } = library.Modem.prototype as unknown as { buildRequest: BuildRequest };
const EVERY_STATUS = Object.fromEntries(Array.from({ length: 1000 }, (_, status) => [status, true]));
/** docker-modem would send an empty chunked body, which Podman passes on to the container's standard input. */
const NO_BODY = { 'Content-Length': 0 };
const UPGRADE = { Connection: 'Upgrade', Upgrade: 'tcp' };

export interface DockerodeOptions {
  readonly transport: Transport;
  /** Undefined until one is negotiated. */
  readonly apiVersion: string | undefined;
  readonly deadline: Deadline;
  /** Checks the status and reads the body. docker-modem would wait for ever on a body that is cut short. */
  readonly readReply: (reply: IncomingMessage, call: DialOptions) => Promise<unknown>;
}

/** dockerode puts ids into URLs as they are. */
class EscapingDockerode extends library.Dockerode {
  override getContainer = (id: string): Dockerode.Container => super.getContainer(escapeSegment(id));
  override getExec = (id: string): Dockerode.Exec => super.getExec(escapeSegment(id));
  override getImage = (name: string): Dockerode.Image => super.getImage(escapeSegment(name));
  override getNetwork = (id: string): Dockerode.Network => super.getNetwork(escapeSegment(id));
  override getVolume = (name: string): Dockerode.Volume => super.getVolume(escapeSegment(name));
}

/** A client for one call, since not every method of dockerode can be aborted. */
export function createDockerode({ transport, apiVersion, deadline, readReply }: DockerodeOptions): Dockerode {
  const { protocol, hostname, port } = transport;
  const agent = interceptRequests(transport.agent, (request) => {
    deadline(request);
    request.prependListener('response', (reply) => {
      deadline(reply);
      // docker-modem would follow it to any host, or throw outside the call if it is malformed.
      delete reply.headers.location;
    });
  });
  // Without the constructor, which reads DOCKER_HOST and throws if that or its certificates are bad.
  const modem: Modem = Object.assign(Object.create(library.Modem.prototype) as Modem, {
    protocol,
    agent,
    version: apiVersion && `v${apiVersion}`,
    buildRequest: ((options, call, body, done) => {
      const streamed = { ...call, isStream: true, statusCodes: EVERY_STATUS };
      const headers = call.hijack
        ? { ...(body ? (options.headers as OutgoingHttpHeaders) : NO_BODY), ...UPGRADE }
        : options.headers;
      buildRequest.call(modem, { ...options, headers, hostname, port }, streamed, body, (error, reply) => {
        if (error) return done(error);
        if (reply instanceof Duplex) return done(null, reply);
        readReply(reply as IncomingMessage, call)
          .then((result) => done(null, result))
          .catch(done);
      });
    }) satisfies BuildRequest,
  });
  return new EscapingDockerode({ modem } as Dockerode.DockerOptions);
}

/** The wrapper also hides the socket pool from the debug line that docker-modem formats for every request. */
function interceptRequests(agent: Agent, onRequest: (request: ClientRequest) => void): object {
  const addRequest: AddRequest = (request, options) => {
    onRequest(request);
    (agent as Agent & { addRequest: AddRequest }).addRequest(request, options);
  };
  return { keepAlive: true, addRequest };
}

/** Options for a call that has a body. dockerode would copy the body, secrets included, into the URL. */
export function withBody(body: object, query: object = {}): object {
  return { _query: query, _body: body };
}
