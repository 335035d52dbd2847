// Engines behind TCP, TLS and SSH. All of it is on loopback, with keys made for the test.
import { ChildProcess } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MAX_SHORT_CALLS } from '../../../src/engines/docker/ssh-agent.js';
import { DockerApi } from '../../../src/engines/docker/client.js';
import { connectTo } from '../../support/connect.js';
import { listenOnFreePort } from '../../support/lab.js';
import { reasonIfMissing, skipIf } from '../../support/prerequisites.js';
import { eventually, startPortolan } from '../../support/portolan.js';
import { certificateDirectory, startSshd } from '../../support/remote.js';
import { hang } from '../../support/simulated/faults.js';
import { temporaryDirectory } from '../../support/temporary.js';
import { simulate } from '../../support/simulated/start.js';

test('an engine on TCP is on the host of its endpoint, and is not listed again for its socket', async () => {
  const simulation = await simulate();
  simulation.world.run('web');
  const remote = {
    endpoint: `tcp://127.0.0.1:${await listenOnFreePort(http.createServer(simulation.handle.bind(simulation)))}`,
  };
  expect(await (await startPortolan([remote])).runtimes('host socketPath')).toEqual([
    { host: '127.0.0.1', socketPath: null },
  ]);
  expect(await (await startPortolan([remote, simulation])).list('containers', 'state')).toEqual([
    { state: 'RUNNING' },
  ]);
});

describe('over TLS', () => {
  skipIf(reasonIfMissing('openssl'));

  test('the client presents its certificate, and verifies that of the engine', async () => {
    const [simulation, tlsDirectory] = [await simulate(), certificateDirectory()];
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(join(tlsDirectory, name)));
    const server = https.createServer(
      { key, cert, ca: cert, requestCert: true },
      simulation.handle.bind(simulation),
    );
    const remote = { endpoint: `tcp://127.0.0.1:${await listenOnFreePort(server)}` };

    await expect(connectTo(remote, { tlsDirectory })).rejects.toThrow(/TLS with .* failed .*Check ca.pem/);
    writeFileSync(join(tlsDirectory, 'ca.pem'), cert);
    expect(await (await connectTo(remote, { tlsDirectory })).listNetworks()).toHaveLength(3);
    rmSync(join(tlsDirectory, 'cert.pem'));
    await expect(connectTo(remote, { tlsDirectory })).rejects.toMatchObject({ code: 'ENGINE_UNREACHABLE' });
  });

  test("the settings of the engine's own client can skip that check, or name each file", async () => {
    const [simulation, directory] = [await simulate(), certificateDirectory()];
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(directory, name));
    const server = https.createServer(
      { key: readFileSync(key), cert: readFileSync(cert) },
      simulation.handle.bind(simulation),
    );
    const remote = { endpoint: `tcp://127.0.0.1:${await listenOnFreePort(server)}` };

    for (const options of [
      { access: { skipTlsVerify: true } },
      { access: { skipTlsVerify: true }, tlsDirectory: temporaryDirectory() },
      { access: { tlsFiles: { ca: cert, cert, key } } },
    ])
      expect(await (await connectTo(remote, options)).listNetworks()).toHaveLength(3);
    await expect(connectTo(remote, { access: { tlsFiles: { cert, key } } })).rejects.toThrow(/self-signed/);
    await expect(connectTo(remote, { access: { tlsFiles: { ca: '/absent' } } })).rejects.toThrow(
      /Cannot read \/absent/,
    );
  });
});

describe('over SSH', () => {
  skipIf(reasonIfMissing('sshd') || reasonIfMissing('ssh'));

  test("it goes through the user's ssh configuration, and logs in once", async () => {
    const [simulation, sshd] = [await simulate(), await startSshd()];
    for (let index = 0; index < 30; index++) simulation.world.run(`web${index}`);
    const server = await startPortolan([{ endpoint: `ssh://box${simulation.socketPath}` }]);
    expect(await server.runtimes('host connection problem')).toEqual([
      { host: 'box', connection: 'LIVE', problem: null },
    ]);
    simulation.world.run('late');
    await eventually(() => server.list('containers', 'id')).toHaveLength(31);
    expect(sshd.logins()).toBe(1);
  });

  test('a call that waits for a session has its time limit, and is never sent after the close', async () => {
    const [simulation] = [await simulate(), await startSshd()];
    const endpoint = `ssh://box${simulation.socketPath}`;
    const api = new DockerApi({ engineType: 'docker', endpoint, tlsDirectory: null }, 600_000);
    onTestFinished(() => api.close());
    await api.send((docker) => docker.ping());
    simulation.inject(/networks/, hang);
    const hung = Promise.allSettled(
      Array.from({ length: MAX_SHORT_CALLS }, () => api.send((docker) => docker.listNetworks())),
    );
    await eventually(() => simulation.count(/networks/)).toBe(MAX_SHORT_CALLS);

    await expect(api.send((docker) => docker.listVolumes(), { timeoutMs: 50 })).rejects.toThrow(
      /did not answer within/,
    );
    const waiting = api.send((docker) => docker.listVolumes());
    const spawned = vi.spyOn(ChildProcess.prototype as any, 'spawn');
    onTestFinished(() => spawned.mockRestore());
    api.close();
    await expect(waiting).rejects.toThrow(/is closed/);
    await hung;
    await sleep(300);
    expect([spawned.mock.calls.length, simulation.count(/volumes/)]).toEqual([0, 0]);
  });

  test('CONTAINER_SSHKEY logs in, and still does after the runtime is given a name', async () => {
    const [simulation, sshd, home] = [await simulate(), await startSshd(), temporaryDirectory()];
    const env = { CONTAINER_HOST: `ssh://keyless${simulation.socketPath}`, CONTAINER_SSHKEY: sshd.key };
    const first = await startPortolan([], {}, { env, home, root: home });
    const [{ id }] = await first.runtimes('id');
    await first.update(id, { name: 'build' });
    await first.stop();
    const second = await startPortolan([], { dataDir: first.dataDir }, { env, home, root: home });
    expect(await second.runtimes('id origin connection')).toEqual([
      { id, origin: 'REGISTERED', connection: 'LIVE' },
    ]);
  });

  test('an unknown host key is accepted only where the settings say so', async () => {
    const [simulation, sshd] = [await simulate(), await startSshd()];
    const remote = { endpoint: `ssh://box${simulation.socketPath}` };
    writeFileSync(sshd.knownHosts, '');
    expect(
      await (await connectTo(remote, { access: { skipHostKeyCheck: true } })).listNetworks(),
    ).toHaveLength(3);
    await expect(connectTo(remote, { access: { skipTlsVerify: true } })).rejects.toThrow(
      /Host key verification failed/,
    );
  });

  test('a login that fails says why', async () => {
    const [simulation] = [await simulate(), await startSshd()];
    await expect(connectTo({ endpoint: `ssh://keyless${simulation.socketPath}` })).rejects.toThrow(
      /Permission denied/,
    );
  });
});
