/** @module-tag standard */
// Runs the instructions in README.md, read from that page.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, untilReady } from '../support/cli.js';
import { Client } from '../support/client.js';
import { example } from '../support/manual.js';
import { eventually, lookups } from '../support/portolan.js';
import { openShell, rowsOf } from '../support/shell.js';
import { simulate } from '../support/simulated/start.js';
import { temporaryDirectory } from '../support/temporary.js';

const withoutComment = (command: string) => command.replace(/ +#.*/, '');

function clientOf({ stdout }: { stdout: string }) {
  const [, url, token] = /Open the dashboard: (\S+)\/#token=(\S+)/.exec(stdout)!;
  return new Client(url!, token);
}

test('`npm start` serves the dashboard and the first subscription, and Ctrl-C ends it cleanly', async () => {
  const [{ world, endpoint }, dataDir] = [await simulate(), temporaryDirectory()];
  const shell = openShell({
    cwd: ROOT,
    env: { PORTOLAN_DATA_DIR: dataDir, PORTOLAN_RUNTIME: `docker=${endpoint}` },
  });
  const server = shell.start(`${withoutComment(example('README.md', 'npm start'))} -- --port 0`);
  expect(await (await fetch(await untilReady(server))).text()).toContain('<title>Portolan');

  const { items } = clientOf(server.output).subscribe(example('README.md', 'subscription {'));
  await eventually(() => items).toEqual([{ changes: [] }]);
  world.run('web');
  await eventually(() => items[1]).toEqual({ changes: [{ kind: 'ADDED', displayName: 'web' }] });

  // A server that is killed leaves these behind.
  const inUse = () => readdirSync(dataDir).filter((name) => /server\.url|lock-journal/.test(name));
  expect(inUse()).toHaveLength(2);
  await server.pressCtrlC();
  expect(inUse()).toEqual([]);
});

test('`npm run demo` serves containers with no engine, and leaves nothing behind after Ctrl-C', async () => {
  const TMPDIR = temporaryDirectory();
  const demo = openShell({ cwd: ROOT, env: { TMPDIR } }).start(
    `${withoutComment(example('README.md', 'npm run demo'))} -- --port 0`,
  );
  await untilReady(demo);
  expect(await lookups(clientOf(demo.output)).list('containers', 'state')).toContainEqual({
    state: 'RUNNING',
  });

  const kept = () => readdirSync(TMPDIR).filter((name) => name.startsWith('portolan-demo'));
  expect(kept()).toHaveLength(1);
  await demo.pressCtrlC();
  expect(kept()).toEqual([]);
});

test('`npm test` skips what needs an engine, and says why', async () => {
  const command = `${withoutComment(example('README.md', 'npm test'))} -- test/engines/lxc.test.ts`;
  expect(await openShell({ cwd: ROOT }).run(command)).toMatch(
    /Skipped \d+: PORTOLAN_TEST_ENGINES is not set/,
  );
});

test('`npm link` installs the command, whose `doctor` says why an engine is not found', async () => {
  const prefix = temporaryDirectory();
  const env = { npm_config_prefix: prefix, PORTOLAN_RUNTIME: `docker=${prefix}/absent.sock` };
  const shell = openShell({ cwd: ROOT, env });
  await shell.run(example('README.md', 'npm link'));
  expect(existsSync(join(prefix, 'bin/portolan'))).toBe(true);

  const { code, stdout } = await shell.start(`${prefix}/bin/${example('README.md', 'portolan doctor')}`)
    .ended;
  expect([code, rowsOf(stdout)[0]![0]]).toEqual([1, 'failed']);
  expect(stdout).toContain('There is no socket');
});
