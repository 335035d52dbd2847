import { Command } from 'commander';
import { pino } from 'pino';
import { addSettingOptions } from '../../src/cli/setting-options.js';
import { startServer } from '../../src/server/server.js';
import { readSettings, SETTING_NAMES } from '../../src/server/settings.js';
import { onCleanup } from './cleanup.js';
import { Client } from './client.js';
import { lookups } from './portolan.js';
import { temporaryDirectory } from './temporary.js';

/** Like `spawnServer`, for a test that sends no signal. A process of its own would cost seconds of CPU. */
export async function serveInProcess(args: string[], dataDir = temporaryDirectory(), { env = {} } = {}) {
  const command = new Command().exitOverride();
  const flags = addSettingOptions(command, SETTING_NAMES);
  command.parse(['--port', '0', '--no-auto-detect', '--data-dir', dataDir, ...args], { from: 'user' });
  const output = { stderr: '' };
  const logger = pino({}, { write: (line) => void (output.stderr += line) });
  const machine = { env: { PATH: process.env.PATH, ...env }, home: dataDir, root: dataDir };
  const { url, tokens, ready, stop } = await startServer(readSettings(flags, {}), machine, logger);
  onCleanup(stop);
  await ready;
  const client = new Client(url, tokens?.admin);
  return { ...lookups(client), url, client, dataDir, output, stop };
}
