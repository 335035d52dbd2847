// A server that is killed at each step of the work on its repository. Each attempt starts from a copy of one data directory.
import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crashEnv, MAIN, ROOT, spawnNode, spawnServer } from '../../support/cli.js';
import { runWithCrashes } from '../../support/interruptions.js';
import { NO_LAB_REASON } from '../../support/lab.js';
import { eventually, startPortolan } from '../../support/portolan.js';
import { FULL, skipIf } from '../../support/prerequisites.js';
import { listRepository } from '../../support/restores.js';
import { describeTree, sandboxLookups } from '../../support/sandboxes.js';
import { sendJson } from '../../support/simulated/engine.js';
import { simulate } from '../../support/simulated/start.js';
import { temporaryDirectory, temporaryTree } from '../../support/temporary.js';

// They need no engine, but the release's files belong to root, as the lab does.
skipIf(NO_LAB_REASON);

function copyOf(directory: string) {
  const copy = temporaryDirectory();
  cpSync(directory, copy, { recursive: true });
  return copy;
}

const sizeOfPacks = (dataDir: string) =>
  listRepository(dataDir).packs.reduce(
    (sum, name) =>
      sum + (statSync(join(dataDir, 'repository/packs', name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );

test(
  'a garbage collection that is killed at any step loses nothing, and is finished later',
  FULL,
  async () => {
    // The first snapshot's pack also has content that the second needs.
    const project = temporaryTree({});
    writeFileSync(`${project}/shared`, randomBytes(100_000));
    writeFileSync(`${project}/garbage`, randomBytes(3_000_000));
    const first = await startPortolan();
    await first.add({ fsDirectory: { path: project } }, { sandboxStrategy: 'COPY_ON_WRITE' });
    const deleted = await sandboxLookups(first).take(project);
    rmSync(`${project}/garbage`);
    const [before, kept] = [describeTree(project), await sandboxLookups(first).take(project)];
    await first.stop();

    let [dataDir, crashes] = ['', 0];
    function doomed(env: Record<string, string>) {
      dataDir = copyOf(first.dataDir);
      return spawnServer(['--host-name', 'here'], dataDir, { env: { ...env, CRASH_IN: 'maintenance' } });
    }
    for await (const stderr of runWithCrashes(({ drop }) => drop(deleted), doomed)) {
      const next = await startPortolan([], { dataDir });
      const { verifySnapshots, restore } = sandboxLookups(next);
      await eventually(() => [
        stderr,
        listRepository(dataDir).snapshots,
        sizeOfPacks(dataDir) < 1_000_000,
      ]).toEqual([stderr, [kept], true]);
      expect([stderr, await verifySnapshots()]).toEqual([stderr, []]);
      rmSync(`${project}/shared`);
      await restore(kept);
      expect([stderr, describeTree(project)]).toEqual([stderr, before]);
      await next.stop();
      crashes++;
    }
    // The snapshot's files, the new pack and the old one.
    expect(crashes).toBeGreaterThanOrEqual(3);
  },
);

test("the migration of 0.1.0's copies, killed at any step, is finished at the next start", FULL, async () => {
  const release = join(ROOT, 'test/releases/0.1.0/sqlite');
  const { replies, sandboxId, answer } = JSON.parse(readFileSync(join(release, 'facts.json'), 'utf8'));
  const engine = await simulate();
  engine.inject(/^GET (?!\/events)/, (response, reply, { path }) =>
    sendJson(response, path === '/info' ? { ...reply(), ...replies[path] } : (replies[path] ?? reply())),
  );

  let step = 1;
  for (; ; step++) {
    const dataDir = copyOf(join(release, 'data'));
    const hostRoot = temporaryTree({ 'srv/project/notes': 'later', 'var/lib/simulated/': '' });
    const hasOldCopies = () => existsSync(join(dataDir, 'snapshots'));
    const flags = `--port 0 --data-dir ${dataDir} --host-name here --host-root ${hostRoot} --runtime docker=${engine.endpoint}`;
    const { child, output, kill } = spawnNode([MAIN, 'serve', ...flags.split(' ')], {
      env: crashEnv({ CRASH_AT: String(step), CRASH_IN: 'start' }),
    });
    const isOver = () =>
      (child.signalCode ?? child.exitCode) !== null ||
      (output.stdout.includes('Open GraphiQL') && !hasOldCopies());
    await eventually(isOver, { timeout: 100_000 }).toBe(true);
    const { stderr } = await kill('SIGKILL');

    const next = await startPortolan([engine], { dataDir, hostRoot });
    const { verifySnapshots, rollBack } = sandboxLookups(next);
    await eventually(hasOldCopies).toBe(false);
    expect([stderr, await next.list('snapshots', 'id'), await verifySnapshots()]).toEqual([
      stderr,
      answer.snapshots.nodes.map(({ id }) => ({ id })),
      [],
    ]);
    await rollBack(sandboxId);
    expect([stderr, readFileSync(join(hostRoot, 'srv/project/notes'), 'utf8')]).toEqual([stderr, 'kept']);
    await next.stop();
    if (!stderr.includes('Crashed after')) break;
  }
  expect(step).toBeGreaterThan(answer.snapshots.nodes.length);
});
