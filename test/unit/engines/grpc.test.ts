import { promisify } from 'node:util';
import { Server, ServerCredentials, status } from '@grpc/grpc-js';
import { expect, onTestFinished, test } from 'vitest';
import { CONTAINERD } from '../../../src/engines/containerd/client.js';
import { Channel } from '../../../src/engines/grpc.js';
import { LocalHost } from '../../../src/engines/local-host.js';
import { temporaryDirectory } from '../../support/temporary.js';

test.each([
  ['context deadline exceeded: unknown', status.DEADLINE_EXCEEDED],
  ['no space left on device', status.UNKNOWN],
])('the unknown error %j has the status %i', async (details, expected) => {
  const [server, connection, wait] = [new Server(), new AbortController(), CONTAINERD.methodOf('Tasks.Wait')];
  const endpoint = `unix://${temporaryDirectory()}/engine.sock`;
  server.addService({ wait }, { wait: (_, reply) => reply({ code: status.UNKNOWN, details }) });
  await promisify(server.bindAsync.bind(server))(endpoint, ServerCredentials.createInsecure());
  onTestFinished(() => {
    connection.abort();
    server.forceShutdown();
  });
  const channel = await Channel.open(
    { engineType: 'containerd', endpoint, tlsDirectory: null },
    { host: new LocalHost('here'), timeoutMs: 20_000, signal: connection.signal },
  );
  await expect(channel.call(wait, {})).rejects.toMatchObject({ status: expected });
});
