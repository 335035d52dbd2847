// Starts a PostgreSQL of the tests' own, on a socket in a temporary directory.
import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    postgresSocketDirectory: string | null;
  }
}

const DEBIAN = '/usr/lib/postgresql';

export default function setup(project: TestProject) {
  if (!project.isRootProject()) return undefined;
  const versions = existsSync(DEBIAN)
    ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin'))
    : [];
  const bin = [...(process.env.PATH ?? '').split(delimiter), ...versions].find((directory) =>
    existsSync(join(directory, 'postgres')),
  );
  if (!bin) return project.provide('postgresSocketDirectory', null);

  const directory = mkdtempSync(join(tmpdir(), 'portolan-pg-'));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
  if (user) chownSync(directory, user.uid, user.gid);
  const run = (program: string, ...args: string[]) =>
    execFileSync(join(bin, program), ['-D', join(directory, 'data'), ...args], {
      ...user,
      cwd: directory,
      stdio: 'pipe',
    });

  run('initdb', '--username=portolan', '--auth=trust', '--encoding=UTF8', '--locale=C', '--no-sync');
  run(
    'pg_ctl',
    'start',
    '--wait',
    '--log=log',
    `--options=-k ${directory} -c listen_addresses= -c fsync=off`,
  );
  project.provide('postgresSocketDirectory', directory);
  return () => {
    run('pg_ctl', 'stop', '--mode=immediate');
    rmSync(directory, { recursive: true });
  };
}
