// The commands that need no running server. Each loads its code only when it runs, to keep the others quick.
import type { Command } from 'commander';
import { readSetting, readSettings, SETTING_NAMES } from '../server/settings.js';
import { openCompileCache } from './compile-cache.js';
import { addSettingOptions } from './setting-options.js';

export function addLocalCommands(program: Command): void {
  const serve = program.command('serve').description('Watch the engines and serve the graph');
  const serveFlags = addSettingOptions(serve, SETTING_NAMES);
  serve.action(async () => {
    const settings = readSettings(serveFlags, process.env);
    openCompileCache();
    await (await import('./serve.js')).serve(settings);
  });

  const token = program
    .command('token')
    .description('Print the admin token')
    .option('--read', 'Print the token that can only query and subscribe');
  const tokenFlags = addSettingOptions(token, ['dataDir']);
  token.action(async ({ read }: { read?: true }) => {
    const dataDir = readSetting('dataDir', tokenFlags, process.env);
    await (await import('./token.js')).printToken(dataDir, read ? 'read' : 'admin');
  });

  const doctor = program
    .command('doctor')
    .description('Say which engines were tried, and why each failed')
    .option('--json', 'Print JSON');
  const doctorFlags = addSettingOptions(doctor, ['runtime', 'noAutoDetect', 'engineTimeout']);
  doctor.action(async ({ json }: { json?: true }) => {
    const settings = readSettings(doctorFlags, process.env);
    await (await import('./doctor.js')).runDoctor(settings, json ?? false);
  });
}
