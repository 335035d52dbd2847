// The program that scans and writes trees: `node tree-worker.cjs [PATH...]`. It runs as a child of the server, or in a helper
// container, and ends when its standard input does.
import { codeOf, messageOf } from '../../model/errors.js';
import { WorkerChannel } from './channel.js';
import { exitWithParent } from './libc.js';
import { LocalTree } from './local-tree.js';
import { listOverlayMounts } from './mounts.js';
import type { Request, ServerMessage, WorkerMessage } from './protocol.js';
import { decodeCache, encodeCache } from './scan-cache.js';
import { Scan } from './scan.js';
import { ServerLink } from './server-link.js';
import { TRANSFER_VARIABLE, TransferFile } from './transfer-file.js';
import { measureEntries, removeEntries } from './whole-tree.js';
import { Write } from './write.js';

const channel = new WorkerChannel<ServerMessage, WorkerMessage>(process.stdin, process.stdout);
const transferFd = process.env[TRANSFER_VARIABLE];
const transferFile = transferFd ? new TransferFile({ fd: Number(transferFd) }) : undefined;
const trees = new Map<number, LocalTree>();

async function answer(request: Request, payload: Buffer, server: ServerLink): Promise<[unknown, Buffer[]?]> {
  if (request.type === 'listMounts') return [listOverlayMounts(request.procPath)];
  if (request.type === 'reset') {
    for (const { staged } of trees.values()) staged.clear();
    trees.clear();
    return [null];
  }
  if (request.type === 'open') {
    trees.set(
      request.index,
      new LocalTree(request.path ?? process.argv[2 + request.index] ?? '', request, decodeCache(payload)),
    );
    return [null];
  }
  const tree = trees.get(request.index);
  if (!tree) throw new Error('The tree is not open.');
  if (request.type === 'exportCache') return [null, encodeCache(tree.cache)];
  return tree.walk(server, async (walk) => {
    if (request.type === 'write') return [await new Write(walk, request).run()];
    if (request.type === 'stage') return [await new Write(walk, request).stage().then(() => null)];
    if (request.type === 'measure') return [await measureEntries(walk)];
    if (request.type === 'removeEntries') return [await removeEntries(walk, request.names).then(() => null)];
    const scan = new Scan(walk, request);
    const root = await scan.readDirectory();
    tree.cache = walk.hasReliableTimes ? scan.cache : new Map();
    return [root];
  });
}

async function serve(): Promise<void> {
  for (let next; (next = await channel.receive());) {
    const server = new ServerLink(channel, transferFile);
    try {
      const [result, payload] = await answer(next.message as Request, next.payload, server);
      await server.flush();
      await server.receivePending();
      await channel.send({ type: 'done', result }, payload);
    } catch (error) {
      await server.receivePending().catch(() => {});
      await channel.send({ type: 'failed', code: codeOf(error), message: messageOf(error) });
    }
  }
}

// Ctrl-C reaches the whole process group, and the server then waits for a running restore to end.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
exitWithParent();
void serve();
