import { sendJson, type Fault } from './engine.js';

export const hang: Fault = () => {};

export const dropMidBody: Fault = (response, reply) => {
  const body = JSON.stringify(reply());
  response.writeHead(200, { 'Content-Type': 'application/json', 'Content-Length': body.length });
  response.write(body.slice(0, body.length / 2), () => response.destroy());
};

export function failWith(status: number, message = 'simulated failure'): Fault {
  return (response) => sendJson(response, { message }, status);
}

export function page(status: number, html: string): Fault {
  return (response) => response.writeHead(status, { 'Content-Type': 'text/html' }).end(html);
}

/** How a socket proxy hides an endpoint. */
export const forbidden = page(403, '<html><body><h1>403 Forbidden</h1>\nRequest forbidden.\n</body></html>');

/** Changes the engine's own reply in place. */
export function edit(change: (reply: any) => unknown): Fault {
  return (response, reply) => {
    const body = structuredClone(reply());
    change(body);
    sendJson(response, body);
  };
}

/** Reads now, and answers only when `released` resolves. */
export function holdUntil(released: Promise<unknown>): Fault {
  return async (response, reply) => {
    const body = structuredClone(reply());
    await released;
    sendJson(response, body);
  };
}
