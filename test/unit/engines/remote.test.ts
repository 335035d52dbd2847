// Engines behind TCP, TLS and SSH. All of it is on loopback, with keys made for the test.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connectTo } from '../../support/connect.js';
import { findProgram, lacking, skipFor } from '../../support/needs.js';
import { eventually, startPortolan } from '../../support/portolan.js';
import { simulate } from '../../support/simulated/start.js';
import { temporaryDirectory } from '../../support/temporary.js';

async function portOf(server: net.Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as net.AddressInfo).port;
}

test('an engine on TCP is on the host of its endpoint, and is not listed again for its socket', async () => {
  const simulation = await simulate();
  simulation.world.run('web');
  const remote = {
    endpoint: `tcp://127.0.0.1:${await portOf(http.createServer(simulation.handle.bind(simulation)))}`,
  };
  expect(await (await startPortolan([remote])).runtimes('host socketPath')).toEqual([
    { host: '127.0.0.1', socketPath: null },
  ]);
  expect(await (await startPortolan([remote, simulation])).list('containers', 'state')).toEqual([
    { state: 'RUNNING' },
  ]);
});

describe('over TLS', () => {
  skipFor(lacking('openssl'));

  test('the client shows its certificate, and checks that of the engine', async () => {
    const [simulation, tlsDirectory] = [await simulate(), temporaryDirectory()];
    const request =
      'req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', request.split(' '), { cwd: tlsDirectory, stdio: 'pipe' });
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(join(tlsDirectory, name)));
    const server = https.createServer(
      { key, cert, ca: cert, requestCert: true },
      simulation.handle.bind(simulation),
    );
    const remote = { endpoint: `tcp://127.0.0.1:${await portOf(server)}` };

    await expect(connectTo(remote, { tlsDirectory })).rejects.toThrow(/TLS with .* failed .*Check ca.pem/);
    writeFileSync(join(tlsDirectory, 'ca.pem'), cert);
    expect(await (await connectTo(remote, { tlsDirectory })).listNetworks()).toHaveLength(3);
    rmSync(join(tlsDirectory, 'cert.pem'));
    await expect(connectTo(remote, { tlsDirectory })).rejects.toMatchObject({ code: 'ENGINE_UNREACHABLE' });
  });
});

describe('over SSH', () => {
  skipFor(lacking('sshd') || lacking('ssh') || lacking('docker'));

  /** An sshd of the test's own, which the `ssh` on the PATH knows from its configuration as `box`. */
  async function startSshd() {
    const directory = temporaryDirectory();
    const file = (name: string, ...lines: string[]) => {
      writeFileSync(join(directory, name), `${lines.join('\n')}\n`, { mode: 0o700 });
      return join(directory, name);
    };
    const key = join(directory, 'key');
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
    const placeholder = net.createServer();
    const port = await portOf(placeholder);
    placeholder.close();
    if (process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true });

    const settings = [`ListenAddress 127.0.0.1:${port}`, `HostKey ${key}`, `AuthorizedKeysFile ${key}.pub`];
    const config = file(
      'sshd_config',
      ...settings,
      'StrictModes no',
      'PidFile none',
      `SetEnv HOME=${directory}`,
    );
    const sshd = spawn(findProgram('sshd')!, ['-D', '-e', '-f', config]);
    onTestFinished(() => void sshd.kill());
    let log = '';
    sshd.stderr.on('data', (chunk) => (log += chunk));
    await eventually(() => log).toContain('listening');

    const trust = file('known_hosts', `[127.0.0.1]:${port} ${readFileSync(`${key}.pub`, 'utf8')}`);
    const box = file(
      'config',
      'HostName 127.0.0.1',
      `Port ${port}`,
      `UserKnownHostsFile ${trust}`,
      'IdentitiesOnly yes',
      'Match originalhost box',
      `IdentityFile ${key}`,
      'Match all',
      `IdentityFile ${key}.absent`,
    );
    file('ssh', '#!/bin/sh', `exec ${findProgram('ssh')} -F ${box} "$@"`);
    vi.stubEnv('PATH', `${directory}:${process.env.PATH}`);
    onTestFinished(() => void vi.unstubAllEnvs());
    return { logins: () => log.match(/Accepted publickey/g)?.length };
  }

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

  test('a login that fails says why', async () => {
    const [simulation] = [await simulate(), await startSshd()];
    await expect(connectTo({ endpoint: `ssh://keyless${simulation.socketPath}` })).rejects.toThrow(
      /Permission denied/,
    );
  });
});
