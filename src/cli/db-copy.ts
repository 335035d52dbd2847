// `portolan db copy`.
import { chown, realpath, stat } from 'node:fs/promises';
import { SQLITE_SERVER_ID } from '../cluster/leases.js';
import { badInput, codeOf, PortolanError } from '../model/errors.js';
import { withoutCredentials } from '../model/secrets.js';
import { defaultDatabaseFile, ensureServerId, serverIdFile } from '../server/data-directory.js';
import { readSetting, type Flags } from '../server/settings.js';
import { copyDatabase } from '../store/copy.js';
import { labelOf, type PostgresqlAddress } from '../store/open.js';
import { absolute } from './arguments.js';
import { print, printStderr } from './terminal.js';

const PROGRESS_ROWS = 100_000;

export async function copyToPostgresql(
  flags: Flags,
  { url, from }: { readonly url?: string; readonly from?: string },
): Promise<void> {
  const dataDir = readSetting('dataDir', flags, process.env);
  const configured = readSetting('databaseUrl', flags, process.env);
  const target = parseTarget(url ?? (configured?.provider === 'postgresql' ? configured.url : ''));
  const usual = configured?.provider === 'sqlite' ? configured.file : defaultDatabaseFile(dataDir);
  const file = await findPath(from === undefined ? usual : parseFile(from), 'SQLite database');
  await findPath(dataDir, 'data directory');

  const counts = await copyDatabase({
    source: { provider: 'sqlite', file },
    target,
    oldServerId: SQLITE_SERVER_ID,
    async ensureNewServerId() {
      const [id, { uid, gid }] = [await ensureServerId(dataDir), await stat(file)];
      // After `sudo portolan db copy`, the server's own user has to read it.
      if (process.getuid?.() === 0 && uid !== 0) await chown(serverIdFile(dataDir), uid, gid);
      return id;
    },
    onProgress(table, rowCount) {
      if (rowCount % PROGRESS_ROWS === 0)
        printStderr(`${table}: ${rowCount.toLocaleString('en')} rows so far`);
    },
  });
  const countOf = (table: string): string => (counts.get(table) ?? 0).toLocaleString('en');
  print(
    `Copied ${countOf('portolan_resource')} resources and ${countOf('portolan_log')} log entries to ${labelOf(target)}.`,
  );
  print(`Start the server with that as its --database-url, and with the same data directory, ${dataDir}.`);
  print(
    `${file} is unchanged. Once the server works, move it away, so that no server starts on it by mistake.`,
  );
}

function parseTarget(text: string): PostgresqlAddress {
  const url = text.trim();
  if (/^postgres(ql)?:\/\//i.test(url)) return { provider: 'postgresql', url };
  const given = url ? `, not ${JSON.stringify(withoutCredentials(url))}` : ', or set PORTOLAN_DATABASE_URL';
  throw badInput('URL', `Give the database to copy to as postgresql://USER@HOST/DATABASE${given}.`);
}

/** A path, or `file:PATH` as in --database-url. */
function parseFile(text: string): string {
  const path = text.trim().replace(/^file:(\/\/(?=\/))?/i, '');
  if (path !== '' && !path.includes('://')) return absolute(path);
  throw badInput('--from', `--from must be a SQLite file, not ${JSON.stringify(withoutCredentials(text))}.`);
}

/** Opening a missing one would create it. */
function findPath(path: string, what: string): Promise<string> {
  return realpath(path).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT')
      throw badInput('--data-dir', `Cannot use ${path} (${codeOf(error)}). Run this as the server's user.`);
    throw new PortolanError('NOT_FOUND', `There is no ${what} at ${path}. Give the server's --data-dir.`);
  });
}
