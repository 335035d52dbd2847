// Bounds the bytes that wait for clients who do not read them, on every transport. Such a client is disconnected, and can
// resume from its last revision.
import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import type { Logger } from 'pino';

/** How many full connections there may be. */
const TOTAL_IN_CONNECTIONS = 4;
/** The total is added up whenever this part of it has been written. */
const CHECKS_PER_TOTAL = 16;

export function limitSendBuffers(server: Server, maxBytes: number, logger: Logger): void {
  const maxTotalBytes = maxBytes * TOTAL_IN_CONNECTIONS;
  /** In the order in which their buffers were last empty. */
  const waiting = new Set<Socket>();
  let uncheckedBytes = 0;

  function disconnect(socket: Socket): void {
    if (!socket.destroyed)
      logger.warn(
        `A client was disconnected, since ${socket.writableLength} bytes were waiting for it. See --max-send-buffer.`,
      );
    socket.destroy();
  }

  /** The newest stays, since one large response is no fault. */
  function enforceTotal(): void {
    let total = 0;
    for (const socket of waiting) {
      if (socket.writableLength === 0) waiting.delete(socket);
      total += socket.writableLength;
    }
    for (const socket of waiting) {
      if (total <= maxTotalBytes || waiting.size === 1) break;
      total -= socket.writableLength;
      waiting.delete(socket);
      disconnect(socket);
    }
  }

  server.on('connection', (socket: Socket) => {
    const write = socket.write.bind(socket) as (chunk: string | Uint8Array, ...rest: unknown[]) => boolean;
    /** A message may be larger than the limit, so the largest one does not count. */
    let largest = 0;
    socket.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      if (socket.writableLength === 0) {
        largest = 0;
        waiting.delete(socket);
      }
      largest = Math.max(largest, chunk.length);
      if (socket.writableLength + chunk.length - largest > maxBytes) disconnect(socket);
      const hasRoom = write(chunk, ...rest);
      if (!socket.destroyed) waiting.add(socket);
      if ((uncheckedBytes += chunk.length) > maxTotalBytes / CHECKS_PER_TOTAL) {
        uncheckedBytes = 0;
        enforceTotal();
      }
      return hasRoom;
    };
    socket.on('close', () => waiting.delete(socket));
  });
}
