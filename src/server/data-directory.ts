// The files in the data directory: tokens, server id and server URL. The CLI reads them too.
import { randomBytes } from 'node:crypto';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { badInput, codeOf, messageOf, PortolanError } from '../model/errors.js';
import { asId, newId } from '../model/ids.js';

export type Environment = Readonly<Record<string, string | undefined>>;

/** The roles whose tokens belong to the server as a whole. */
export type ServerRole = 'admin' | 'read';

const tokenFile = (dataDir: string, role: ServerRole): string => join(dataDir, `${role}.token`);
const addressFile = (dataDir: string): string => join(dataDir, 'server.url');
export const serverIdFile = (dataDir: string): string => join(dataDir, 'server.id');
export const defaultDatabaseFile = (dataDir: string): string => join(dataDir, 'portolan.db');
export const tokenVariable = (role: ServerRole): string => `PORTOLAN_${role.toUpperCase()}_TOKEN`;

export async function createDataDirectory(dataDir: string): Promise<void> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch(throwUnusablePath(dataDir));
}

/** The role's token from the environment or the data directory. */
export async function findToken(
  dataDir: string,
  role: ServerRole,
  env: Environment,
): Promise<string | undefined> {
  const given = env[tokenVariable(role)]?.trim();
  const token = given || (await readIfExists(tokenFile(dataDir, role)));
  if (token === undefined || /^[\x21-\x7e]+$/.test(token)) return token;
  const source = given ? tokenVariable(role) : tokenFile(dataDir, role);
  throw badInput(
    'token',
    `${source} must hold one word of ASCII characters. Correct it, or remove it to get a new token.`,
  );
}

export async function ensureToken(dataDir: string, role: ServerRole, env: Environment): Promise<string> {
  const existing = await findToken(dataDir, role, env);
  if (existing !== undefined) return existing;

  await createOnce(dataDir, `${role}.token`, randomBytes(32).toString('hex'));
  return ensureToken(dataDir, role, env);
}

/** The id marks this server's snapshots and leases in the database, across restarts. */
export async function ensureServerId(dataDir: string): Promise<string> {
  return (
    (await findServerId(dataDir)) ??
    createOnce(dataDir, 'server.id', newId()).then(() => ensureServerId(dataDir))
  );
}

export async function findServerId(dataDir: string): Promise<string | undefined> {
  const file = serverIdFile(dataDir);
  const text = await readIfExists(file);
  if (text === undefined) return undefined;
  const id = asId(text);
  if (id) return id;
  throw badInput(
    '--data-dir',
    `${file} must hold the server's id. Restore it from a backup, or remove it to start as a new server.`,
  );
}

async function createOnce(dataDir: string, name: string, line: string): Promise<void> {
  await createDataDirectory(dataDir);
  const file = join(dataDir, name);
  const tempFile = `${file}.${process.pid}`;
  await writeFile(tempFile, `${line}\n`, { mode: 0o600, flush: true }).catch(throwUnusablePath(dataDir));
  // link() is atomic and never overwrites, so two commands that start together read the same value.
  await link(tempFile, file).catch(
    (error: unknown) => codeOf(error) === 'EEXIST' || throwUnusablePath(dataDir)(error),
  );
  await rm(tempFile);
}

/** Writes the server's URL for the CLI to find, and returns a function that deletes the file. */
export async function publishAddress(dataDir: string, url: string): Promise<() => Promise<void>> {
  await writeFile(addressFile(dataDir), `${url}\n`).catch(throwUnusablePath(dataDir));
  return () => rm(addressFile(dataDir), { force: true });
}

export function findAddress(dataDir: string): Promise<string | undefined> {
  return readIfExists(addressFile(dataDir));
}

async function readIfExists(file: string): Promise<string | undefined> {
  try {
    return (await readFile(file, 'utf8')).trim();
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? undefined : throwUnusablePath(file)(error);
  }
}

function throwUnusablePath(path: string): (error: unknown) => never {
  return (error) => {
    const reason = codeOf(error) ?? messageOf(error);
    throw new PortolanError(
      'BAD_INPUT',
      `Cannot use ${path} (${reason}). Check its permissions, or choose another --data-dir.`,
    );
  };
}
