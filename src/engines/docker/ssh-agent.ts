// Runs the user's ssh client, so that ~/.ssh/config applies. Requests share a login as far as sshd allows.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { Agent, type AgentOptions } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { remoteHostOf } from '../endpoint.js';
import type { EngineAddress } from '../endpoint.js';
import { EngineFailure } from '../failures.js';

/** sshd allows ten sessions on one connection by default. */
const SESSIONS_PER_LOGIN = 9;
/** Leaves room in the first login for a few commands and logs. */
export const MAX_SHORT_CALLS = 6;

/** The logins to one endpoint. Each is a control socket of ssh. */
export class SshLogins {
  readonly #directory = mkdtempSync(join(tmpdir(), 'portolan-'));
  readonly #sessionCounts: number[] = [];

  /** In the first login that has room. */
  reserveSession(): { controlPath: string; release: () => void } {
    const counts = this.#sessionCounts;
    const login = [...counts, 0].findIndex((count) => count < SESSIONS_PER_LOGIN);
    const add = (count: number): void => void (counts[login] = (counts[login] ?? 0) + count);
    add(1);
    return { controlPath: join(this.#directory, String(login)), release: () => add(-1) };
  }

  remove(): void {
    rmSync(this.#directory, { recursive: true, force: true });
  }
}

export class SshAgent extends Agent {
  readonly #address: EngineAddress;
  readonly #logins: SshLogins;
  #destroyed = false;

  constructor(address: EngineAddress, logins: SshLogins, options: AgentOptions) {
    super(options);
    this.#address = address;
    this.#logins = logins;
  }

  override createConnection(_: unknown, done?: (error: Error, socket: Duplex) => void): Duplex | undefined {
    // Node would go on to serve the requests that were waiting for a session.
    if (this.#destroyed) {
      done?.(new Error('The agent is destroyed.'), new Duplex().destroy());
      return undefined;
    }
    const { controlPath, release } = this.#logins.reserveSession();
    const ssh = spawn('ssh', this.#arguments(controlPath)).on('close', release);
    let stderr = '';
    ssh.stderr.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-1000)));

    const socket = new Duplex({
      read: () => ssh.stdout.resume(),
      write: (chunk: Buffer, _, done) => void ssh.stdin.write(chunk, () => done()),
      final: (done) => void ssh.stdin.end(done),
      destroy(error, done) {
        ssh.kill();
        done(error);
      },
    });
    const fail = (reason: string): void => {
      const message = `ssh to ${this.#address.endpoint} failed (${reason}). Check that it logs in without a prompt.`;
      socket.destroy(new EngineFailure('failed', message));
    };
    ssh.stdout.on('data', (chunk) => socket.push(chunk) || ssh.stdout.pause());
    // A broken pipe means that ssh has ended, and `close` has the reason.
    ssh.stdin.on('error', () => {});
    ssh.on('error', (error) => fail(error.message));
    ssh.on('close', (code) =>
      code === 0 ? socket.push(null) : fail(stderr.trim().split('\n').at(-1) ?? ''),
    );

    const ignored = (): Duplex => socket;
    return Object.assign(socket, {
      setKeepAlive: ignored,
      setTimeout: ignored,
      ref: ignored,
      unref: ignored,
    });
  }

  override destroy(): void {
    this.#destroyed = true;
    super.destroy();
    this.#logins.remove();
  }

  #arguments(controlPath: string): string[] {
    const { endpoint, engineType, access } = this.#address;
    const { username, port, pathname } = new URL(endpoint);
    const [program, socketFlag] = engineType === 'podman' ? ['podman', '--url'] : ['docker', '--host'];
    const options = [
      'BatchMode=yes',
      'ControlMaster=auto',
      `ControlPath=${controlPath}`,
      'ControlPersist=2',
      'ServerAliveInterval=10',
      ...(access?.skipHostKeyCheck ? ['StrictHostKeyChecking=no', 'UserKnownHostsFile=/dev/null'] : []),
    ];
    return [
      '-T',
      ...options.flatMap((option) => ['-o', option]),
      ...(username ? ['-l', decodeURIComponent(username)] : []),
      ...(access?.sshKeyFile ? ['-i', access.sshKeyFile] : []),
      ...(port ? ['-p', port] : []),
      '--',
      remoteHostOf(endpoint) ?? '',
      program,
      ...(pathname ? [socketFlag, `unix://${pathname}`] : []),
      'system',
      'dial-stdio',
    ];
  }
}
