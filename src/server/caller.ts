import { PortolanError } from '../model/errors.js';
import type { SandboxToken } from '../snapshots/records.js';
import { toGraphQLError } from './errors.js';

export type Identity =
  { readonly role: 'admin' | 'read' } | { readonly role: 'sandbox'; readonly token: SandboxToken };

/** The transport has already checked the token. The identity is undefined if the token was missing, wrong, or has ended. */
export interface Caller {
  readonly identity: Identity | undefined;
}

export function requireIdentity(identity: Identity | undefined): Identity {
  if (identity) return identity;
  const message =
    'The token is missing or wrong, or is a sandbox token that has expired or whose sandbox has closed. `portolan token` prints the admin token. Put it in the header "Authorization: Bearer TOKEN", or for a command in PORTOLAN_TOKEN.';
  const error = toGraphQLError(new PortolanError('UNAUTHENTICATED', message));
  error.extensions.http = { status: 401, headers: { 'WWW-Authenticate': 'Bearer' } };
  throw error;
}
