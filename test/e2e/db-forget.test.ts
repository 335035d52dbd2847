/** @module-tag standard */
// `portolan db servers` and `portolan db forget`, beside servers on a real PostgreSQL.
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { deleteRecordsOf, listServers } from '../../src/store/stored-servers.js';
import { COPY_ON_WRITE } from '../api/project.js';
import { cliRunner, crashEnv } from '../support/cli.js';
import { nameOf, newCluster } from '../support/cluster.js';
import { NO_POSTGRES_REASON } from '../support/databases.js';
import { example } from '../support/manual.js';
import { eventually } from '../support/portolan.js';
import { FULL, skipIf } from '../support/prerequisites.js';
import { sandboxLookups } from '../support/sandboxes.js';
import { openShell, rowsOf } from '../support/shell.js';
import { temporaryDirectory, temporaryTree } from '../support/temporary.js';

skipIf(NO_POSTGRES_REASON);

/** A server on the host `a` with an open sandbox. */
async function startOwner(how: 'join' | 'spawn' = 'join') {
  const [cluster, path] = [await newCluster(), temporaryTree({ file: '' })];
  const owner: any = await cluster[how]('a');
  await owner.add({ fsDirectory: { path } }, COPY_ON_WRITE);
  const sandbox = await sandboxLookups(owner).openSandbox([path]);
  const env = { PORTOLAN_DATABASE_URL: cluster.url };
  const address = { provider: 'postgresql', url: cluster.url } as const;
  return {
    ...cliRunner({ dataDir: temporaryDirectory() }, { env }),
    cluster,
    path,
    owner,
    sandbox,
    env,
    address,
  };
}

test("a lost server's sandbox is listed and cleared, and its running replacement can then use the storage", async () => {
  const { cluster, path, owner, sandbox, env, run } = await startOwner();
  const name = nameOf('a', owner);
  expect(await run('db', 'forget', name, '--yes')).toMatchObject({
    code: 5,
    stderr: expect.stringContaining(`${name} is running`),
  });
  await owner.stop();
  const replacement = await cluster.join('a', [], { flags: ['--port', new URL(owner.url).port] });
  const { mutationError, openSandbox, take } = sandboxLookups(replacement);
  const own = await take(path);
  expect(await mutationError(`sandboxOpen(input: { resources: ["${path}"] })`)).toMatchObject({
    code: 'CONFLICT',
  });

  const cli = cliRunner(replacement, { env: { PORTOLAN_TOKEN: replacement.client.token } });
  expect(await cli.run('snapshot', 'verify')).toMatchObject({
    stdout: `${own}  ok\n`,
    stderr: expect.stringContaining('Not checked: 1 that other servers store'),
  });
  expect((await mutationError(`sandboxRollback(id: "${sandbox.id}")`)).message).toMatch(
    /does not run.*db forget/,
  );

  const shell = openShell({ env });
  const rows = rowsOf(await shell.run(example('docs/several-servers.md', 'db servers')));
  expect(rows.map((row) => row.slice(1))).toEqual([
    [name, expect.stringMatching(/^stopped since \d/), '1', '1'],
    [name, 'running', '1', '0'],
  ]);
  const forget = example('docs/several-servers.md', 'forget old-host', {
    'old-host:4000': name.toUpperCase(),
  });
  const output = await shell.run(`echo y | ${forget}`);
  expect(output).toContain(`open sandbox ${sandbox.id}: ${path}\n  snapshot ${sandbox.base}: ${path}`);
  expect(output).not.toContain(own);

  await eventually(() => replacement.list('snapshots', 'id')).toEqual([{ id: own }]);
  await openSandbox([path]);
});

test(
  'nothing is cleared if the server has started, or its records have changed, since they were listed',
  FULL,
  async () => {
    const { cluster, owner, address, path } = await startOwner();
    await owner.stop();
    const [listed] = await listServers(address);
    expect(listed.isRunning).toBe(false);
    const again = await cluster.join('a', [], { dataDir: owner.dataDir });
    await expect(deleteRecordsOf(address, listed)).rejects.toThrow(/has started or changed/);
    await sandboxLookups(again).take(path);
    await again.stop();
    await expect(deleteRecordsOf(address, listed)).rejects.toThrow(/has started or changed/);
  },
);

test('a frozen server is refused, and so is one whose data directory is here', FULL, async () => {
  const { cluster, owner, run, start, sandbox } = await startOwner('spawn');
  owner.child.kill('SIGSTOP');
  await cluster.sql('UPDATE portolan_lease SET expires_at = expires_at - 60000');
  expect(await run('db', 'forget', 'a', '--yes')).toMatchObject({
    code: 5,
    stderr: expect.stringContaining('is running'),
  });
  await owner.kill('SIGKILL');
  expect(await run('db', 'forget', 'a', '--yes', '--data-dir', owner.dataDir)).toMatchObject({
    code: 5,
    stderr: expect.stringContaining('is not lost'),
  });
  expect(await run('db', 'forget', 'b')).toMatchObject({ code: 3 });
  expect(await run('db', 'forget', 'a', '--dry-run')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(sandbox.id),
  });
  const declined = start('db', 'forget', 'a');
  declined.child.stdin!.end('n\n');
  expect(await declined.ended).toMatchObject({ code: 1 });
  expect(await cluster.sql(`SELECT FROM portolan_record WHERE id = '${sandbox.id}'`)).toHaveLength(1);
});

test(
  'an interrupted restore is listed, and no longer blocks its storage once it is cleared',
  FULL,
  async () => {
    const { cluster, owner, run, path, sandbox } = await startOwner();
    await sandboxLookups(owner).operate(`sandboxCommit(id: "${sandbox.id}")`);
    await owner.stop();
    const crashing = await cluster.spawn('a', [], {
      dataDir: owner.dataDir,
      env: crashEnv({ CRASH_AFTER: 'journal writing' }),
    });
    writeFileSync(`${path}/file`, 'changed');
    await sandboxLookups(crashing)
      .restore(sandbox.base)
      .catch(() => {});
    await crashing.ended;
    await cluster.sql('UPDATE portolan_lease SET expires_at = expires_at - 60000');

    const replacement = await cluster.join('a');
    const { mutationError, take } = sandboxLookups(replacement);
    expect(await mutationError(`snapshotCreate(input: { resources: ["${path}"] })`)).toMatchObject({
      message: expect.stringContaining('was interrupted'),
    });
    expect((await run('db', 'forget', 'a', '--yes')).stdout).toMatch(
      /interrupted restore \w+: \/[^]*partly restored/,
    );
    await eventually(() => replacement.list('snapshots', 'id')).toEqual([]);
    await take(path);
  },
);
