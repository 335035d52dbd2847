// `portolan db`: the commands that open the database themselves. Each loads its driver only when it runs.
import type { Command } from 'commander';
import { badInput } from '../model/errors.js';
import { readSetting, type Flags } from '../server/settings.js';
import type { PostgresqlAddress } from '../store/open.js';
import { addSettingOptions } from './setting-options.js';

export function addDbCommands(program: Command): void {
  const db = program.command('db').description('Move to PostgreSQL, and clear what a lost server left there');

  const copy = db
    .command('copy')
    .description("Copy a stopped server's SQLite database into an empty PostgreSQL database")
    .argument('[URL]', 'postgresql://... (default: --database-url)')
    .option('--from <FILE>', 'The SQLite database (default: the one that `serve` would use)');
  const copyFlags = addSettingOptions(copy, ['dataDir', 'databaseUrl']);
  copy.action(async (url: string | undefined, { from }: { from?: string }) => {
    await (await import('./db-copy.js')).copyToPostgresql(copyFlags, { url, from });
  });

  const servers = db
    .command('servers')
    .description('List the servers that are running, or have snapshots or sandboxes')
    .option('--json', 'Print JSON');
  const serversFlags = addSettingOptions(servers, ['databaseUrl']);
  servers.action(async ({ json }: { json?: true }) => {
    const address = sharedDatabaseOf(serversFlags);
    await (await import('./db-servers.js')).printServers(address, json ?? false);
  });

  const forget = db
    .command('forget')
    .description('Clear the snapshots and sandboxes of a server whose data directory is lost')
    .argument('<server>', 'Its name, host or id, as `db servers` lists them')
    .option('--dry-run', 'Say what it would clear, and change nothing')
    .option('-y, --yes', 'Do not ask');
  const forgetFlags = addSettingOptions(forget, ['dataDir', 'databaseUrl']);
  forget.action(async (ref: string, options: { dryRun?: true; yes?: true }) => {
    const [address, dataDir] = [
      sharedDatabaseOf(forgetFlags),
      readSetting('dataDir', forgetFlags, process.env),
    ];
    await (await import('./db-servers.js')).forgetServer(address, ref, { ...options, dataDir });
  });
}

function sharedDatabaseOf(flags: Flags): PostgresqlAddress {
  const address = readSetting('databaseUrl', flags, process.env);
  if (address?.provider === 'postgresql') return address;
  throw badInput(
    '--database-url',
    "Give the servers' PostgreSQL database in --database-url or PORTOLAN_DATABASE_URL. A SQLite database has only one server.",
  );
}
