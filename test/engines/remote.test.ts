// The lab's engines as if they were on another machine.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { controlLookups, numbered } from '../support/control.js';
import { DRIVERS, resetEngine } from '../support/drivers/all.js';
import { lxd } from '../support/drivers/lxd.js';
import { labEngine } from '../support/engines.js';
import { executableLookups } from '../support/executables.js';
import { inLabDirectory, NO_LAB_REASON, listenOnFreePort, relayIntoLab } from '../support/lab.js';
import { FULL, reasonIfMissing, skipIf } from '../support/prerequisites.js';
import { eventually, startPortolan, type Portolan } from '../support/portolan.js';
import { certificateDirectory, startSshd } from '../support/remote.js';
import { HELPER, FAST_STOP } from '../support/restores.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { temporaryDirectory } from '../support/temporary.js';

skipIf(NO_LAB_REASON || reasonIfMissing('openssl') || reasonIfMissing('sshd'));

/** The runtime, once its first attempt to connect is over. */
async function watch(runtime: object) {
  const server = await startPortolan([], HELPER);
  await server.add({ containerRuntime: runtime });
  await eventually(() => server.runtimes()).not.toEqual([{ connection: 'SYNCING' }]);
  const [{ connection, problem }] = await server.runtimes('connection problem');
  return { server, connection, problem };
}

/** Events, files, a probe, a rollback and a command's input each use the connection in their own way. */
async function expectAllToWork(server: Portolan, driver: (typeof DRIVERS)['docker']) {
  const [{ where }, { take, restore }] = [executableLookups(server), sandboxLookups(server)];
  await driver.importHelper?.();
  await driver.run('web');
  await eventually(() => server.container('web', 'state')).toEqual({ state: 'RUNNING' });
  await driver.sh('web', "printf '#!/bin/sh\\necho v20.1.0' > /bin/node; chmod +x /bin/node");
  expect((await where('node>=20')).web.satisfied).toBe(true);
  const snapshot = await take('web');
  await driver.sh('web', 'rm /bin/node');
  await restore(snapshot);
  const { exec, usage } = controlLookups(server);
  expect(await exec('web', ['sh', '-c', 'node; cat'], { stdin: 'input' })).toMatchObject({
    exitCode: 0,
    stdout: 'v20.1.0\ninput',
  });
  expect(await usage()).toMatchObject([{ problem: null, processes: expect.any(Number) }]);
}

test('dockerd over TLS works with the right certificates, and a wrong one is refused with the reason', async () => {
  const [engine, own, client, stranger] = [
    await labEngine('docker'),
    certificateDirectory(),
    certificateDirectory(),
    certificateDirectory(),
  ];
  await engine.stop();
  vi.stubEnv(
    'DOCKERD_FLAGS',
    `--host tcp://127.0.0.1:2376 --tlsverify --tlscacert ${client}/cert.pem --tlscert ${own}/cert.pem --tlskey ${own}/key.pem`,
  );
  await engine.start().finally(() => vi.unstubAllEnvs());
  onTestFinished(async () => {
    await engine.stop();
  });
  const endpoint = `https://127.0.0.1:${await relayIntoLab(2376)}`;
  const through = (tlsDirectory: string, trusted: string) => {
    copyFileSync(`${trusted}/cert.pem`, `${tlsDirectory}/ca.pem`);
    return watch({ engineType: 'DOCKER', endpoint, tlsDirectory });
  };

  expect(await through(client, stranger)).toMatchObject({
    connection: 'UNREACHABLE',
    problem: expect.stringMatching(/TLS with .* failed .*self-signed/),
  });
  expect(await through(stranger, own)).toMatchObject({
    connection: 'UNREACHABLE',
    problem: expect.stringMatching(/TLS with .* failed .*(bad certificate|unknown ca)/),
  });
  await expectAllToWork((await through(client, own)).server, DRIVERS.docker);
});

test.each(['docker', 'podman'] as const)(
  '%s over SSH works with a single login, and an unknown host key is refused with the reason',
  async (name) => {
    const [engine, sshd] = [await labEngine(name), await startSshd({ realClients: true })];
    const runtime = { engineType: engine.engineType, endpoint: `ssh://box${engine.socketPath}` };
    const known = readFileSync(sshd.knownHosts);
    writeFileSync(sshd.knownHosts, '');
    const refused = await watch(runtime);
    expect(refused).toMatchObject({
      connection: 'UNREACHABLE',
      problem: expect.stringContaining('Host key verification failed'),
    });
    await refused.server.stop();

    writeFileSync(sshd.knownHosts, known);
    await expectAllToWork(
      await startPortolan([], { ...HELPER, runtime: [`${name}=${runtime.endpoint}`] }),
      DRIVERS[name],
    );
    expect(sshd.logins()).toBe(1);
  },
);

test('over SSH, more logs can be followed than one login has sessions', FULL, async () => {
  const engine = await labEngine('docker');
  await startSshd({ realClients: true });
  const names = numbered(12, 'job');
  for (const name of names) await engine.run(name, { HostConfig: { NetworkMode: 'none' } });
  const { server } = await watch({ engineType: 'DOCKER', endpoint: `ssh://box${engine.socketPath}` });
  const { follow, exec } = controlLookups(server);
  const stream = follow({});
  await eventually(() => stream.items.length).toBeGreaterThan(0);

  for (const name of names) await exec(name, ['sh', '-c', `echo ${name} > /proc/1/fd/1`]);
  await eventually(() => stream.texts().toSorted()).toEqual(names.toSorted());
  expect(await server.runtimes()).toEqual([{ connection: 'LIVE' }]);
});

test('LXD over HTTPS works once each side trusts the other, and until then says which does not', async () => {
  await resetEngine(DRIVERS.lxd);
  await lxd('config', 'set', 'core.https_address', '127.0.0.1:8443');
  onTestFinished(async () => {
    await lxd('config', 'unset', 'core.https_address');
  });
  // Laid out as the directory of LXD's own client.
  const [keys, tlsDirectory] = [certificateDirectory(), temporaryDirectory()];
  copyFileSync(`${keys}/cert.pem`, `${tlsDirectory}/client.crt`);
  copyFileSync(`${keys}/key.pem`, `${tlsDirectory}/client.key`);
  const runtime = {
    engineType: 'LXD',
    endpoint: `https://127.0.0.1:${await relayIntoLab(8443)}`,
    tlsDirectory,
  };

  expect((await watch(runtime)).problem).toMatch(/TLS with .* failed .*self-signed/);
  mkdirSync(`${tlsDirectory}/servercerts`);
  copyFileSync(inLabDirectory('lxd/server.crt'), `${tlsDirectory}/servercerts/box.crt`);
  expect((await watch(runtime)).problem).toContain('does not trust this client');
  await lxd('config', 'trust', 'add', `${keys}/cert.pem`);
  await expectAllToWork((await watch(runtime)).server, DRIVERS.lxd);
});

test('behind a read-only proxy the graph is live, and the rest is UNSUPPORTED with the reason', async () => {
  const engine = await labEngine('docker');
  const proxy = createServer((asked, reply) => {
    const { method, url: path = '', headers } = asked;
    if (
      method !== 'GET' ||
      !/^(\/v[\d.]+)?\/(_ping|version|info|events|networks|volumes|(containers|images)(\/.+)?\/json)\b/.test(
        path,
      )
    )
      return void reply.writeHead(403).end('<h1>403 Forbidden</h1>');
    const passed = request({ socketPath: engine.socketPath, path, headers }, (answer) => {
      reply.writeHead(answer.statusCode!, answer.headers).flushHeaders();
      answer.pipe(reply);
    });
    reply.on('close', () => passed.destroy());
    passed.on('error', () => reply.destroy()).end();
  });
  const server = await startPortolan([{ endpoint: `tcp://127.0.0.1:${await listenOnFreePort(proxy)}` }]);
  await engine.run('web', FAST_STOP);
  await eventually(() => server.container('web', 'state')).toEqual({ state: 'RUNNING' });

  const reason = expect.stringContaining('If it is a socket proxy');
  expect((await executableLookups(server).where('sh')).web).toMatchObject({ verdict: 'UNREADABLE', reason });
  expect(
    await sandboxLookups(server).mutationError('snapshotCreate(input: { resources: ["web"] })'),
  ).toMatchObject({ code: 'UNSUPPORTED', message: reason });
  await eventually(() => server.list('operations', 'status')).not.toContainEqual({ status: 'RUNNING' });
  await engine.act('web', 'stop');
  await eventually(() => server.container('web', 'state runtime { connection }')).toEqual({
    state: 'STOPPED',
    runtime: { connection: 'LIVE' },
  });
});
