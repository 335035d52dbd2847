// A PostgreSQL of the tests' own, on a socket in a temporary directory.
import { execFile } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';

const DEBIAN = '/usr/lib/postgresql';

const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : [];
export const POSTGRES_BIN = [...versions, ...(process.env.PATH ?? '').split(delimiter)].find((directory) =>
  existsSync(join(directory, 'postgres')),
);

export const urlOf = (socketDirectory: string | null, database: string) =>
  `postgresql://portolan@localhost/${database}?host=${socketDirectory}`;

export async function startPostgres({ fsync = 'off' } = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'portolan-pg-'));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
  if (user) chownSync(directory, user.uid, user.gid);
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(POSTGRES_BIN!, program), ['-D', join(directory, 'data'), ...args], {
      ...user,
      cwd: directory,
    });
  const start = () =>
    run(
      'pg_ctl',
      'start',
      '--wait',
      '--log=log',
      `--options=-k ${directory} -c listen_addresses= -c fsync=${fsync}`,
    );
  const stop = (mode: 'fast' | 'immediate') => run('pg_ctl', 'stop', `--mode=${mode}`);

  await run('initdb', '--username=portolan', '--auth=trust', '--encoding=UTF8', '--locale=C', '--no-sync');
  await start();
  return {
    directory,
    url: urlOf(directory, 'postgres'),
    start,
    stop,
    async remove() {
      await stop('immediate').catch(() => {});
      rmSync(directory, { recursive: true });
    },
  };
}
