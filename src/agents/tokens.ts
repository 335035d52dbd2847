// Tokens for one sandbox. Only a token's hash is stored; its text also holds the id of that record.
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { badInput, PortolanError } from '../model/errors.js';
import { newId } from '../model/ids.js';
import type { Catalog, Records } from '../snapshots/catalog.js';
import type { SandboxToken } from '../snapshots/records.js';

export const TOKEN_TTL_SECONDS = { default: 24 * 3600, max: 30 * 24 * 3600 };
const MAX_TOKENS_PER_SANDBOX = 100;
export const SANDBOX_TOKEN_PREFIX = 'portolan_sandbox_';
const TOKEN_FORM = new RegExp(`^${SANDBOX_TOKEN_PREFIX}([0-9A-Z]{26})_[0-9a-f]{64}$`);

const hashOf = (text: string): Buffer => createHash('sha256').update(text).digest();

export function isValid(catalog: Catalog, { sandboxId, expiresAt }: SandboxToken): boolean {
  return Date.parse(expiresAt) > Date.now() && catalog.get('sandbox', sandboxId)?.state === 'open';
}

/** Undefined also where it has expired, or its sandbox has closed. */
export function findToken(catalog: Catalog, text: string): SandboxToken | undefined {
  const token = catalog.get('token', TOKEN_FORM.exec(text)?.[1] ?? null);
  return token && timingSafeEqual(hashOf(text), Buffer.from(token.hash, 'hex')) && isValid(catalog, token)
    ? token
    : undefined;
}

export function checkTtl(ttlSeconds: number | null | undefined): number {
  const seconds = ttlSeconds ?? TOKEN_TTL_SECONDS.default;
  if (seconds >= 1 && seconds <= TOKEN_TTL_SECONDS.max) return seconds;
  throw badInput('ttlSeconds', `ttlSeconds must be from 1 to ${TOKEN_TTL_SECONDS.max}, which is 30 days.`);
}

/** It also drops the records of tokens that have ended. */
export async function createToken(
  records: Records,
  sandboxId: string,
  checkedIds: readonly string[],
  ttlSeconds: number,
): Promise<{ token: string; expiresAt: string }> {
  await records.drop(
    records.all('token').flatMap((each) => (isValid(records.allServers, each) ? [] : each.id)),
  );
  if (records.all('token').filter((each) => each.sandboxId === sandboxId).length >= MAX_TOKENS_PER_SANDBOX)
    throw new PortolanError(
      'LIMIT_EXCEEDED',
      `A sandbox may have ${MAX_TOKENS_PER_SANDBOX} tokens. Use one of those.`,
    );
  const id = newId();
  const token = `${SANDBOX_TOKEN_PREFIX}${id}_${randomBytes(32).toString('hex')}`;
  const expiresAt = new Date(Date.now() + ttlSeconds * 1000).toISOString();
  await records.put({
    kind: 'token',
    id,
    sandboxId,
    checkedIds,
    hash: hashOf(token).toString('hex'),
    expiresAt,
  });
  return { token, expiresAt };
}
