// Keys and servers for remote access to an engine. All are created for the test, on loopback.
import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { inLabDirectory, listenOnFreePort } from './lab.js';
import { findProgram } from './prerequisites.js';
import { eventually } from './portolan.js';
import { temporaryDirectory } from './temporary.js';

/** A directory with key.pem, and a self-signed cert.pem for 127.0.0.1. */
export function certificateDirectory() {
  const cwd = temporaryDirectory();
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', request.split(' '), { cwd, stdio: 'pipe' });
  return cwd;
}

/** An sshd for this test, configured as the host `box` for the `ssh` on the PATH. */
export async function startSshd({ realClients = false } = {}) {
  const directory = temporaryDirectory();
  const file = (name: string, ...lines: string[]) => {
    writeFileSync(join(directory, name), `${lines.join('\n')}\n`, { mode: 0o700 });
    return join(directory, name);
  };
  const key = join(directory, 'key');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  const placeholder = net.createServer();
  const port = await listenOnFreePort(placeholder);
  placeholder.close();
  if (process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true });

  // Substitutes for `docker --host unix://SOCKET system dial-stdio` and Podman's equivalent.
  const dial = `const socket = net.connect(process.argv[1].slice('unix://'.length)); process.stdin.pipe(socket).pipe(process.stdout)`;
  for (const client of ['docker', 'podman'])
    file(client, '#!/bin/sh', `exec ${process.execPath} -e "${dial}" "$2"`);
  const path = [...(realClients ? [inLabDirectory('bin')] : []), directory, process.env.PATH].join(':');
  const settings = [`ListenAddress 127.0.0.1:${port}`, `HostKey ${key}`, `AuthorizedKeysFile ${key}.pub`];
  const config = file(
    'sshd_config',
    ...settings,
    'StrictModes no',
    'PidFile none',
    `SetEnv HOME=${directory} PATH=${path}`,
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
  return { key, knownHosts: trust, logins: () => log.match(/Accepted publickey/g)?.length };
}
