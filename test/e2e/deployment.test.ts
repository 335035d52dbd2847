/** @module-tag standard */
// Runs the instructions in docs/deploying.md, read from that page.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ROOT, spawnNode, spawnServer, untilReady } from '../support/cli.js';
import { NO_POSTGRES_REASON } from '../support/databases.js';
import { listenOnFreePort } from '../support/lab.js';
import { example } from '../support/manual.js';
import { findProgram, reasonIfMissing, skipIf } from '../support/prerequisites.js';
import { eventually, startPortolan } from '../support/portolan.js';
import { POSTGRES_BIN } from '../support/postgres.js';
import { certificateDirectory } from '../support/remote.js';
import { Replica, readGraphState } from '../support/replica.js';
import { openShell } from '../support/shell.js';
import { simulate } from '../support/simulated/start.js';
import { newCluster } from '../support/cluster.js';
import { temporaryDirectory } from '../support/temporary.js';

test("the systemd unit's command starts a server that the CLI finds, and keeps the token out of the journal", async () => {
  const [engine, state] = [await simulate(), { '/var/lib/portolan': temporaryDirectory() }];
  engine.world.run('web');
  const [, command] = /^ExecStart=(.*)$/m.exec(example('docs/deploying.md', '[Service]', state))!;
  const env = { PORTOLAN_PORT: '0', PORTOLAN_RUNTIME: `docker=${engine.endpoint}` };
  const service = openShell({ env }).start(`exec ${command}`);
  await untilReady(service);

  const [{ run }, found] = [openShell(), example('docs/deploying.md', 'PORTOLAN_DATA_DIR', state)];
  expect(await run(`${found} portolan resource list`)).toContain('web');
  const token = (await run(`${found} portolan token`)).trim();
  expect(await service.kill('SIGTERM')).toEqual({
    code: 0,
    stdout: expect.stringContaining(token),
    stderr: expect.not.stringContaining(token),
  });
});

describe('behind nginx', () => {
  skipIf(reasonIfMissing('nginx'));

  test('queries, WebSocket and server-sent events pass over TLS', async () => {
    const [engine, directory, placeholder] = [await simulate(), certificateDirectory(), createServer()];
    const server = await spawnServer(['--runtime', `docker=${engine.endpoint}`]);
    const port = await listenOnFreePort(placeholder);
    await once(placeholder.close(), 'close');
    const site = example('docs/deploying.md', 'proxy_pass', {
      '443': `127.0.0.1:${port}`,
      '/etc/ssl/portolan': directory,
      'http://127.0.0.1:4000': server.url,
    });
    const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi']
      .map((name) => `${name}_temp_path ${name};`)
      .join(' ');
    writeFileSync(
      join(directory, 'conf'),
      `daemon off; master_process off; pid pid; events {} http { access_log off; ${scratch} ${site} }`,
    );
    const nginx = spawn(findProgram('nginx')!, ['-p', directory, '-c', 'conf', '-e', 'stderr'], {
      stdio: 'ignore',
    });
    onTestFinished(() => void nginx.kill());

    const url = `https://127.0.0.1:${port}`;
    const env = {
      NODE_EXTRA_CA_CERTS: join(directory, 'cert.pem'),
      PORTOLAN_URL: url,
      PORTOLAN_TOKEN: server.client.token,
    };
    const cli = (...args: string[]) => spawnNode([join(ROOT, 'dist/cli/main.js'), ...args], { env });
    await eventually(async () => (await cli('resource', 'list').ended).stdout).toContain('docker');
    const untrusting = spawnNode([join(ROOT, 'dist/cli/main.js'), 'ps'], { env: { PORTOLAN_URL: url } });
    expect((await untrusting.ended).stderr).toMatch(/is not trusted.*NODE_EXTRA_CA_CERTS/);
    const overSse = `for await (const chunk of (await fetch('${url}/graphql?query=subscription{changes{changes{displayName}}}',
      { headers: { accept: 'text/event-stream', authorization: 'Bearer ${server.client.token}' } })).body) process.stdout.write(chunk)`;
    const listeners = [cli('watch'), spawnNode(['--input-type=module', '-e', overSse], { env })];
    let turn = 0;
    await eventually(
      () => {
        engine.world.run(`web${turn++}`);
        return listeners.map(({ output }) => output.stdout.includes('web'));
      },
      { interval: 300 },
    ).toEqual([true, true]);
  });
});

describe('a backup of SQLite', () => {
  skipIf(reasonIfMissing('sqlite3'));

  test('is taken while the server runs, and restores ids and registrations', async () => {
    const engine = await simulate();
    engine.world.run('web');
    const { dataDir, update, stop } = await startPortolan([engine]);
    const kept = await update('web', { name: 'kept' }, 'id name');
    await openShell({ cwd: dataDir }).run(example('docs/deploying.md', 'sqlite3'));
    await update('web', { name: 'later' });
    await stop();

    renameSync(join(dataDir, 'backup.db'), join(dataDir, 'portolan.db'));
    for (const name of [example('docs/deploying.md', '-wal'), example('docs/deploying.md', '-shm')])
      rmSync(join(dataDir, name), { force: true });
    expect(await (await startPortolan([engine], { dataDir })).resource('kept', 'id name')).toEqual(kept);
  });
});

describe('a backup of PostgreSQL', () => {
  skipIf(NO_POSTGRES_REASON);

  test('restores ids and registrations, and resets a client that had a later revision', async () => {
    const [cluster, restored, engine, cwd] = [
      await newCluster(),
      await newCluster(),
      await simulate(),
      temporaryDirectory(),
    ];
    const { run } = openShell({ cwd });
    engine.world.run('web');
    const [server, replica] = [await cluster.join('a', [engine]), new Replica()];
    const kept = await server.update('web', { name: 'kept' }, 'id name');
    await run(`${POSTGRES_BIN}/${example('docs/deploying.md', 'pg_dump', { URL: `'${cluster.url}'` })}`);
    replica.follow(server.client);
    engine.world.run('later');
    await eventually(() => replica.names()).toContain('later');
    await server.stop();

    await run(`${POSTGRES_BIN}/${example('docs/deploying.md', 'pg_restore', { URL: `'${restored.url}'` })}`);
    for (let n = 0; n < 10; n++) engine.world.run(`more${n}`);
    const again = await restored.join('a', [engine], server);
    expect(await again.resource('kept', 'id name')).toEqual(kept);
    replica.follow(again.client);
    const state = await readGraphState(again.client);
    await eventually(() => [replica.state, replica.resets]).toEqual([state, 2]);
  });
});
